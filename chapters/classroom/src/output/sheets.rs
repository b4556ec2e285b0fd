//! The tables of scores and of their history, for the instructor to read.

use anyhow::Result;
use chrono::DateTime;

use super::text::{cell, gist, points};
use crate::class::{Card, Lateness, Part, Rubric, Status, history};

pub fn grades(rubric: &Rubric, cards: &[Card]) -> Result<String> {
    let mut header = ["student", "status", "score"].map(str::to_owned).to_vec();
    header.extend(rubric.parts.iter().map(Part::label));
    header.extend(
        [
            "late",
            "penalty",
            "flags",
            "noise",
            "adjustments",
            "group",
            "notes",
            "key",
        ]
        .map(str::to_owned),
    );

    let rows = cards.iter().map(|card| {
        let (member, number) = (card.member, |it: Option<f64>| {
            it.map(points).unwrap_or_default()
        });
        let mut row = vec![
            member.student.name.clone(),
            card.status.to_string(),
            number(card.score()),
        ];
        row.extend(card.lines.iter().map(|line| number(line.earned())));
        let reason = (card.status != Status::Graded).then(|| gist(&card.reason));
        let notes: Vec<_> = reason.into_iter().chain(card.notes()).collect();
        let late = if card.is_late() { "late" } else { "" };
        row.extend([
            late.to_owned(),
            match card.lateness {
                Lateness::Late { percent, .. } => format!("{}%", points(percent)),
                Lateness::OnTime | Lateness::Unknown => String::new(),
            },
            card.integrity_flags().join(" | "),
            card.noise_flags().join(" | "),
            card.rulings.describe().join(" | "),
            member.group.clone(),
            notes.join(" | "),
            member.key.clone(),
        ]);
        row
    });
    table([header].into_iter().chain(rows))
}

pub fn history(entries: &[history::Entry]) -> Result<String> {
    let header = ["time", "student", "status", "score", "why", "key"]
        .map(str::to_owned)
        .to_vec();
    let rows = entries.iter().map(
        |history::Entry {
             at,
             key,
             name,
             status,
             score,
             why,
             ..
         }| {
            let time = DateTime::from_timestamp(*at, 0)
                .unwrap_or_default()
                .to_string();
            let score = score.map(points).unwrap_or_default();
            vec![
                time,
                name.clone(),
                status.clone(),
                score,
                why.clone(),
                key.clone(),
            ]
        },
    );
    table([header].into_iter().chain(rows))
}

pub fn table(rows: impl Iterator<Item = Vec<String>>) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(|text| cell(text)))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
