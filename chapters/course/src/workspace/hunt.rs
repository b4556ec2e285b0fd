//! A workspace for one bug hunt.

use std::path::Path;

use anyhow::{Context, Result};

use super::{Start, Workspace, handout};
use crate::course::Course;
use crate::course::hunt::Hunt;

/// The edition of `course` with the hunt that the workspace in `root` was made for, if there is one.
pub fn edition_for(course: &Course, root: &Path) -> Result<Option<Course>> {
    // A state that cannot be read is reported by the commands that need it.
    let state = Workspace { course, root }.state().unwrap_or_default();
    let Some(name) = state.hunt else {
        return Ok(None);
    };
    let hunt = course.hunt(&name).context(
        "this workspace is for a bug hunt that this runner does not have. Use the runner that made it",
    )?;
    course.with_hunts(&[hunt]).map(Some)
}

impl Workspace<'_> {
    /// Writes a workspace whose library is the course's own, with the bug of `hunt`.
    pub fn create_for_hunt(course: &Course, root: &Path, hunt: &Hunt) -> Result<()> {
        let edition = course.with_hunts(&[hunt])?;
        let chapter = edition.chapter(&hunt.chapter)?;
        let start = Start {
            hunt: Some(hunt.name.clone()),
            ..Start::at(&edition, chapter)
        };
        let provided = chapter.exercises.iter().filter(|it| it.id != hunt.id());
        Workspace::create_with(&edition, root, &start, |tree| {
            for exercise in provided {
                handout::put(tree, exercise, &exercise.solution)?;
            }
            Ok(())
        })?;
        Ok(())
    }
}
