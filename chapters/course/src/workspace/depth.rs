//! The depth at which a learner does each chapter, and changing it.

use anyhow::{Result, ensure};

use super::{Change, Standing, State, Workspace};
use crate::course::{Chapter, Course, Depth, Exercise, without_spacing};

impl State {
    /// A chapter with no entry, such as one that an update brought, is like the chapter before it.
    pub fn depth(&self, course: &Course, chapter: &Chapter) -> Depth {
        let mut so_far = course.before(chapter).iter().chain([chapter]).rev();
        let entry = so_far.find_map(|it| self.depths.get(&it.id));
        entry.copied().unwrap_or_default()
    }
}

/// What a change of depth did.
pub struct Changed<'a> {
    /// The first chapter at the new depth.
    pub from: &'a Chapter,
    /// The exercises that the change would have replaced, but that hold the learner's own code.
    pub kept: Vec<&'a Exercise>,
}

impl<'a> Workspace<'a> {
    pub fn depth(&self, chapter: &Chapter) -> Result<Depth> {
        Ok(self.state()?.depth(self.course, chapter))
    }

    /// The exercises of `chapter` that this learner is shown and tested on.
    pub fn exercises<'c>(&self, chapter: &'c Chapter) -> Result<Vec<&'c Exercise>> {
        let depth = self.depth(chapter)?;
        let mut exercises = chapter.set_exercises();
        exercises.retain(|exercise| !exercise.is_beyond(depth));
        Ok(exercises)
    }

    /// Sets the depth of the chapters that are still to do, as a change that can be undone.
    /// Returns `None` if they have that depth already.
    pub fn set_depth(&self, depth: Depth) -> Result<Option<Changed<'a>>> {
        ensure!(
            self.course.class.is_none(),
            "in a class, the assignment decides which exercises you write.\n\
             ASSIGNMENT.md lists them."
        );
        ensure!(
            !self.course.is_for_hunting(),
            "a bug hunt has no depth.\nChange the depth in your own workspace."
        );
        let state = self.state()?;
        let current = self.current()?;
        let mut change = Change {
            command: format!("depth {depth}"),
            ..Change::default()
        };
        let mut kept = Vec::new();
        for chapter in &self.course.chapters[self.course.before(current).len()..] {
            let before = state.depth(self.course, chapter);
            let standing = state.chapters.get(&chapter.id);
            if before == depth || standing == Some(&Standing::Passed) {
                continue;
            }
            change.depths.push((chapter, depth));
            // A chapter that a track has filled in stays filled in.
            if standing == Some(&Standing::Skipped) {
                continue;
            }
            for exercise in &chapter.exercises {
                let old = exercise.handed_out_at(before);
                let new = exercise.handed_out_at(depth);
                if old == new {
                    continue;
                }
                if without_spacing(&self.code(exercise)?) == without_spacing(old) {
                    change.code.push((exercise, new));
                } else {
                    kept.push(exercise);
                }
            }
        }
        let Some(&(from, _)) = change.depths.first() else {
            return Ok(None);
        };
        self.apply(&change)?;
        Ok(Some(Changed { from, kept }))
    }
}
