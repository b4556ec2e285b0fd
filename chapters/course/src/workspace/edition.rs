//! Which edition of the course a workspace was handed, and what `update` needs to know of it.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use semver::Version;
use serde::{Deserialize, Serialize};

use super::edit::is_data;
use super::{EDITION, HANDED_OUT, LOCK_FILE, Workspace, disk};
use crate::course::{Course, Tree, without_spacing};

const RUNNER: &str = env!("CARGO_PKG_VERSION");

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Edition {
    runner: String,
    /// A checksum of the course's sources.
    sources: u32,
    /// A checksum of each exercise's reference, which tells filled-in code from the learner's.
    references: BTreeMap<String, u32>,
    /// How many `changes` each exercise's manifest listed, if any.
    changes: BTreeMap<String, usize>,
}

/// The starter's text files, as they were given.
#[derive(Deserialize, Serialize)]
pub struct HandedOut {
    pub files: BTreeMap<String, String>,
}

/// The runner's own files for a workspace made from `course`, whose starter is `starter`.
pub fn records(course: &Course, starter: &Tree) -> Result<[(&'static str, String); 2]> {
    let solved = course.exercises().filter(|(_, it)| it.has_reference());
    let references = solved.map(|(_, it)| (it.id.clone(), of_code(&it.solution)));
    let changed = course.exercises().filter(|(_, it)| !it.changes.is_empty());
    let changes = changed.map(|(_, it)| (it.id.clone(), it.changes.len()));
    let edition = Edition {
        runner: RUNNER.to_owned(),
        sources: of_sources(course),
        references: references.collect(),
        changes: changes.collect(),
    };
    Ok([
        (EDITION, disk::to_json(&edition)?),
        (HANDED_OUT, disk::to_json(&HandedOut::of(starter))?),
    ])
}

impl HandedOut {
    pub fn of(starter: &Tree) -> Self {
        let texts = starter
            .texts()
            .filter(|&(path, text)| path != LOCK_FILE && !is_data(text));
        Self {
            files: texts
                .map(|(path, text)| (path.to_owned(), text.to_owned()))
                .collect(),
        }
    }
}

impl Edition {
    /// Whether `code` is this edition's reference for the exercise `id`.
    pub fn is_reference(&self, id: &str, code: &str) -> bool {
        self.references.get(id) == Some(&of_code(code))
    }

    /// How many of the changes to the exercise `id` this edition had.
    pub fn changes_known(&self, id: &str) -> usize {
        self.changes.get(id).copied().unwrap_or(0)
    }
}

impl Workspace<'_> {
    /// Fails for a workspace from a newer runner. Without the file, nothing is known.
    pub(super) fn edition(&self) -> Result<Option<Edition>> {
        let edition: Option<Edition> = disk::read_json(&self.root.join(EDITION))?;
        if let Some(Ok(theirs)) = edition.as_ref().map(|it| Version::parse(&it.runner)) {
            ensure!(
                theirs <= Version::parse(RUNNER)?,
                disk::TooNew(format!(
                    "this workspace is from a newer runner ({theirs}; this one is {RUNNER})"
                ))
            );
        }
        Ok(edition)
    }

    /// An exercise that the workspace was handed, and that this runner's course does not have.
    pub fn unknown_exercise(&self) -> Result<Option<String>> {
        let handed_out = self.edition()?.unwrap_or_default().references;
        let mut ids = handed_out.into_keys();
        Ok(ids.find(|id| self.course.exercise(id).is_none()))
    }

    /// What to tell a learner whose workspace does not match this runner's course.
    pub fn update_notice(&self) -> Option<&'static str> {
        (self.edition().ok()??.sources != of_sources(self.course)).then_some(
            "This workspace is from another edition of the course. `minitorch update` moves it to\n\
             this runner's, and keeps your work. In a class, ask your instructor first.\n\
             If you made it with `--course DIR`, give that option to every command instead.",
        )
    }
}

fn of_code(code: &str) -> u32 {
    crc32fast::hash(without_spacing(code).as_bytes())
}

fn of_sources(course: &Course) -> u32 {
    let mut checksum = crc32fast::Hasher::new();
    for (path, bytes) in course
        .sources
        .files()
        .filter(|(path, _)| !path.starts_with("book/"))
    {
        checksum.update(path.as_bytes());
        checksum.update(bytes);
    }
    checksum.finalize()
}
