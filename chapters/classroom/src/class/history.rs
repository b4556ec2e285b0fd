//! Every mark that each student has had. Entries are only ever added.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;

use anyhow::{Context, Result};
use minitorch_coursework::workspace::disk;
use serde::{Deserialize, Serialize};

use super::{Card, Folder, Member, Register, Status, deadline};
use crate::output::text::round;

/// One entry a line, so that a run which is killed can spoil only its own last line.
const FILE: &str = "records/history.jsonl";

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Entry {
    /// Seconds since 1970.
    pub at: i64,
    pub key: String,
    pub name: String,
    pub status: String,
    pub score: Option<f64>,
    /// What changed since their entry before this one.
    pub why: String,
    source: String,
    plan: String,
    rulings: Vec<String>,
    /// All that was known of when the work came.
    arrival: Arrival,
}

type Arrival = (u64, Option<i64>, Option<i64>);

fn arrival(member: &Member) -> Arrival {
    (member.attempt, member.handed_in_at, member.late_by)
}

/// Returns the digests of the student's work that other work has since taken the place of.
pub(super) fn replaced_sources<'a>(history: &'a [Entry], key: &str) -> Vec<&'a str> {
    let theirs = history
        .iter()
        .filter(|entry| entry.key == key && !entry.source.is_empty());
    let mut sources: Vec<_> = theirs.map(|entry| entry.source.as_str()).collect();
    let latest = sources.pop();
    sources.retain(|&source| Some(source) != latest);
    sources
}

/// Returns whether the work with the digest `source` came after the time `end`, though nothing that
/// came with it says so: after `end` the student still had other work, or none, with the same times.
pub(super) fn came_unannounced(
    theirs: &[Entry],
    member: &Member,
    source: &str,
    plan: &str,
    end: i64,
) -> bool {
    let before = theirs.iter().take_while(|entry| entry.source != source);
    before
        .filter(|entry| entry.at > end && entry.arrival == arrival(member))
        .any(|entry| {
            entry.status == Status::Missing.to_string()
                || (entry.plan == plan && !entry.source.is_empty())
        })
}

/// Returns whether the ruling that is `described` was first applied to other work than `source`.
pub(super) fn is_about_other_work(theirs: &[Entry], described: &str, source: &str) -> bool {
    let first = theirs
        .iter()
        .find(|entry| entry.rulings.iter().any(|it| it == described));
    first.is_some_and(|entry| entry.source != source)
}

impl Folder {
    /// Returns the entries, the oldest first.
    pub fn history(&self) -> Result<Vec<Entry>> {
        let bytes = disk::read_bytes(&self.root().join(FILE))?.unwrap_or_default();
        let lines = bytes.split(|&byte| byte == b'\n');
        Ok(lines
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect())
    }

    /// Adds an entry for each of `cards` that differs from its student's last.
    pub fn extend_history(&self, register: &Register, cards: &[Card]) -> Result<()> {
        let history = self.history()?;
        let last: BTreeMap<_, _> = history.iter().map(|entry| (&entry.key, entry)).collect();
        let mut lines = String::new();
        for card in cards
            .iter()
            .filter(|card| !register.pending.contains(&card.member.key))
        {
            let mut entry = Entry {
                at: deadline::now(),
                key: card.member.key.clone(),
                name: card.member.student.name.clone(),
                status: card.status.to_string(),
                score: card.score().map(round),
                why: String::new(),
                source: card.source.clone(),
                plan: register.plan.clone(),
                rulings: card.rulings.describe(),
                arrival: arrival(card.member),
            };
            entry.why = changes(last.get(&entry.key).copied(), &entry).join("; ");
            if !entry.why.is_empty() {
                lines += &format!("\n{}", serde_json::to_string(&entry)?);
            }
        }
        let path = self.root().join(FILE);
        let file = File::options().create(true).append(true).open(&path);
        file.and_then(|mut file| file.write_all(lines.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

fn changes(last: Option<&Entry>, new: &Entry) -> Vec<String> {
    let Some(last) = last else {
        return [&["first result".to_owned()], &new.rulings[..]].concat();
    };
    let mut changes = Vec::new();
    let is_same_mark = (&last.status, last.score) == (&new.status, new.score);
    if last.source != new.source {
        changes.push("other work was graded".to_owned());
    }
    if last.plan != new.plan && !is_same_mark {
        changes.push("the tests or the course changed".to_owned());
    }
    changes.extend(
        new.rulings
            .iter()
            .filter(|it| !last.rulings.contains(it))
            .cloned(),
    );
    let withdrawn = last.rulings.iter().filter(|it| !new.rulings.contains(it));
    changes.extend(withdrawn.map(|ruling| format!("withdrawn: {ruling}")));
    if changes.is_empty() && !is_same_mark {
        changes.push("the same work was scored or timed again".to_owned());
    }
    changes
}
