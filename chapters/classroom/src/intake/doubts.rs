//! Saying whose work, or lack of it, is in doubt, and how to settle that.

use std::ptr;

use super::downloads::Source;
use super::owners::Question;
use super::remedy::{self, NOBODY};
use super::row::{Claim, Row};
use super::survey::HandIn;
use super::times;

/// Without a roster, everyone is who the download says, and nobody can be missing.
pub fn raise(rows: &mut [Row], claims: &[Claim], has_roster: bool) {
    let mut open = Vec::new();
    for claim in claims {
        let is_given = is_given_away(rows, claims, claim);
        let owner = &mut rows[claim.finding.owners[0]];
        if is_given && owner.is_stranger && (has_roster || claim.sender.lms_id.is_empty()) {
            owner.matched.retain(|&it| !ptr::eq(it, claim.hand_in));
        } else if is_given && is_only_named(claim) && owner.ruling.is_none() {
            owner.member.doubt = Some(contested(&owner.member.key, claim.hand_in));
        }
        let Some(question) = claim.finding.question.as_ref().filter(|_| has_roster) else {
            continue;
        };
        if !is_given && owner.is_stranger && owner.ruling.is_none() {
            owner.member.doubt = Some(unmatched(&owner.member.key, claim.hand_in, question));
        }
        if !is_given || question.may_be_shared {
            open.push((claim.hand_in, question));
        }
    }
    for (index, row) in rows.iter_mut().enumerate() {
        if let Some(doubt) = about_student(row, index, &open) {
            row.member.doubt = Some(doubt);
        }
    }
}

/// Whether rulings give the hand-in to as many new owners as it has senders who matched nobody.
fn is_given_away(rows: &[Row], claims: &[Claim], claim: &Claim) -> bool {
    let has = |uploads: &[&HandIn]| uploads.iter().any(|&it| ptr::eq(it, claim.hand_in));
    let is_taker = |row: &&Row| {
        row.ruling.is_some() && has(row.uploads()) && (row.is_stranger || !has(&row.matched))
    };
    let is_unmatched =
        |other: &&Claim| ptr::eq(other.hand_in, claim.hand_in) && other.finding.question.is_some();
    rows.iter().filter(is_taker).count() >= claims.iter().filter(is_unmatched).count().max(1)
}

/// Whether only a file's name says that it is this student's, with no service to vouch for it.
fn is_only_named(claim: &Claim) -> bool {
    let finding = &claim.finding;
    claim.hand_in.label.source == Source::Plain
        && finding.group.is_empty()
        && finding.owners.len() == 1
}

fn contested(key: &str, hand_in: &HandIn) -> String {
    format!(
        "{} bears their name, but an adjustment gives it to someone else. Add {} to \
         adjustments.csv if they share it, or {} if they handed in nothing.",
        hand_in.shown,
        remedy::upload(key, &hand_in.shown),
        remedy::zero(key)
    )
}

fn unmatched(key: &str, hand_in: &HandIn, question: &Question) -> String {
    let path = &hand_in.shown;
    format!(
        "{path} {}. In adjustments.csv, {} gives it to a student or a group, {} grades it in this \
         row, and {} sets it aside.",
        question.cause,
        remedy::upload("STUDENT", path),
        remedy::upload(key, path),
        remedy::upload(NOBODY, path)
    )
}

fn about_student(row: &Row, index: usize, open: &[(&HandIn, &Question)]) -> Option<String> {
    let key = &row.member.key;
    if let Some(ruling) = &row.ruling {
        return ruling.uploads.is_empty().then(|| {
            let path = &ruling.path;
            format!("their upload in adjustments.csv, {path}, is not in this download. Correct that row.")
        });
    }
    let mut theirs: Vec<_> = open
        .iter()
        .filter(|it| it.1.likely.contains(&index))
        .collect();
    if theirs.is_empty() && row.matched.is_empty() {
        theirs.extend(open.iter().filter(|it| it.1.possible.contains(&index)));
    }
    let Some((hand_in, question)) = theirs.first() else {
        let is_lost = row.matched.is_empty() && times::has_time(&row.listing);
        return is_lost.then(|| {
            format!(
                "the roster says that they handed work in at {}, but the download has none. \
                 Download it again, or add {} to adjustments.csv.",
                row.listing.handed_in,
                remedy::zero(key)
            )
        });
    };
    let path = &hand_in.shown;
    let others = match theirs.len() - 1 {
        0 => String::new(),
        count => format!(" (or one of {count} more)"),
    };
    let otherwise = row
        .matched
        .last()
        .map_or(remedy::zero(key), |it| remedy::upload(key, &it.shown));
    Some(format!(
        "{path} {}. If that upload{others} is theirs, add {} to adjustments.csv. If not, add \
         {otherwise}.",
        question.cause,
        remedy::upload(key, path)
    ))
}
