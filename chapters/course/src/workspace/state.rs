//! What the runner remembers of a learner. It is meant to be committed with their code.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::course::Depth;

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct State {
    /// The chapters that are behind the learner, by id.
    pub chapters: BTreeMap<String, Standing>,
    /// The depth of each chapter, by id. With no entries, the workspace is at `guided` depth.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub depths: BTreeMap<String, Depth>,
    /// How many hints have been shown, by exercise.
    pub hints: BTreeMap<String, usize>,
    /// The bug hunt that the workspace was made for, if it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hunt: Option<String>,
}

/// Where a learner stands with a chapter.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Locked,
    Open,
    Passed,
    /// Filled in with the reference, and not passed with the learner's own code since.
    Skipped,
}
