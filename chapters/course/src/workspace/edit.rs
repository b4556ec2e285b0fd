//! One file's part in a change, and how to take it back from a file that has moved on since.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use similar::TextMerge;

use super::{LOCK_FILE, disk};
use crate::course::{Marker, Region};

/// What is at a path.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Contents {
    Absent,
    Text(String),
    Binary(Vec<u8>),
}

#[derive(Deserialize, Serialize)]
pub struct Edit {
    /// The regions that it replaces. With none, it may change any line.
    pub exercises: Vec<String>,
    pub before: Contents,
    pub after: Contents,
}

/// Small numbers, such as the digits' pixels, are valid UTF-8 too, and must never be merged as lines.
pub fn is_data(text: &str) -> bool {
    text.contains('\0')
}

/// The exercises marked in `text`.
pub fn marked(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| match Marker::parse(line)? {
        Marker::Start(id) => Some(id),
        Marker::End => None,
    })
}

impl Contents {
    pub fn of(bytes: impl Into<Vec<u8>>) -> Self {
        match String::from_utf8(bytes.into()) {
            Ok(text) if !is_data(&text) => Self::Text(text),
            Ok(data) => Self::Binary(data.into_bytes()),
            Err(error) => Self::Binary(error.into_bytes()),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Ok(disk::read_bytes(path)?.map_or(Self::Absent, Self::of))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        match self {
            Self::Absent => disk::remove(path),
            Self::Text(text) => disk::write(path, text),
            Self::Binary(bytes) => disk::write(path, bytes),
        }
    }
}

impl Edit {
    /// Returns `now` without this edit, and whether that overwrites something written since.
    pub fn revert(&self, file: &str, now: &Contents) -> (Contents, bool) {
        // Cargo rewrites the lock file, and can do so again.
        if [&self.after, &self.before, &Contents::Absent].contains(&now) || file == LOCK_FILE {
            return (self.before.clone(), false);
        }
        let in_part = match [&self.before, &self.after, now] {
            [
                Contents::Text(before),
                Contents::Text(after),
                Contents::Text(now),
            ] => match self.exercises.is_empty() {
                true => revert_lines(before, after, now),
                false => self.revert_regions(file, before, after, now),
            },
            _ => None,
        };
        in_part.map_or((self.before.clone(), true), |(text, lost)| {
            (Contents::Text(text), lost)
        })
    }

    /// Gives up if a marker is broken.
    fn revert_regions(
        &self,
        file: &str,
        before: &str,
        after: &str,
        now: &str,
    ) -> Option<(String, bool)> {
        self.exercises
            .iter()
            .try_fold((now.to_owned(), false), |(text, lost), id| {
                let before = Region::find(before, file, id).ok()?.code();
                let after = Region::find(after, file, id).ok()?.code();
                if before == after {
                    return Some((text, lost));
                }
                let region = Region::find(&text, file, id).ok()?;
                let edited = region.code() != before && region.code() != after;
                Some((region.replace(&before), lost || edited))
            })
    }
}

/// Gives up if the later edits touch the same lines.
fn revert_lines(before: &str, after: &str, now: &str) -> Option<(String, bool)> {
    let merge = TextMerge::from_lines(after, now, before);
    (!merge.is_conflicted()).then(|| (merge.to_string(), false))
}
