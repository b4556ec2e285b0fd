//! Turning each student's row into the work to grade, with its time.

use std::path::{Path, PathBuf};

use minitorch_coursework::submission::Work;

use super::clones::{self, Clones};
use super::downloads::Source;
use super::row::Row;
use super::survey::HandIn;
use super::{Entry, Guide, attempts, groups, remedy, times};
use crate::class::{Deadline, Member};
use crate::roster::named;

/// The entries of `rows`, sorted by key. Commits of clones are written out under `exports`.
pub fn entries(
    mut rows: Vec<Row>,
    hand_ins: &[HandIn],
    guide: &Guide,
    exports: &Path,
) -> Vec<Entry> {
    let chosen: Vec<_> = rows
        .iter_mut()
        .map(|row| choose(row, guide.deadline))
        .collect();
    groups::name(&mut rows, &chosen);

    let members: Vec<_> = rows.iter().map(|row| row.member.clone()).collect();
    let clones = guide
        .deadline
        .map(|_| Clones::of(hand_ins, &guide.assigned));
    let mut entries = Vec::new();
    for (
        Row {
            mut member, ruling, ..
        },
        hand_in,
    ) in rows.into_iter().zip(chosen)
    {
        let deadline = own_deadline(&member, &members, guide);
        let revision = ruling.and_then(|ruling| ruling.commit);
        let path = hand_in.map(|hand_in| {
            let due = clones.as_ref().zip(deadline);
            take(hand_in, &mut member, revision.as_deref(), due, exports)
        });
        if let Some((time, deadline)) = member.handed_in_at.zip(deadline) {
            member.late |= time > deadline.due + deadline.grace;
        }
        entries.push(Entry {
            member,
            work: path.map(Work::at),
        });
    }
    entries.sort_by(|one, other| one.member.key.cmp(&other.member.key));
    entries
}

/// Takes from a clone the `revision` that the instructor chose, or else the one that was `due`.
fn take(
    hand_in: &HandIn,
    member: &mut Member,
    revision: Option<&str>,
    due: Option<(&Clones, Deadline)>,
    exports: &Path,
) -> PathBuf {
    let taken = if let Some(revision) = revision {
        clones::at_commit(clones::root(hand_in).as_deref(), member, revision, exports)
    } else if let Some((clones, deadline)) = due
        && let Some(root) = clones::root(hand_in)
    {
        clones.at_deadline(&root, member, deadline, exports)
    } else {
        return hand_in.path.clone();
    };
    taken.unwrap_or_else(|error| {
        let row = remedy::upload(&member.key, &format!("{}@COMMIT", hand_in.shown));
        member.doubt = Some(format!(
            "the history of {} cannot be used: {error:#}. Clone it again in full, or choose a \
             commit with {row} in adjustments.csv.",
            hand_in.shown
        ));
        hand_in.path.clone()
    })
}

/// Picks the upload to grade, and records it in the row.
fn choose<'a>(row: &mut Row<'a>, deadline: Option<Deadline>) -> Option<&'a HandIn> {
    let choice = attempts::choose(&row.member.key, row.uploads())?;
    let HandIn { label, shown, .. } = choice.hand_in;
    let member = &mut row.member;
    member.submitted = true;
    member.upload.clone_from(shown);
    if label.source != Source::Plain {
        member.attempt = label.attempt;
    }
    member.doubt = member.doubt.take().or(choice.doubt);
    let attempts = choice.attempts + label.replaced;
    if row.ruling.is_some() {
        member.notes.push(format!("the instructor chose {shown}"));
    } else if attempts > 1 && member.doubt.is_none() {
        member
            .notes
            .push(format!("handed in {attempts} times; graded {shown}"));
    }
    times::fill(member, label, &row.listing, deadline);
    Some(choice.hand_in)
}

/// The deadline with the student's extension. Their own counts before their group's.
fn own_deadline(member: &Member, members: &[Member], guide: &Guide) -> Option<Deadline> {
    let mut deadline = guide.deadline?;
    let mut extensions = Vec::new();
    for (name, seconds) in &guide.extensions {
        // Scoring reports a name that is nobody's.
        let extended = named(members, name).unwrap_or_default();
        if extended.iter().any(|other| other.key == member.key) {
            extensions.push((extended.len(), *seconds));
        }
    }
    deadline.due += extensions
        .into_iter()
        .min()
        .map_or(0, |(_, seconds)| seconds);
    Some(deadline)
}
