//! The tables that Canvas and Moodle import.
//!
//! To both of those an empty score means "erase the grade", so they leave out ungraded students.

use std::fs;
use std::path::Path;

use anyhow::Result;
use minitorch_coursework::workspace::disk;

use super::sheets::table;
use super::text::points;
use crate::class::folder::unless_absent;
use crate::class::outputs::{CANVAS_INDIVIDUAL, MOODLE_WORKSHEET};
use crate::class::{Card, Rubric};
use crate::intake::downloads::{self, Source};
use crate::student::{PARTICIPANT, Student};

/// Writes the tables into `root`, and returns what the instructor should know of them.
pub fn write(root: &Path, rubric: &Rubric, cards: &[Card]) -> Result<Vec<String>> {
    let write_if = |name: &str, text: Option<String>| match text {
        Some(text) => disk::write(&root.join(name), text),
        None => unless_absent(fs::remove_file(root.join(name)), &root.join(name)),
    };
    let mut warnings = Vec::new();

    let (uneven, even): (Vec<_>, Vec<_>) = cards.iter().partition(|it| would_spread(it, cards));
    disk::write(&root.join("canvas.csv"), canvas(rubric, &even)?)?;
    let has_uneven = scored(&uneven).next().is_some();
    write_if(
        CANVAS_INDIVIDUAL,
        has_uneven.then(|| canvas(rubric, &uneven)).transpose()?,
    )?;
    if has_uneven {
        warnings.push(format!(
            "Canvas gives one member's grade to their whole group, so the groups whose scores \
             differ are in {CANVAS_INDIVIDUAL}.\nBefore you import that, tick \"Assign Grades to \
             Each Student Individually\" in the assignment's settings."
        ));
    }

    let all = Vec::from_iter(cards);
    let (text, lacking) = moodle(rubric, &all)?;
    disk::write(&root.join("moodle.csv"), text)?;
    let participants: Vec<_> = cards
        .iter()
        .filter(|it| it.member.student.lms_id.starts_with(PARTICIPANT))
        .collect();
    let needs_worksheet = lacking.is_some() && !participants.is_empty();
    write_if(
        MOODLE_WORKSHEET,
        needs_worksheet
            .then(|| worksheet(&participants))
            .transpose()?,
    )?;
    warnings.extend(lacking);
    if needs_worksheet {
        warnings.push(format!(
            "Or give {MOODLE_WORKSHEET} to \"Upload grading worksheet\"."
        ));
    }
    Ok(warnings)
}

/// Whether Canvas would give the score of `card` to a teammate who has another, or none.
fn would_spread(card: &Card, cards: &[Card]) -> bool {
    let source = downloads::from_a_service(&card.member.upload, &[]).map(|label| label.source);
    let differs = |other: &Card| {
        other.member.group == card.member.group
            && other.score().map(points) != card.score().map(points)
    };
    source.is_some_and(|it| it != Source::Moodle)
        && !card.member.group.is_empty()
        && cards.iter().any(differs)
}

/// Under blind marking, Moodle tells only the participants' numbers, which this table goes by.
fn worksheet(cards: &[&Card]) -> Result<String> {
    let header = ["Identifier", "Grade", "Last modified (grade)"]
        .map(str::to_owned)
        .to_vec();
    let rows =
        scored(cards).map(|(student, score)| vec![student.lms_id.clone(), score, String::new()]);
    table([header].into_iter().chain(rows))
}

/// Canvas finds a student by the first it can of ID, SIS ID, login and name.
fn canvas(rubric: &Rubric, cards: &[&Card]) -> Result<String> {
    let row = |cells: [&str; 6]| cells.map(str::to_owned).to_vec();
    let head = [
        row([
            "Student",
            "ID",
            "SIS User ID",
            "SIS Login ID",
            "Section",
            &rubric.title,
        ]),
        row(["Points Possible", "", "", "", "", &points(rubric.points())]),
    ];
    let rows = scored(cards).map(|(student, score)| {
        let Student {
            name,
            lms_id,
            sis_id,
            login,
            section,
            ..
        } = student;
        // Any other ID is from another system.
        let id = if lms_id.bytes().all(|it| it.is_ascii_digit()) {
            lms_id
        } else {
            ""
        };
        row([name, id, sis_id, login, section, &score])
    });
    table(head.into_iter().chain(rows))
}

/// Moodle finds students by one column, and gives a row that is empty there to the student above.
/// So the table has one such column, and no row without it. Also returns a warning if any is left out.
fn moodle(rubric: &Rubric, cards: &[&Card]) -> Result<(String, Option<String>)> {
    type Field = fn(&Student) -> &str;
    let columns: [(&str, Field); 3] = [
        ("Email address", |student| &student.email),
        ("ID number", |student| &student.sis_id),
        ("Username", |student| &student.login),
    ];
    let lacking = |field: Field| scored(cards).filter(|(it, _)| field(it).is_empty()).count();
    let (title, field) = columns
        .into_iter()
        .min_by_key(|it| lacking(it.1))
        .unwrap_or(columns[0]);

    let header = vec![
        title.to_owned(),
        "Full name".to_owned(),
        rubric.title.clone(),
    ];
    let rows = scored(cards).filter(|(student, _)| !field(student).is_empty());
    let rows =
        rows.map(|(student, score)| vec![field(student).into(), student.name.clone(), score]);
    let warning = (lacking(field) > 0).then(|| {
        format!(
            "moodle.csv leaves out {} whose {} is unknown. `--roster` supplies it.",
            lacking(field),
            title
                .replace("Email", "email")
                .replace("Username", "user name")
        )
    });
    Ok((table([header].into_iter().chain(rows))?, warning))
}

fn scored<'a>(cards: &'a [&Card]) -> impl Iterator<Item = (&'a Student, String)> {
    cards
        .iter()
        .filter_map(|card| Some((&card.member.student, points(card.score()?))))
}
