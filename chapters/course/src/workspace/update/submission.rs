//! Bringing work that was handed in from an earlier edition to this one, so that it can be graded.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Note;
use super::answers::Answers;
use super::file::carry;
use super::merge::skeleton;
use super::renames::Renames;
use crate::course::{Course, Depth, essence, without_spacing};
use crate::submission::Files;
use crate::workspace::edit::{Contents, marked};
use crate::workspace::edition::{Edition, HandedOut};
use crate::workspace::{EDITION, HANDED_OUT, disk, handout};

/// A submission as `update` would leave it.
pub struct Updated {
    pub files: Files,
    /// Each exercise whose answer was written for a contract that has since changed, and why.
    pub changed: Vec<(String, String)>,
}

/// Returns `None` if `files` are of this edition, or do not say what their author was handed.
pub fn updated(course: &Course, files: &Files) -> Option<Updated> {
    let old: HandedOut = disk::from_json(text_of(files, HANDED_OUT)?, HANDED_OUT).ok()?;
    if !is_earlier(course, &old) {
        return None;
    }
    // Work that has lost its markers is graded as it is.
    update(course, files, old).ok()
}

/// Whether the code around any exercise differs from the course's.
fn is_earlier(course: &Course, old: &HandedOut) -> bool {
    let surround = |text: &str| without_spacing(&essence(&skeleton(text)));
    let mut with_exercises = old.files.iter().filter(|it| marked(it.1).next().is_some());
    with_exercises.any(|(file, text)| {
        let now = course.sources.text(file).unwrap_or_default();
        surround(now) != surround(text)
    })
}

fn update(course: &Course, files: &Files, mut old: HandedOut) -> Result<Updated> {
    let edition = text_of(files, EDITION).and_then(|text| disk::from_json(text, EDITION).ok());
    let edition: Edition = edition.unwrap_or_default();
    let renames = Renames::find(&old, course);
    for text in old.files.values_mut() {
        *text = renames.in_text(text);
    }
    let read = |file: &str| Ok(text_of(files, file).map(str::to_owned));
    let mut answers = Answers::find(course, &old, &edition, &renames, read)?;
    answers.fill_in(course, |_| Depth::Build, |_| false);

    let new = handout::starter(course)?;
    let mut updated = Updated {
        files: files.clone(),
        changed: Vec::new(),
    };
    let paths = old.files.keys().map(String::as_str);
    let paths: BTreeSet<_> = paths.chain(new.texts().map(|(file, _)| file)).collect();
    for file in paths {
        let yours = match text_of(files, file) {
            Some(text) => Contents::Text(renames.in_text(text)),
            // Left for the grader to read, or to report as missing.
            None if files.contains_key(file)
                || old.files.contains_key(file) && new.get(file).is_some() =>
            {
                continue;
            }
            None => Contents::Absent,
        };
        let before = old.files.get(file).map(String::as_str);
        let now = new.get(file).map_or(Contents::Absent, Contents::of);
        match carry(file, before, &yours, now, &answers)?.0 {
            Contents::Text(text) => updated.files.insert(file.to_owned(), text.into_bytes()),
            _ => updated.files.remove(file),
        };
    }
    for note in answers.notes {
        if let Note::Changed { exercise, reasons } = note {
            updated.changed.push((exercise, reasons));
        }
    }
    Ok(updated)
}

fn text_of<'a>(files: &'a Files, path: &str) -> Option<&'a str> {
    str::from_utf8(files.get(path)?).ok()
}
