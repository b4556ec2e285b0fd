//! Each student's results, with their code beside them.

use std::collections::BTreeSet;

use minitorch_coursework::course::Region;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::listing::message;
use super::{facts, listing};
use crate::class::adjustments::SCORE;
use crate::class::card::Line;
use crate::class::{Card, Kind, Register, Status};
use crate::output::text::{figure, html, points, rate};

/// The most files of helpers that are shown for one student.
const MAX_FILES: usize = 20;
/// Only this many lines of a file are compared with the starter. The rest count as the student's.
const MAX_COMPARED: usize = 3000;

pub fn render(register: &Register, cards: &[Card]) -> String {
    cards.iter().map(|card| student(register, card)).collect()
}

fn student(register: &Register, card: &Card) -> String {
    let mut body = facts::render(&register.rubric, card);
    if card.status != Status::Missing {
        body.extend(card.lines.iter().map(|line| part(card, line)));
        body += &helpers(register, card);
    }
    let total = points(register.rubric.points());
    let score = card
        .score()
        .map(|score| format!("{} of {total}", points(score)));
    let tags = [
        (card.status != Status::Graded, "", card.status.to_string()),
        (card.is_late(), "", "late".to_owned()),
        (
            card.rulings.value(SCORE).is_some(),
            "",
            "score set by you".to_owned(),
        ),
        (
            !card.integrity_flags().is_empty(),
            " bad",
            "integrity flag".to_owned(),
        ),
        (!card.noise_flags().is_empty(), "", "noisy time".to_owned()),
    ];
    let tags = tags.iter().filter(|tag| tag.0);
    let tags = tags.map(|(_, class, text)| format!(" <span class=\"tag{class}\">{text}</span>"));
    format!(
        "<details><summary><strong>{}</strong> <small>{}</small>{}</summary>\n{body}</details>\n",
        html(&card.member.student.name),
        score.as_deref().unwrap_or("no score"),
        tags.collect::<String>()
    )
}

fn part(card: &Card, line: &Line) -> String {
    let most = points(line.part.points);
    let earned = line
        .earned()
        .map(|earned| format!("{} of {most}", points(earned)));
    let class = match line.earned() {
        Some(earned) if earned < line.part.points => " bad",
        Some(_) if line.part.points > 0.0 || line.share == Some(1.0) => " good",
        _ => "",
    };
    let mut result = format!(
        "<h3>{} <span class=\"tag{class}\">{}</span></h3>",
        html(&line.part.label()),
        earned.as_deref().unwrap_or("no mark")
    );
    if let Some(timing) = line.timing() {
        let (rate, unit) = rate(timing);
        let speedup = timing.speedup();
        result += &format!(
            "<p>{} {unit}, {speedup:.2}× the reference's speed</p>",
            figure(rate)
        );
    }
    if let Some(ruling) = card.rulings.numbers.get(&line.part.label()) {
        let own = line
            .share
            .map(|share| format!(" in place of {}", points(share * line.part.points)));
        result += &format!(
            "<p>Given by you{}: {}</p>",
            own.unwrap_or_default(),
            html(&ruling.reason)
        );
    }
    if line.part.kind != Kind::ByHand {
        result += &message(&line.message);
    }

    let mut code = String::new();
    for (path, text) in card
        .examined
        .code
        .iter()
        .filter(|_| line.part.kind == Kind::Exercise)
    {
        let lines = region(path, text, &line.part.id);
        if !lines.is_empty() {
            code += &listing::render(path, text, &lines, &BTreeSet::new());
            break;
        }
    }
    format!("<div class=\"part\"><div>{result}</div>{code}</div>\n")
}

/// What the student wrote outside the exercises' markers, and in modules of their own.
fn helpers(register: &Register, card: &Card) -> String {
    let mut files = Vec::new();
    for (path, text) in &card.examined.code {
        let starter = register.given.get(path).map_or("", |given| &given.starter);
        let mut lines = added_lines(starter, text);
        for id in register.rubric.exercises() {
            lines = &lines - &region(path, text, id);
        }
        if (1..)
            .zip(text.lines())
            .any(|(at, line)| lines.contains(&at) && !line.trim().is_empty())
        {
            files.push((path, text, lines));
        }
    }
    if files.is_empty() {
        return String::new();
    }
    let mut code = String::new();
    for (path, text, lines) in files.iter().take(MAX_FILES) {
        code += &listing::render(path, text, lines, &BTreeSet::new());
    }
    if files.len() > MAX_FILES {
        code += &format!(
            "<p>{} more files are not shown.</p>",
            files.len() - MAX_FILES
        );
    }
    format!("<div class=\"part\"><h3>Helpers and modules</h3><div>{code}</div></div>\n")
}

/// The numbers of the lines between the markers of exercise `id`.
fn region(path: &str, text: &str, id: &str) -> BTreeSet<usize> {
    let region = text
        .contains(id)
        .then(|| Region::find(text, path, id).ok())
        .flatten();
    region
        .into_iter()
        .flat_map(|it| it.line..it.line + it.code().lines().count())
        .collect()
}

fn added_lines(starter: &str, text: &str) -> BTreeSet<usize> {
    let [old, new] = [starter, text].map(|it| it.lines().map(str::trim).collect::<Vec<_>>());
    let compared = new.len().min(MAX_COMPARED);
    let changes = capture_diff_slices(Algorithm::Myers, &old, &new[..compared]);
    let changes = changes
        .iter()
        .filter(|change| change.tag() != DiffTag::Equal);
    let indices = changes
        .flat_map(|change| change.new_range())
        .chain(compared..new.len());
    indices.map(|index| index + 1).collect()
}
