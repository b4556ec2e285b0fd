//! Deciding what code each exercise of the new course gets, wherever it has moved to.

use std::collections::BTreeMap;

use anyhow::Result;

use super::renames::Renames;
use super::{Note, signature};
use crate::course::{Chapter, Exercise, Region, Role, essence, without_spacing};
use crate::workspace::edit::marked;
use crate::workspace::edition::HandedOut;
use crate::workspace::{Workspace, disk};

/// The exercises' code after an update.
#[derive(Default)]
pub struct Answers {
    /// By exercise.
    pub code: BTreeMap<String, String>,
    /// The files that hold the learner's answer to an exercise that is gone.
    pub orphaned: Vec<String>,
    pub notes: Vec<Note>,
}

impl Workspace<'_> {
    /// A learner's own code is kept. An old starter becomes the new starter, and an old reference
    /// the new reference. `old` has the new names in it already.
    pub(super) fn answers(
        &self,
        old: &HandedOut,
        renames: &Renames,
        current: &Chapter,
    ) -> Result<Answers> {
        let edition = self.edition()?.unwrap_or_default();
        let mut answers = Answers::default();
        for (file, starter) in old
            .files
            .iter()
            .filter(|(_, text)| marked(text).next().is_some())
        {
            let Some(text) = disk::read(&self.root.join(file))? else {
                continue;
            };
            let text = renames.in_text(&text);
            for id in marked(starter) {
                let yours = Region::find(&text, file, id)?.code();
                let is = |code: &str| without_spacing(code) == without_spacing(&yours);
                let is_starter = is(&Region::find(starter, file, id)?.code());
                let is_reference = edition.is_reference(renames.former(id), &yours);
                let Some((_, exercise)) = self.course.exercise(id) else {
                    if !is_starter && !is_reference {
                        answers.orphaned.push(file.clone());
                    }
                    continue;
                };
                let code = match (is_starter, is_reference) {
                    (_, true) if exercise.has_reference() => &exercise.solution,
                    (true, _) => &exercise.starter,
                    _ => {
                        if exercise.file != *file {
                            let (exercise, from) = (id.to_owned(), file.clone());
                            answers.notes.push(Note::Moved { exercise, from });
                        }
                        answers
                            .notes
                            .extend(self.change_around(exercise, file, starter)?);
                        &yours
                    }
                };
                answers
                    .code
                    .insert(id.to_owned(), if is(code) { &yours } else { code }.clone());
            }
        }

        // A stub in a chapter that is behind the learner would break the one that they are on.
        let state = renames.in_state(&self.state()?);
        for (chapter, exercise) in self.course.exercises() {
            let is_behind =
                chapter.number < current.number || state.chapters.contains_key(&chapter.id);
            answers.code.entry(exercise.id.clone()).or_insert_with(|| {
                if is_behind && exercise.has_reference() {
                    answers.notes.push(Note::Filled {
                        exercise: exercise.id.clone(),
                    });
                    exercise.solution.clone()
                } else {
                    exercise.starter.clone()
                }
            });
        }
        Ok(answers)
    }

    /// What has changed that an answer relies on. `old` is `file` as it was handed out.
    fn change_around(&self, exercise: &Exercise, file: &str, old: &str) -> Result<Option<Note>> {
        let old_region = Region::find(old, file, &exercise.id)?;
        // In a class, the starter of an earlier assignment's exercise is now its solution.
        let starter = match exercise.role {
            Role::Given => old_region.code(),
            _ => exercise.starter.clone(),
        };
        let new = exercise
            .region(self.course.sources.text(&exercise.file)?)?
            .replace(&starter);
        let before = signature::of(old, &old_region).join("; ");
        let after = signature::of(&new, &exercise.region(&new)?).join("; ");
        let id = exercise.id.clone();
        if without_spacing(&before) != without_spacing(&after) {
            return Ok(Some(Note::Signature {
                exercise: id,
                before,
                after,
            }));
        }
        // A stub lists the variables that the answer is given.
        let [old_starter, new_starter] =
            [&old_region.code(), &starter].map(|code| without_spacing(&essence(code)));
        Ok((old_starter != new_starter).then_some(Note::Starter { exercise: id }))
    }
}
