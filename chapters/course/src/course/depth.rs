//! Depths: how much of a chapter the learner writes.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, bail};
use serde::{Deserialize, Serialize};

use super::{Chapter, Exercise, Kind, Role};

/// A deeper course has all the exercises of a shallower one, and more.
#[derive(Clone, Copy, Default, Deserialize, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    /// The key steps of each mechanism.
    #[default]
    Guided,
    /// Every function on each mechanism's main path.
    Build,
}

impl fmt::Display for Depth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Guided => "guided",
            Self::Build => "build",
        })
    }
}

impl FromStr for Depth {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_lowercase().as_str() {
            "guided" => Ok(Self::Guided),
            "build" => Ok(Self::Build),
            _ => bail!("the depths are `build` and `guided`"),
        }
    }
}

impl Exercise {
    /// Whether it is left out of the course at `depth`. A class's assignment has no depth: it
    /// gives each exercise a role.
    pub fn is_beyond(&self, depth: Depth) -> bool {
        self.role == Role::Public && self.depth > depth
    }

    /// Whether a workspace at `depth` comes with its reference. Nothing else needs a project's.
    pub fn is_provided_at(&self, depth: Depth) -> bool {
        self.is_beyond(depth) && self.kind != Kind::Project
    }

    /// The code that a workspace at `depth` begins with.
    pub fn handed_out_at(&self, depth: Depth) -> &str {
        if self.is_provided_at(depth) {
            &self.solution
        } else {
            &self.starter
        }
    }
}

impl Chapter {
    /// The exercises of the course at `depth`.
    pub fn exercises_at(&self, depth: Depth) -> impl Iterator<Item = &Exercise> {
        self.exercises.iter().filter(move |it| it.depth <= depth)
    }
}
