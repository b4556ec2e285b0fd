//! Giving each student one row, with the uploads that are theirs.

use anyhow::Result;

use super::downloads::Source;
use super::owners::Matcher;
use super::row::{Claim, Row};
use super::rulings;
use super::survey::HandIn;
use super::{Guide, doubts, keys};
use crate::class::Member;
use crate::roster::is_test_student;
use crate::roster::matching::same_id;
use crate::student::Student;

/// One row for each student who is on the roster or handed something in.
pub fn rows<'a>(
    hand_ins: &'a [HandIn],
    guide: &Guide,
    notes: &mut Vec<String>,
) -> Result<Vec<Row<'a>>> {
    let roster = guide.roster.unwrap_or_default();
    let matcher = Matcher::new(roster, hand_ins);
    let mut strangers = Vec::new();
    let mut claims = Vec::new();
    for hand_in in hand_ins {
        for sender in &hand_in.label.senders {
            let mut finding = matcher.find(hand_in, sender);
            if finding.owners.is_empty() {
                if let Some(reason) = reason_to_ignore(hand_in, sender) {
                    notes.push(format!("ignored {}: {reason}", hand_in.shown));
                    continue;
                }
                finding
                    .owners
                    .push(roster.len() + place_among(&mut strangers, sender));
            }
            claims.push(Claim {
                hand_in,
                sender,
                finding,
            });
        }
    }

    let keys = keys::keys(roster, &strangers);
    let mut rows = Vec::new();
    for (student, key) in roster.iter().chain(&strangers).zip(keys) {
        let mut student = student.clone();
        let listing = std::mem::take(&mut student.listing);
        let is_stranger = rows.len() >= roster.len();
        if is_stranger {
            drop_listed_ids(&mut student, roster);
        }
        let member = Member {
            key,
            student,
            ..Member::default()
        };
        rows.push(Row {
            member,
            listing,
            is_stranger,
            matched: Vec::new(),
            ruling: None,
        });
    }
    for claim in &claims {
        for &owner in &claim.finding.owners {
            rows[owner].matched.push(claim.hand_in);
            if !claim.finding.group.is_empty() {
                rows[owner].member.group.clone_from(&claim.finding.group);
            }
        }
    }
    rulings::apply(&mut rows, hand_ins, &guide.uploads)?;
    for Row {
        member,
        matched,
        ruling,
        ..
    } in &rows
    {
        if let (Some(ruling), [other, ..]) = (ruling, &matched[..])
            && ruling.uploads.is_empty()
        {
            notes.push(format!(
                "passed over {}, because the adjustments give {} to {}. To grade it, change that row",
                other.shown, ruling.path, member.student.name
            ));
        }
    }
    if matcher.has_foreign_ids() {
        replace_foreign_ids(&mut rows, &claims);
        notes.push(
            "the roster's IDs are not this download's, so work was matched by name, and any \
             lateness on the roster was left out"
                .to_owned(),
        );
    }
    doubts::raise(&mut rows, &claims, guide.roster.is_some());
    rows.retain(|row| !row.is_stranger || row.ruling.is_some() || !row.matched.is_empty());
    Ok(rows)
}

fn reason_to_ignore(hand_in: &HandIn, sender: &Student) -> Option<&'static str> {
    if hand_in.label.source == Source::Canvas && is_test_student(&sender.name) {
        return Some("it is from Canvas's test student");
    }
    hand_in
        .may_be_nobodys()
        .then_some("it is not a folder or a zip")
}

/// Adds `sender` to `strangers` unless they are there, and returns their place.
fn place_among(strangers: &mut Vec<Student>, sender: &Student) -> usize {
    let is_same = |other: &Student| other == sender || same_id(&other.lms_id, &sender.lms_id);
    strangers.iter().position(is_same).unwrap_or_else(|| {
        strangers.push(sender.clone());
        strangers.len() - 1
    })
}

/// A stranger who kept a listed student's ID would be taken for them by a gradebook.
fn drop_listed_ids(stranger: &mut Student, roster: &[Student]) {
    for id in [
        &mut stranger.lms_id,
        &mut stranger.sis_id,
        &mut stranger.email,
    ] {
        if roster
            .iter()
            .flat_map(Student::ids)
            .any(|listed| same_id(listed, id))
        {
            id.clear();
        }
    }
}

/// A gradebook would give each mark to whichever of its users has the roster's number.
fn replace_foreign_ids(rows: &mut [Row], claims: &[Claim]) {
    for row in rows.iter_mut().filter(|row| !row.is_stranger) {
        row.member.student.lms_id.clear();
        row.listing.lateness = Default::default();
    }
    for Claim {
        sender, finding, ..
    } in claims
    {
        if let [only] = finding.owners[..]
            && finding.group.is_empty()
        {
            rows[only].member.student.lms_id.clone_from(&sender.lms_id);
        }
    }
}
