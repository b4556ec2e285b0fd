//! A class edition: the course as the students of one assignment get it.
//!
//! Its sources hold only the solutions that its starter does. Everywhere else, the code between an
//! exercise's markers is the starter's.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Chapter, Course, Exercise, Kind, Tree};

const FILE: &str = "chapters/class.json";

/// What sets a class edition apart.
#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Class {
    /// The assigned exercises, and whether each counts towards the mark.
    pub assigned: BTreeMap<String, bool>,
    /// The exercises that are handed out solved.
    pub given: BTreeSet<String>,
    /// The files that its starter has besides the course's, by path.
    pub files: BTreeMap<String, String>,
}

/// What an exercise is to those who use this edition of the course.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    /// In the public course, it is theirs to solve or to look up.
    #[default]
    Public,
    Assigned,
    /// It is handed out solved.
    Given,
    /// It is neither assigned nor solved.
    Withheld,
}

impl Class {
    /// Whether `sources` are a class edition.
    pub fn is_in(sources: &Tree) -> bool {
        sources.get(FILE).is_some()
    }

    pub(super) fn read(sources: &Tree) -> Result<Option<Self>> {
        sources
            .get(FILE)
            .map(serde_json::from_slice)
            .transpose()
            .context(FILE)
    }

    /// Marks `sources` as this class's edition.
    pub fn write(&self, sources: &mut Tree) -> Result<()> {
        sources.insert(FILE, serde_json::to_string_pretty(self)? + "\n");
        Ok(())
    }

    pub(super) fn give_role(&self, exercise: &mut Exercise) {
        let counts = self.assigned.get(&exercise.id);
        exercise.optional = counts != Some(&true);
        if counts.is_some() {
            exercise.role = Role::Assigned;
        } else if self.given.contains(&exercise.id) {
            exercise.role = Role::Given;
            exercise.starter.clone_from(&exercise.solution);
        } else {
            exercise.role = Role::Withheld;
        }
    }
}

impl Course {
    /// The chapters with an assigned exercise, in order. The public course has none.
    pub fn assigned_chapters(&self) -> impl DoubleEndedIterator<Item = &Chapter> {
        self.chapters.iter().filter(|chapter| chapter.is_assigned())
    }
}

impl Chapter {
    pub fn is_assigned(&self) -> bool {
        self.exercises
            .iter()
            .any(|exercise| exercise.role == Role::Assigned)
    }

    /// The exercises that a learner is shown and tested on.
    pub fn set_exercises(&self) -> Vec<&Exercise> {
        let is_assigned = self.is_assigned();
        let is_set = |exercise: &&Exercise| match exercise.role {
            _ if self.is_for_hunting() => exercise.kind == Kind::Hunt,
            Role::Public | Role::Assigned => true,
            Role::Given => !is_assigned,
            Role::Withheld => false,
        };
        self.exercises.iter().filter(is_set).collect()
    }
}

impl Exercise {
    /// Whether `solution` is one. If not, it is the starter, and must never replace anyone's code.
    pub fn has_reference(&self) -> bool {
        matches!(self.role, Role::Public | Role::Given)
    }
}
