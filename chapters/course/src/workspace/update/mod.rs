//! Moving a workspace to this runner's course.
//!
//! The exercises' code travels by id. The rest of each file is a three-way merge of what was handed
//! out, what the learner made of it, and what is handed out now.

mod additions;
mod answers;
mod file;
mod merge;
mod renames;
mod signature;
pub mod submission;

use std::collections::BTreeSet;

use answers::Answers;
use anyhow::{Context, Result};
use file::carry;
use renames::Renames;

use super::edit::{Contents, Edit, marked};
use super::edition::{self, HandedOut};
use super::history::Record;
use super::{HANDED_OUT, LOCK_FILE, Standing, Workspace, disk, handout, settle_lock_file, stage};
use crate::course::Chapter;

/// Something that the learner should know of an update.
pub enum Note {
    /// Here the learner's lines have become a comment.
    Conflict { file: String, line: usize },
    /// The file could not be merged, and is kept whole as `copy`.
    SetAside { file: String, copy: String },
    /// The learner's code for the exercise has left the file `from`.
    Moved { exercise: String, from: String },
    /// The exercise is filled in, since its chapter is behind the learner. Either it `is_new`, or
    /// their answer was in another language.
    Filled { exercise: String, is_new: bool },
    /// The course says why the learner's answer, which is kept, no longer fits.
    Changed { exercise: String, reasons: String },
    /// The function that holds the learner's answer has another signature.
    Signature {
        exercise: String,
        before: String,
        after: String,
    },
    /// The learner's answer began from a starter that has since changed.
    Starter { exercise: String },
    /// A chapter has another name, and the learner's progress has followed it.
    Renamed { from: String, to: String },
}

impl<'a> Workspace<'a> {
    /// Makes the update, as a change that can be undone. Returns `None` if there is none to make.
    pub fn update(&self) -> Result<Option<Vec<Note>>> {
        let mut notes = Vec::new();
        let changed = self.carry_out(|| self.plan_update(&mut notes))?;
        if changed {
            settle_lock_file(self.root);
        }
        Ok(changed.then_some(notes))
    }

    fn plan_update(&self, notes: &mut Vec<Note>) -> Result<Record> {
        let mut old: HandedOut =
            disk::read_json(&self.root.join(HANDED_OUT))?.with_context(|| {
                format!(
                    "{HANDED_OUT} is missing, and without it your edits cannot be told from the \
                 course's.\nBring it back with `git restore {HANDED_OUT}`."
                )
            })?;
        let mut new = handout::starter(self.course)?;
        let mut record = Record {
            command: "update".to_owned(),
            ..Record::default()
        };
        for (file, text) in edition::records(self.course, &new)? {
            self.replace(&mut record, file, Contents::Text(text))?;
        }
        if record.files.is_empty() {
            return Ok(record);
        }

        let renames = Renames::find(&old, self.course);
        let current = self.place_in_new_course(&old, &renames)?;
        for (from, to) in &renames.chapters {
            notes.push(Note::Renamed {
                from: from.clone(),
                to: to.clone(),
            });
        }
        handout::open(&mut new, self.plan_assignment(current, &mut record)?)?;
        self.rename_progress(&mut record, &renames)?;
        // Neither a new name nor the learner's place in the course is an edit to merge.
        let is_place_known = self.unlocked().is_ok_and(|it| it.id == current.id);
        old.files
            .values_mut()
            .for_each(|text| *text = renames.in_text(text));
        if let Some(manifest) = old.files.get_mut(stage::MANIFEST) {
            *manifest = stage::set(manifest, &current.id)?;
        }
        let edition = self.edition()?.unwrap_or_default();
        let read = |file: &str| disk::read(&self.root.join(file));
        let mut answers = Answers::find(self.course, &old, &edition, &renames, read)?;
        let state = renames.in_state(&self.state()?);
        let depth = |chapter: &Chapter| state.depth(self.course, chapter);
        answers.fill_in(self.course, depth, |chapter| {
            chapter.number < current.number || state.chapters.contains_key(&chapter.id)
        });
        notes.append(&mut answers.notes);

        let files = old
            .files
            .keys()
            .map(String::as_str)
            .chain(new.files().map(|(file, _)| file));
        for file in files.collect::<BTreeSet<_>>() {
            let yours = Contents::read(&self.root.join(file))?;
            let new = new.get(file).map_or(Contents::Absent, Contents::of);
            let old = old.files.get(file).map(String::as_str);
            let renamed = match &yours {
                Contents::Text(text) if file == stage::MANIFEST && !is_place_known => {
                    Contents::Text(stage::set(&renames.in_text(text), &current.id)?)
                }
                Contents::Text(text) => Contents::Text(renames.in_text(text)),
                other => other.clone(),
            };
            let (merged, is_whole) = match file {
                LOCK_FILE => (new, true),
                _ => carry(file, old, &renamed, new, &answers)?,
            };
            if !is_whole || answers.orphaned.iter().any(|it| it == file) {
                let mut names = (1..).map(|number| format!("{file}.yours{number}"));
                let copy = names
                    .find(|it| !self.root.join(it).exists())
                    .unwrap_or_default();
                self.replace(&mut record, &copy, yours)?;
                notes.push(Note::SetAside {
                    file: file.to_owned(),
                    copy,
                });
            }
            if let Contents::Text(text) = &merged {
                let conflicts = text
                    .lines()
                    .zip(1..)
                    .filter(|it| it.0.ends_with(merge::CONFLICT));
                notes.extend(conflicts.map(|(_, line)| Note::Conflict {
                    file: file.to_owned(),
                    line,
                }));
            }
            self.replace(&mut record, file, merged)?;
        }

        let known: BTreeSet<_> = old.files.values().flat_map(|text| marked(text)).collect();
        for chapter in self.course.before(current) {
            let is_new = !chapter
                .exercises
                .iter()
                .any(|it| known.contains(it.id.as_str()));
            if is_new && !chapter.is_assigned() {
                record
                    .standings
                    .insert(chapter.id.clone(), [Standing::Open, Standing::Skipped]);
            }
        }
        Ok(record)
    }

    /// The chapter that the learner is on, whatever it is called now. If it is gone, the next one.
    fn place_in_new_course(&self, old: &HandedOut, renames: &Renames) -> Result<&'a Chapter> {
        let features = stage::features(&self.read(stage::MANIFEST)?)?;
        let mut chapters = self.course.chapters.iter();
        let is_named = |it: &&Chapter| features.iter().any(|id| renames.chapter(id) == it.id);
        if let Some(chapter) = chapters.clone().rfind(is_named) {
            return Ok(chapter);
        }
        match features
            .iter()
            .filter_map(|id| renames::old_number(old, id))
            .max()
        {
            Some(number) => Ok(chapters
                .find(|it| it.number >= number)
                .unwrap_or(self.course.last())),
            None => self.unlocked(),
        }
    }

    fn rename_progress(&self, record: &mut Record, renames: &Renames) -> Result<()> {
        let state = self.state()?;
        for (old, new) in &renames.chapters {
            if let Some(&standing) = state.chapters.get(old) {
                record
                    .standings
                    .insert(old.clone(), [standing, Standing::Open]);
                // A class's new assignment is open, whatever was done of it before.
                if !self.course.chapter(new)?.is_assigned() {
                    record
                        .standings
                        .insert(new.clone(), [Standing::Open, standing]);
                }
            }
        }
        for (old, new) in &renames.chapters {
            if let Some(&depth) = state.depths.get(old) {
                record.depths.insert(old.clone(), [Some(depth), None]);
                record.depths.insert(new.clone(), [None, Some(depth)]);
            }
        }
        for (old, new) in &renames.exercises {
            if let Some(&shown) = state.hints.get(old) {
                record.hints.insert(old.clone(), [shown, 0]);
                record.hints.insert(new.clone(), [0, shown]);
            }
        }
        Ok(())
    }

    fn replace(&self, record: &mut Record, file: &str, after: Contents) -> Result<()> {
        let before = Contents::read(&self.root.join(file))?;
        // Git may have changed the line endings, which is no reason to write a file again.
        let is_same = match (&before, &after) {
            (Contents::Text(before), Contents::Text(after)) => before.lines().eq(after.lines()),
            _ => before == after,
        };
        if !is_same {
            record.files.insert(
                file.to_owned(),
                Edit {
                    exercises: Vec::new(),
                    before,
                    after,
                },
            );
        }
        Ok(())
    }
}
