//! Likeness between students.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::outline::{Entry, Source};
use super::passages::{Passage, passages};
use super::shape::Print;
use crate::class::{Card, Register};

/// What a link weighs beside a statement, which weighs its length in tokens.
const LINK_WEIGHT: f64 = 3.0;
/// A pair that shares less than this weight is not listed.
const MIN_WEIGHT: f64 = 40.0;
/// A pair is flagged if it shares this much of one student's code,
const FLAGGED_SHARE: f64 = 0.8;
/// or at least this weight,
const FLAGGED_WEIGHT: f64 = 100.0;
/// and this many times what the median student shares with their nearest classmate.
const FLAGGED_FACTOR: f64 = 3.0;
/// How many pairs have their passages worked out. Later ones are listed only if they are flagged.
const DETAILED: usize = 20;

/// Two pieces of work that are alike.
#[derive(Debug)]
pub struct Pair {
    /// The authors of each, as indices of cards. A group has several.
    pub sides: [Vec<usize>; 2],
    /// The tokens that they share, each counted by how rare it is in the class.
    pub weight: f64,
    /// That weight, as a share of the smaller work's. Padding one of the two does not lower it.
    pub share: f64,
    /// Whether they stand out from the class.
    pub is_flagged: bool,
    /// Where they are alike. It is empty for the pairs far down the list.
    pub passages: Vec<Passage>,
}

/// What one student or one group handed in.
struct Work<'a> {
    authors: Vec<usize>,
    outline: Vec<Entry<'a>>,
    /// The weight of each print that is not the course's.
    prints: BTreeMap<Print, f64>,
}

/// Returns the pairs whose code is most alike, the flagged ones and the most alike first.
///
/// What is in the starter or the reference counts for nothing. Copies of the reference have their
/// own flag, and would otherwise all be pairs.
pub fn pairs(register: &Register, cards: &[Card]) -> Vec<Pair> {
    let works = works(register, cards);
    let mut holders: HashMap<Print, Vec<usize>> = HashMap::new();
    for (index, work) in works.iter().enumerate() {
        for &print in work.prints.keys() {
            holders.entry(print).or_default().push(index);
        }
    }

    let mut totals = Vec::new();
    let mut nearest = vec![0.0_f64; works.len()];
    let mut found = Vec::new();
    for (second, work) in works.iter().enumerate() {
        let mut total = 0.0;
        let mut shared = vec![0.0; second];
        for (print, weight) in &work.prints {
            let holders = &holders[print];
            let weight = weight * rarity(holders.len(), works.len());
            total += weight;
            for &first in holders.iter().take_while(|&&first| first < second) {
                shared[first] += weight;
            }
        }
        totals.push(total);
        for (first, weight) in shared.into_iter().enumerate() {
            let [a, b] = [first, second].map(|it| &cards[works[it].authors[0]].member.group);
            if !a.is_empty() && a == b {
                continue;
            }
            nearest[first] = nearest[first].max(weight);
            nearest[second] = nearest[second].max(weight);
            if weight >= MIN_WEIGHT {
                found.push((
                    [first, second],
                    weight,
                    (weight / total.min(totals[first])).min(1.0),
                ));
            }
        }
    }

    nearest.sort_by(f64::total_cmp);
    let usual = nearest.get(nearest.len() / 2).copied().unwrap_or_default();
    let unusual = FLAGGED_WEIGHT.max(FLAGGED_FACTOR * usual);
    let is_flagged = |weight: f64, share: f64| share >= FLAGGED_SHARE || weight >= unusual;
    let order = |&(_, weight, share): &(_, f64, f64)| (is_flagged(weight, share), weight * share);
    found.sort_by(|a, b| {
        order(b)
            .partial_cmp(&order(a))
            .expect("weights are numbers")
    });

    let mut pairs = Vec::new();
    for (rank, (indices, weight, share)) in found.into_iter().enumerate() {
        let [a, b] = indices.map(|index| &works[index]);
        let is_flagged = is_flagged(weight, share);
        let is_shared = |print| a.prints.contains_key(&print) && b.prints.contains_key(&print);
        let passages = match rank {
            ..DETAILED => passages(&a.outline, &b.outline, is_shared),
            _ if is_flagged => Vec::new(),
            _ => break,
        };
        let sides = [a.authors.clone(), b.authors.clone()];
        pairs.push(Pair {
            sides,
            weight,
            share,
            is_flagged,
            passages,
        });
    }
    pairs
}

/// From 1 for what at most two of `count` works hold, down to nearly 0 for what all of them hold.
/// In a class of 120, a ring of 5 keeps 0.6, and a form that 30 students chose keeps 0.1.
fn rarity(holders: usize, count: usize) -> f64 {
    let surprise = |holders: usize| ((count + 1).max(3) as f64 / holders as f64).ln();
    (surprise(holders.max(2)) / surprise(2)).powi(2)
}

fn works<'a>(register: &Register, cards: &'a [Card]) -> Vec<Work<'a>> {
    let given = || register.given.iter();
    let starter = Source::new(given().map(|(path, it)| (path.as_str(), it.starter.as_str())));
    let reference = Source::new(given().map(|(path, it)| (path.as_str(), it.reference.as_str())));
    let handed_out = starter.declared();
    let outlines = [starter, reference].map(|it| it.outline(&(&it.declared() - &handed_out)));
    let of_the_course: HashSet<_> = outlines
        .iter()
        .flatten()
        .flat_map(prints)
        .map(|it| it.0)
        .collect();

    let mut works: Vec<Work> = Vec::new();
    for (index, card) in cards
        .iter()
        .enumerate()
        .filter(|it| !it.1.examined.code.is_empty())
    {
        let group = &card.member.group;
        let is_shared = |work: &&mut Work| {
            let other = &cards[work.authors[0]];
            !group.is_empty()
                && other.member.group == *group
                && other.examined.code == card.examined.code
        };
        if let Some(work) = works.iter_mut().find(is_shared) {
            work.authors.push(index);
            continue;
        }
        let files = card
            .examined
            .code
            .iter()
            .map(|(path, text)| (path.as_str(), text.as_str()));
        let source = Source::new(files);
        let mut outline = source.outline(&(&source.declared() - &handed_out));
        let kept = handed_out_lines(register, &card.examined.code);
        let is_kept = |entry: &Entry| {
            entry
                .lines
                .clone()
                .all(|it| kept.contains(&(entry.path, it)))
        };
        outline.retain(|entry| !entry.is_dead && !is_kept(entry));
        let prints = outline
            .iter()
            .flat_map(prints)
            .filter(|it| !of_the_course.contains(&it.0));
        works.push(Work {
            authors: vec![index],
            prints: prints.collect(),
            outline,
        });
    }
    works
}

/// The path and the number of each line of `code` that the starter's file has too.
fn handed_out_lines<'a>(
    register: &Register,
    code: &'a BTreeMap<String, String>,
) -> HashSet<(&'a str, usize)> {
    let mut lines = HashSet::new();
    for (path, text) in code {
        let Some(given) = register.given.get(path) else {
            continue;
        };
        let starter: HashSet<_> = given.starter.lines().map(str::trim).collect();
        let kept = (1..)
            .zip(text.lines())
            .filter(|(_, line)| starter.contains(line.trim()));
        lines.extend(kept.map(|(number, _)| (path.as_str(), number)));
    }
    lines
}

/// The prints of a statement, with their weights.
fn prints(entry: &Entry) -> impl Iterator<Item = (Print, f64)> {
    let links = entry
        .uses
        .iter()
        .filter_map(|it| Some((it.link?, LINK_WEIGHT)));
    links.chain([(entry.shape, entry.length as f64)])
}
