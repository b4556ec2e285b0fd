//! Taking in a class's work as it comes: a folder of workspaces, clones or zips, or a download
//! from Canvas, Moodle or Gradescope.
//!
//! `survey` lists what is there, and `owners` finds whose each piece is. `entries` gathers that by
//! student, `rulings` applies the instructor's word, and `doubts` says what is still unsure.
//! `settle` then chooses each student's attempt or commit.

mod attempts;
mod clones;
mod dates;
mod doubts;
pub(crate) mod downloads;
mod earlier;
mod entries;
mod groups;
mod keys;
mod kinds;
mod owners;
mod remedy;
mod row;
mod rulings;
mod settle;
mod survey;
mod times;
mod unpack;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use downloads::Source;
pub use earlier::carry_doubts;
use minitorch_coursework::course::Exercise;
use minitorch_coursework::submission::{self, Work, archive};
pub(crate) use rulings::is_set_aside;
use survey::HandIn;
use tempfile::TempDir;

use crate::class::{Deadline, Member};
use crate::roster::named;
use crate::student::{PARTICIPANT, Student};

/// Everyone to be graded.
pub struct Class {
    /// Sorted by key.
    pub entries: Vec<Entry>,
    /// What was left out.
    pub notes: Vec<String>,
    /// Holds a zipped download's files, and the commits that were taken from clones.
    _scratch: TempDir,
}

/// One student, and what they handed in.
#[derive(Clone, Debug)]
pub struct Entry {
    pub member: Member,
    /// `None` if they handed nothing in.
    pub work: Option<Work>,
}

/// What the instructor has said about the class.
#[derive(Default)]
pub struct Guide<'a> {
    pub roster: Option<&'a [Student]>,
    pub deadline: Option<Deadline>,
    /// Seconds more, for a student or a group as the instructor names them.
    pub extensions: Vec<(String, i64)>,
    /// The upload to grade for a student or a group, as its path in the download. The name
    /// `nobody` sets an upload aside.
    pub uploads: Vec<(String, String)>,
    /// A commit that has no answer to any of these is no work.
    pub assigned: Vec<&'a Exercise>,
}

/// Finds who handed in what under `path`, which may also be one student's workspace or zip.
pub fn collect(path: &Path, guide: &Guide) -> Result<Class> {
    let place = path.display();
    ensure!(
        path.exists(),
        "there is no {place}. Give a folder of submissions, or a download's zip."
    );
    let scratch = tempfile::Builder::new().prefix("minitorch-").tempdir()?;
    let mut hand_ins = hand_ins(path, guide, &scratch.path().join("download"))?;
    let mut notes = rulings::set_aside(&mut hand_ins, &guide.uploads);
    let has_set_aside = !notes.is_empty();
    let rows = entries::rows(&hand_ins, guide, &mut notes)?;
    let has_work = rows
        .iter()
        .any(|row| !row.uploads().is_empty() || !row.matched.is_empty());
    ensure!(
        has_work || has_set_aside,
        "found no submissions in {place}.\nIt should hold a folder or a zip for each student."
    );
    let entries = settle::entries(rows, &hand_ins, guide, scratch.path());
    notes.extend(advice(&hand_ins, &entries, guide));
    Ok(Class {
        entries,
        notes,
        _scratch: scratch,
    })
}

/// Lists what `path` holds. A zipped download is written out into `unpacked`.
fn hand_ins(path: &Path, guide: &Guide, unpacked: &Path) -> Result<Vec<HandIn>> {
    let roster = guide.roster.unwrap_or_default();
    let place = || path.display().to_string();
    if path.is_dir() && !survey::is_workspace(path) {
        return survey::survey(path, roster);
    }
    if !path.is_dir() {
        let mut zip = archive::open(path).with_context(place)?;
        if zip
            .files
            .iter()
            .all(|(name, _)| submission::workspace_of(name) != Some(""))
        {
            std::fs::create_dir(unpacked)?;
            zip.unpack(unpacked).with_context(place)?;
            unpack::histories(path, unpacked).with_context(place)?;
            return survey::survey(unpacked, roster);
        }
    }
    let name = path
        .canonicalize()?
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let label = downloads::label(&name, path.is_dir(), roster);
    Ok(vec![HandIn {
        label,
        path: path.to_owned(),
        shown: name,
    }])
}

/// What the download as a whole does not tell.
fn advice(hand_ins: &[HandIn], entries: &[Entry], guide: &Guide) -> Vec<String> {
    let is_from = |source| {
        hand_ins
            .iter()
            .any(|hand_in| hand_in.label.source == source)
    };
    let mut advice = Vec::new();
    if is_from(Source::Anonymous) && guide.roster.is_none() {
        advice.push(
            "the download is anonymous, so Canvas cannot import its scores. Turn off anonymous \
             grading for the assignment, and download it again"
                .to_owned(),
        );
    }
    let roster = guide.roster.unwrap_or_default();
    let is_worksheet = roster
        .iter()
        .any(|student| student.lms_id.starts_with(PARTICIPANT));
    let has_times = entries
        .iter()
        .any(|it| it.member.late || it.member.handed_in_at.is_some());
    let is_marked = is_worksheet || is_from(Source::Canvas) || is_from(Source::Anonymous);
    if guide.deadline.is_some_and(|it| it.has_penalty()) && !has_times && !is_marked {
        advice.push(
            "nothing says when this work came, so none of it is late. Give Moodle's grading \
             worksheet as the roster, or add a column Submitted at"
                .to_owned(),
        );
    }
    advice
}

impl Class {
    /// Finds a student by key, name, login, email address or ID.
    pub fn find(&self, name: &str) -> Result<&Entry> {
        let with_key = |key: &str| self.entries.iter().find(|entry| entry.member.key == key);
        if let Some(entry) = with_key(name) {
            return Ok(entry);
        }
        let members: Vec<_> = self
            .entries
            .iter()
            .map(|entry| entry.member.clone())
            .collect();
        let keys: Vec<_> = named(&members, name)?
            .iter()
            .map(|it| it.key.as_str())
            .collect();
        if let [only] = keys[..]
            && let Some(entry) = with_key(only)
        {
            return Ok(entry);
        }
        bail!(
            "`{name}` is a group of several students. Give one of: {}.",
            keys.join(", ")
        )
    }
}
