//! Likeness to the reference.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use minitorch_coursework::course::{Exercise, Kind, Region, essence};

use super::outline::{Entry, Source};
use crate::class::{Card, Register};
use crate::tokens::{Language, tokens};

/// A solution whose statements have fewer tokens has few ways to be written, so likeness says nothing.
const MIN_TOKENS: usize = 32;
/// Honest students may well arrive at a solution of up to this many tokens.
const SHORT: usize = 100;
/// How much of a solution's statements, and of the links between them, a copy has.
const MIN_SHARE: f64 = 0.8;

/// Returns the ids of the `assigned` exercises whose reference solution is somewhere in `code`.
pub fn like_reference(code: &BTreeMap<String, String>, assigned: &[&Exercise]) -> Vec<String> {
    let source = Source::new(
        code.iter()
            .map(|(path, text)| (path.as_str(), text.as_str())),
    );
    let mut ids = Vec::new();
    // A hunt's regression test is rightly much like its report, and so like the reference.
    for exercise in assigned.iter().filter(|it| it.kind != Kind::Hunt) {
        // Otherwise a neighbouring exercise with a like solution would count for this one.
        let region = code
            .get(&exercise.file)
            .and_then(|text| exercise.region(text).ok());
        let is_untouched =
            region.is_some_and(|it| essence(&it.code()) == essence(&exercise.starter));
        if !is_untouched && holds_solution(&source, exercise) {
            ids.push(exercise.id.clone());
        }
    }
    ids
}

fn holds_solution(source: &Source, exercise: &Exercise) -> bool {
    let solution = Source::new([(exercise.file.as_str(), exercise.solution.as_str())]);
    let starter = Source::new([(exercise.file.as_str(), exercise.starter.as_str())]);
    let helpers = solution.declared();
    let handed_out: HashSet<_> = starter
        .outline(&helpers)
        .iter()
        .map(|it| it.shape)
        .collect();
    let mut wanted = solution.outline(&helpers);
    wanted.retain(|entry| !handed_out.contains(&entry.shape));

    let of_the_course = &solution.words() - &helpers;
    let written = source.outline(&(&source.declared() - &of_the_course));
    covers(&written, &wanted)
}

fn covers(written: &[Entry], wanted: &[Entry]) -> bool {
    let shapes: HashSet<_> = written.iter().map(|entry| entry.shape).collect();
    let length: usize = wanted.iter().map(|entry| entry.length).sum();
    let found: Vec<_> = wanted
        .iter()
        .filter(|entry| shapes.contains(&entry.shape))
        .collect();
    let found_length: usize = found.iter().map(|entry| entry.length).sum();

    // A variable that has become a helper's parameter has no link, and may stand for any.
    let uses = written.iter().flat_map(|entry| &entry.uses);
    let uses: HashSet<_> = uses.map(|it| it.link.unwrap_or(it.place)).collect();
    let links = found.iter().flat_map(|entry| &entry.uses);
    let links: Vec<_> = links.filter_map(|it| Some([it.link?, it.place])).collect();
    let kept = links
        .iter()
        .filter(|either| either.iter().any(|it| uses.contains(it)))
        .count();

    length >= MIN_TOKENS
        && found_length as f64 >= MIN_SHARE * length as f64
        && kept as f64 >= MIN_SHARE * links.len() as f64
}

/// Returns the exercises whose reference is simply the natural way to write them: it is short, and
/// many students arrived at it who are not like the reference in most of their work.
pub fn natural_forms(register: &Register, cards: &[Card]) -> BTreeSet<String> {
    const MIN_STUDENTS: usize = 4;
    let handed_in = cards
        .iter()
        .filter(|card| !card.examined.code.is_empty())
        .count();
    let half = register.rubric.exercises().count() / 2;
    let mut counts = BTreeMap::<&str, usize>::new();
    for card in cards
        .iter()
        .filter(|card| card.examined.like_reference.len() <= half)
    {
        for id in &card.examined.like_reference {
            *counts.entry(id).or_default() += 1;
        }
    }
    counts.retain(|id, count| *count >= MIN_STUDENTS.max(handed_in / 10) && is_short(register, id));
    counts.into_keys().map(str::to_owned).collect()
}

fn is_short(register: &Register, id: &str) -> bool {
    register.given.iter().any(|(path, given)| {
        let region = Region::find(&given.reference, path, id);
        region.is_ok_and(|it| tokens(&it.code(), Language::of(path)).len() <= SHORT)
    })
}
