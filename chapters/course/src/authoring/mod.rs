//! Checks and tools for the course's authors, behind `minitorch dev`.

mod census;
pub mod check;
mod claims;
mod findings;
mod hunts;
pub mod latency;
mod lint;
pub mod mutants;
pub mod new_exercise;
mod scratch;
mod switches;
mod trials;
mod warnings;
mod wrong;

use std::path::Path;

use anyhow::Result;
use scratch::Scratch;

use crate::course::{Chapter, Course};

/// What to work on, and where.
pub struct Scope<'a> {
    /// By number or name.
    pub chapters: &'a [String],
    /// A folder to work in and keep, in place of a temporary one.
    pub keep: Option<&'a Path>,
}

impl Scope<'_> {
    /// The chapters named, in the course's order. No names stand for all.
    fn chapters<'a>(&self, course: &'a Course) -> Result<Vec<&'a Chapter>> {
        let numbers = self
            .chapters
            .iter()
            .map(|name| Ok(course.chapter(name)?.number));
        let numbers = numbers.collect::<Result<Vec<_>>>()?;
        let is_chosen = |it: &&Chapter| self.is_whole_course() || numbers.contains(&it.number);
        Ok(course.chapters.iter().filter(is_chosen).collect())
    }

    fn is_whole_course(&self) -> bool {
        self.chapters.is_empty()
    }

    fn scratch(&self) -> Result<Scratch> {
        Scratch::claim(self.keep)
    }
}
