//! Lists of the students whom the instructor should look at.

use super::facts;
use crate::class::{Card, Register, Status};
use crate::output::text::{gist, html};

/// The students who have no score, with the reasons.
pub fn waiting(cards: &[Card]) -> String {
    // An interrupted run gives most of the class one reason.
    let mut alike: Vec<(&Card, Vec<&str>)> = Vec::new();
    for card in cards.iter().filter(|card| card.score().is_none()) {
        let name = card.member.student.name.as_str();
        let is_same = |other: &Card| {
            other.status == card.status
                && other.reason == card.reason
                && other.remedy == card.remedy
        };
        match alike.iter_mut().find(|it| is_same(it.0)) {
            Some((_, names)) => names.push(name),
            None => alike.push((card, vec![name])),
        }
    }
    alike.sort_by_key(|it| it.0.status != Status::Held);
    let items = alike.iter().map(|(card, names)| {
        let (names, status, reason) = (html(&names.join(" · ")), card.status, facts::reason(card));
        format!("<li><strong>{names}</strong> <span class=\"tag\">{status}</span>{reason}</li>\n")
    });
    introduced(
        "These students have no score yet, and are not in the files to import. Their code is under \
         \"Each student's work\".",
        items.collect(),
    )
}

pub fn integrity(cards: &[Card]) -> String {
    introduced(
        "Signs that the work may not be the student's own, or that it got around the tests or the \
         timer. Likeness takes no points. A short reference solution that many students arrived at \
         is not flagged by itself.",
        by_student(cards, |card| card.integrity_flags()),
    )
}

pub fn noise(cards: &[Card]) -> String {
    let remarks = |card: &Card| {
        let loss = card
            .may_have_lost_to_noise()
            .then(|| "this may have cost points".to_owned());
        card.noise_flags().into_iter().chain(loss).collect()
    };
    introduced(
        "The machine may have been busy during these timings, which says nothing about the \
         student. Grade those who lost points again on an idle machine.",
        by_student(cards, remarks),
    )
}

pub fn others(register: &Register, cards: &[Card]) -> String {
    let scored_nothing = |card: &Card| {
        let is_listed = card.status != Status::Graded && card.score().is_some();
        Vec::from_iter(is_listed.then(|| format!("{}: {}", card.status, gist(&card.reason))))
    };
    let noted = |card: &Card| {
        facts::lateness(card)
            .into_iter()
            .chain(card.notes())
            .collect()
    };
    let left_out = register
        .notes
        .iter()
        .map(|note| format!("<li>{}</li>\n", html(note)));
    [
        folded("Not on the leaderboard", by_student(cards, scored_nothing)),
        folded(
            "Late, resubmitted and other notes",
            by_student(cards, noted),
        ),
        folded(
            "Your adjustments",
            by_student(cards, |card| card.rulings.describe()),
        ),
        folded("Files left out", left_out.collect()),
    ]
    .concat()
}

fn by_student(cards: &[Card], remarks: fn(&Card) -> Vec<String>) -> Vec<String> {
    let mut items = Vec::new();
    for card in cards {
        let remarks = html(&remarks(card).join(" · "));
        if !remarks.is_empty() {
            let name = html(&card.member.student.name);
            items.push(format!("<li><strong>{name}</strong> {remarks}</li>\n"));
        }
    }
    items
}

fn introduced(lead: &str, items: Vec<String>) -> String {
    if items.is_empty() {
        return String::new();
    }
    format!(
        "<p class=\"lead\">{lead}</p>\n<ul class=\"people\" tabindex=\"0\">\n{}</ul>\n",
        items.concat()
    )
}

fn folded(title: &str, items: Vec<String>) -> String {
    if items.is_empty() {
        return String::new();
    }
    let count = items.len();
    format!(
        "<details><summary>{title} ({count})</summary><ul>\n{}</ul></details>\n",
        items.concat()
    )
}
