//! The report: one HTML file that loads nothing. Its charts are SVG, and its script only sorts.

mod alike;
mod chart;
mod distributions;
mod facts;
mod leaderboard;
mod listing;
mod remarks;
mod roofline;
mod work;

use std::collections::BTreeSet;

use minitorch_process::sandbox::Protection;

use super::text::{html, points};
use crate::class::{Card, Register, Status};

const SWITCH: &str = "<label><input type=\"checkbox\" id=\"names\" checked> Show names</label>";

pub fn render(register: &Register, cards: &[Card]) -> String {
    let Register {
        rubric, anonymous, ..
    } = register;
    let public = |title, body: String| section("public", title, &body);
    // An anonymous report lacks these, and any other hides them together with the names.
    let private = |title, body: &dyn Fn() -> String| {
        if *anonymous {
            String::new()
        } else {
            section("private", title, &body())
        }
    };
    let sections = [
        private("Waiting for you", &|| remarks::waiting(cards)),
        public(
            "Leaderboard",
            leaderboard::render(rubric, cards, *anonymous),
        ),
        public("Distributions", distributions::render(rubric, cards)),
        public("Roofline", roofline::render(rubric, cards)),
        private("Integrity flags", &|| remarks::integrity(cards)),
        private("Alike pairs", &|| alike::render(register, cards)),
        private("Noisy times", &|| remarks::noise(cards)),
        private("Notes", &|| remarks::others(register, cards)),
        private("Each student's work", &|| work::render(register, cards)),
        public("How it was graded", method(cards)),
    ];
    format!(
        include_str!("page.html"),
        title = html(&rubric.title),
        style = include_str!("style.css"),
        script = include_str!("sort.js"),
        switch = if *anonymous { "" } else { SWITCH },
        warning = warning(cards),
        summary = summary(register, cards),
        sections = sections.concat(),
    )
}

fn section(class: &str, title: &str, body: &str) -> String {
    if body.is_empty() {
        return String::new();
    }
    format!("<section class=\"{class}\"><h2>{title}</h2>\n{body}</section>\n")
}

/// Says so if any student's code ran with no sandbox.
fn warning(cards: &[Card]) -> String {
    let is_unconfined = |card: &&Card| {
        let checked = &card.examined.checked;
        let was_built = checked.errors.len() + checked.tests.len() > 0;
        let mut trials = card.examined.trials.values();
        (was_built && checked.protection == Protection::Limits)
            || trials.any(|trial| trial.protection == Some(Protection::Limits))
    };
    match cards.iter().filter(is_unconfined).count() {
        0 => String::new(),
        count => format!(
            "<p class=\"warning\" role=\"alert\"><strong>Graded without a sandbox.</strong> The code \
             of {count} of these students could reach the network and the grader's files, such as \
             private tests and other students' work and marks.</p>\n"
        ),
    }
}

fn summary(register: &Register, cards: &[Card]) -> String {
    let tile =
        |figure: String, label: &str| format!("<div><dt>{label}</dt><dd>{figure}</dd></div>");
    let mut tiles = tile(cards.len().to_string(), "students");
    let graded = cards.iter().filter(|card| card.status == Status::Graded);
    if let Some(median) = chart::median(graded.filter_map(Card::score).collect()) {
        let label = format!("median graded, of {}", points(register.rubric.points()));
        tiles += &tile(points(median), &label);
    }
    let statuses = Status::ALL.map(|status| {
        let count = cards.iter().filter(|card| card.status == status).count();
        (count, status.to_string().replace('-', " "))
    });
    let late = (
        cards.iter().filter(|card| card.is_late()).count(),
        "late".to_owned(),
    );
    let counts = statuses
        .into_iter()
        .chain([late])
        .filter(|(count, _)| *count > 0);
    tiles.extend(counts.map(|(count, label)| tile(count.to_string(), &label)));
    tiles
}

/// Every protection, machine and backend that any student met.
fn method(cards: &[Card]) -> String {
    let examined = || cards.iter().map(|card| &card.examined);
    let built = || {
        examined()
            .map(|it| &it.checked)
            .filter(|it| it.errors.len() + it.tests.len() > 0)
    };
    let trials = || examined().flat_map(|examined| examined.trials.values());
    let rows: [(&str, BTreeSet<String>); 4] = [
        (
            "Protection while building and testing",
            built().map(|it| it.protection.to_string()).collect(),
        ),
        (
            "Protection while timing",
            trials()
                .filter_map(|it| Some(it.protection?.to_string()))
                .collect(),
        ),
        (
            "Timed on",
            trials()
                .filter_map(|it| Some(it.hardware.as_ref()?.name.clone()))
                .collect(),
        ),
        (
            "CUDA tests ran on",
            built().filter_map(|it| it.backend.clone()).collect(),
        ),
    ];
    let rows = rows
        .iter()
        .filter(|(_, values)| !values.is_empty())
        .map(|(name, values)| {
            let values: String = values
                .iter()
                .map(|it| format!("<dd>{}</dd>", html(it)))
                .collect();
            format!("<dt>{name}</dt>{values}\n")
        });
    let rows: String = rows.collect();
    if rows.is_empty() {
        rows
    } else {
        format!("<dl class=\"facts\">\n{rows}</dl>")
    }
}
