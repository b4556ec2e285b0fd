//! Lining up the statements that two pieces of work share.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::outline::Entry;
use super::shape::Print;

/// Matching statements that are at most this many lines apart are in one passage.
const MAX_GAP: usize = 6;
/// The most statements of one shape that are tried as a match.
const MAX_CANDIDATES: usize = 50;

/// Lines that match, in the first work and in the second.
pub type Passage = [Excerpt; 2];

#[derive(Debug)]
pub struct Excerpt {
    pub path: String,
    /// From 1, and never empty.
    pub lines: BTreeSet<usize>,
}

impl Excerpt {
    fn is_near(&self, entry: &Entry) -> bool {
        let around = entry.lines.start().saturating_sub(MAX_GAP)..=entry.lines.end() + MAX_GAP;
        self.path == entry.path && self.lines.range(around).next().is_some()
    }
}

/// Returns the passages of two outlines, in the order of the first.
pub fn passages(
    first: &[Entry],
    second: &[Entry],
    is_shared: impl Fn(Print) -> bool,
) -> Vec<Passage> {
    let mut by_shape: HashMap<Print, Vec<&Entry>> = HashMap::new();
    for entry in second {
        by_shape.entry(entry.shape).or_default().push(entry);
    }
    // Each passage, and whether it holds anything that counts.
    let mut passages: Vec<(Passage, bool)> = Vec::new();
    for entry in first {
        let Some(candidates) = by_shape.get_mut(&entry.shape) else {
            continue;
        };
        let open = passages
            .last()
            .map(|it| &it.0)
            .filter(|it| it[0].is_near(entry));
        let fit = |other: &Entry| {
            let links = entry
                .uses
                .iter()
                .zip(&other.uses)
                .filter(|(a, b)| a.link == b.link);
            let goes_on = open.is_some_and(|it| it[1].is_near(other));
            (links.count(), other.path == entry.path, goes_on)
        };
        let tried = 0..candidates.len().min(MAX_CANDIDATES);
        let Some(best) = tried.min_by_key(|&at| Reverse(fit(candidates[at]))) else {
            continue;
        };
        let other = candidates.remove(best);

        if !open.is_some_and(|it| it[1].is_near(other)) {
            let begin = |it: &Entry| Excerpt {
                path: it.path.to_owned(),
                lines: BTreeSet::new(),
            };
            passages.push(([begin(entry), begin(other)], false));
        }
        let (passage, counts) = passages.last_mut().expect("one is open");
        passage[0].lines.extend(entry.lines.clone());
        passage[1].lines.extend(other.lines.clone());
        *counts |=
            is_shared(entry.shape) || entry.uses.iter().filter_map(|it| it.link).any(&is_shared);
    }
    passages
        .into_iter()
        .filter(|it| it.1)
        .map(|it| it.0)
        .collect()
}
