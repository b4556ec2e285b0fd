//! Applying the instructor's `upload` rulings.

use anyhow::{Context, Result};

use super::downloads::Label;
use super::remedy::NOBODY;
use super::row::{Row, Ruling};
use super::survey::HandIn;
use crate::class::Member;
use crate::roster::named;

/// Takes out of `hand_ins` what is ruled to be nobody's, and returns a note for each.
pub fn set_aside(hand_ins: &mut Vec<HandIn>, rulings: &[(String, String)]) -> Vec<String> {
    let mut notes = Vec::new();
    for (_, path) in rulings.iter().filter(|(name, _)| is_nobody(name)) {
        for hand_in in hand_ins.extract_if(.., |hand_in| is_at(hand_in, path)) {
            notes.push(format!(
                "set {} aside, as the adjustments say",
                hand_in.shown
            ));
        }
    }
    notes
}

/// Gives each student who has a ruling that upload and no other. A later ruling replaces an earlier.
pub fn apply<'a>(
    rows: &mut [Row<'a>],
    hand_ins: &'a [HandIn],
    rulings: &[(String, String)],
) -> Result<()> {
    let with_group = |row: &Row| Member {
        group: row.listing.group.clone(),
        ..row.member.clone()
    };
    let members: Vec<_> = rows.iter().map(with_group).collect();
    let listed = rows.iter().filter(|row| !row.is_stranger).count();
    for (name, path) in rulings.iter().filter(|(name, _)| !is_nobody(name)) {
        let (uploads, commit) = find(hand_ins, path);
        // Work that matched nobody may bear the very name of the student whom the ruling means.
        let chosen = named(&members[..listed], name).or_else(|_| named(&members, name));
        if chosen.is_err() && uploads.is_empty() {
            // It is about another download, such as the whole class's beside one late arrival's.
            continue;
        }
        let chosen =
            chosen.with_context(|| format!("the adjustment that gives {path} to {name}"))?;
        for row in rows
            .iter_mut()
            .filter(|row| chosen.iter().any(|it| it.key == row.member.key))
        {
            row.ruling = Some(Ruling {
                uploads: uploads.clone(),
                commit: commit.map(str::to_owned),
                path: path.clone(),
            });
        }
    }
    Ok(())
}

fn is_nobody(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case(NOBODY)
}

/// Reads `PATH` or `PATH@COMMIT`.
fn find<'a, 'b>(hand_ins: &'a [HandIn], text: &'b str) -> (Vec<&'a HandIn>, Option<&'b str>) {
    let at = |path| {
        hand_ins
            .iter()
            .filter(|it| is_at(it, path))
            .collect::<Vec<_>>()
    };
    let whole = at(text);
    match text.rsplit_once('@') {
        Some((path, commit)) if whole.is_empty() => (at(path), Some(commit)),
        _ => (whole, None),
    }
}

/// Whether a ruling says that the upload `shown` is nobody's.
pub fn is_set_aside(shown: &str, rulings: &[(String, String)]) -> bool {
    let hand_in = HandIn {
        label: Label::default(),
        path: shown.into(),
        shown: shown.to_owned(),
    };
    rulings
        .iter()
        .any(|(name, path)| is_nobody(name) && is_at(&hand_in, path))
}

fn is_at(hand_in: &HandIn, path: &str) -> bool {
    let path = path.replace('\\', "/");
    let path = path.trim_start_matches("./").trim_end_matches('/');
    let is_inside = hand_in
        .shown
        .strip_prefix(path)
        .is_some_and(|rest| rest.starts_with('/'));
    // The instructor may also write the folders around the download.
    let is_longer = path.ends_with(&format!("/{}", hand_in.shown)) && hand_in.path.ends_with(path);
    hand_in.shown == path || is_inside || is_longer
}
