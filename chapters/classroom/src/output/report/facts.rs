//! What concerns the whole of one student's work: why it has its score, and what it had before.

use chrono::DateTime;

use super::listing::message;
use crate::class::adjustments::SCORE;
use crate::class::{Card, Lateness, Rubric, history};
use crate::output::text::{html, points};

pub fn render(rubric: &Rubric, card: &Card) -> String {
    let past = card.history.iter().map(|entry| past_mark(rubric, entry));
    let facts = [
        ("Group", vec![card.member.group.clone()]),
        ("Upload", vec![card.member.upload.clone()]),
        ("Lateness", Vec::from_iter(lateness(card))),
        ("Your adjustments", card.rulings.describe()),
        ("Did not compile", card.uncompiled().to_vec()),
        ("Integrity flags", card.integrity_flags()),
        ("Noisy times", card.noise_flags()),
        ("Notes", card.notes()),
        ("History", past.collect()),
    ];
    let mut rows = String::new();
    for (name, values) in facts {
        let values = values.iter().filter(|value| !value.is_empty());
        let values: String = values
            .map(|value| format!("<dd>{}</dd>", html(value)))
            .collect();
        if !values.is_empty() {
            rows += &format!("<dt>{name}</dt>{values}\n");
        }
    }
    let list = if rows.is_empty() {
        rows
    } else {
        format!("<dl class=\"facts\">\n{rows}</dl>\n")
    };
    reason(card) + &list
}

/// Returns why the work is not simply graded, and what to do about it.
pub fn reason(card: &Card) -> String {
    message(&format!("{}\n{}", card.reason.trim_end(), card.remedy))
}

/// Returns how late the work is and what that costs, unless it is on time.
pub fn lateness(card: &Card) -> Option<String> {
    let Lateness::Late { days, percent } = card.lateness else {
        return card.is_late().then(|| "marked as late".to_owned());
    };
    let late = if days == 1 {
        "1 day late".to_owned()
    } else {
        format!("{days} days late")
    };
    if percent == 0.0 || !card.status.has_score() || card.rulings.value(SCORE).is_some() {
        return Some(late);
    }
    let (percent, earned) = (points(percent), points(card.earned()));
    Some(format!(
        "{late}, which takes {percent}% off the {earned} points earned"
    ))
}

fn past_mark(rubric: &Rubric, entry: &history::Entry) -> String {
    let time = match rubric.deadline {
        Some(deadline) => deadline.show(entry.at),
        None => DateTime::from_timestamp(entry.at, 0)
            .unwrap_or_default()
            .to_string(),
    };
    let score = entry
        .score
        .map(|score| format!(", {}", points(score)))
        .unwrap_or_default();
    format!("{time}: {}{score} ({})", entry.status, entry.why)
}
