//! Deciding what code each exercise of the new course gets, wherever it has moved to.

use std::collections::BTreeMap;

use anyhow::Result;

use super::renames::Renames;
use super::{Note, signature};
use crate::course::{
    Chapter, Course, Depth, Exercise, Kind, Region, Role, essence, without_spacing,
};
use crate::workspace::edit::marked;
use crate::workspace::edition::{Edition, HandedOut};

/// The exercises' code after an update.
#[derive(Default)]
pub struct Answers {
    /// By exercise.
    pub code: BTreeMap<String, String>,
    /// The files that hold the learner's answer to an exercise that is gone.
    pub orphaned: Vec<String>,
    /// The exercises that are now in another language than the learner's answer.
    translated: Vec<String>,
    pub notes: Vec<Note>,
}

impl Answers {
    /// A learner's own code is kept. An old starter becomes the new starter, and an old reference
    /// the new reference. `old` has the new names in it already, and `read` gives the learner's files.
    pub fn find(
        course: &Course,
        old: &HandedOut,
        edition: &Edition,
        renames: &Renames,
        read: impl Fn(&str) -> Result<Option<String>>,
    ) -> Result<Self> {
        let mut answers = Self::default();
        for (file, handed_out) in &old.files {
            if marked(handed_out).next().is_none() {
                continue;
            }
            let Some(text) = read(file)? else {
                continue;
            };
            let text = renames.in_text(&text);
            for id in marked(handed_out) {
                let yours = Region::find(&text, file, id)?.code();
                let is = |code: &str| without_spacing(code) == without_spacing(&yours);
                let is_starter = is(&Region::find(handed_out, file, id)?.code());
                let is_reference = edition.is_reference(renames.former(id), &yours);
                let Some((_, exercise)) = course.exercise(id) else {
                    if !is_starter && !is_reference {
                        answers.orphaned.push(file.clone());
                    }
                    continue;
                };
                let code = if is_reference && exercise.has_reference() {
                    &exercise.solution
                } else if is_starter {
                    &exercise.starter
                } else {
                    let known = edition.changes_known(renames.former(id));
                    let change = change(course, exercise, known, file, handed_out)?;
                    answers.notes.extend(change);
                    if language(file) != language(&exercise.file) {
                        answers.orphaned.push(file.clone());
                        answers.translated.push(id.to_owned());
                        continue;
                    }
                    if exercise.file != *file {
                        answers.notes.push(Note::Moved {
                            exercise: id.to_owned(),
                            from: file.clone(),
                        });
                    }
                    &yours
                };
                let code = if is(code) { &yours } else { code };
                answers.code.insert(id.to_owned(), code.clone());
            }
        }
        Ok(answers)
    }

    /// Gives code to the exercises that have none. A stub in a chapter that `is_behind` the learner
    /// would break the one that they are on, so those get their reference.
    pub fn fill_in(
        &mut self,
        course: &Course,
        depth: impl Fn(&Chapter) -> Depth,
        is_behind: impl Fn(&Chapter) -> bool,
    ) {
        for (chapter, exercise) in course.exercises() {
            if self.code.contains_key(&exercise.id) {
                continue;
            }
            let depth = depth(chapter);
            let mut code = exercise.handed_out_at(depth);
            let is_needed = exercise.kind != Kind::Project && !exercise.is_beyond(depth);
            if is_needed && is_behind(chapter) && exercise.has_reference() {
                code = &exercise.solution;
                self.notes.push(Note::Filled {
                    exercise: exercise.id.clone(),
                    is_new: !self.translated.contains(&exercise.id),
                });
            }
            self.code.insert(exercise.id.clone(), code.to_owned());
        }
    }
}

/// Who may call a function makes no difference to its body.
fn without_visibility(signature: &str) -> &str {
    signature
        .find("fn ")
        .map_or(signature, |at| &signature[at..])
}

fn language(file: &str) -> &str {
    match file.rsplit('.').next() {
        Some("cuh") => "cu",
        ending => ending.unwrap_or(file),
    }
}

/// What has changed that an answer relies on. `old` is `file` as it was handed out, by an edition
/// that had the first `known` of the exercise's changes.
fn change(
    course: &Course,
    exercise: &Exercise,
    known: usize,
    file: &str,
    old: &str,
) -> Result<Option<Note>> {
    if known < exercise.changes.len() {
        return Ok(Some(Note::Changed {
            exercise: exercise.id.clone(),
            reasons: exercise.changes[known..].join(" "),
        }));
    }
    let old_region = Region::find(old, file, &exercise.id)?;
    // In a class, the starter of an earlier assignment's exercise is now its solution.
    let starter = match exercise.role {
        Role::Given => old_region.code(),
        _ => exercise.starter.clone(),
    };
    let new = exercise
        .region(course.sources.text(&exercise.file)?)?
        .replace(&starter);
    let before = signature::of(old, &old_region).join("; ");
    let after = signature::of(&new, &exercise.region(&new)?).join("; ");
    let id = exercise.id.clone();
    if without_spacing(without_visibility(&before)) != without_spacing(without_visibility(&after)) {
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
