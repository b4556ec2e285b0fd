//! Making up a class, to try an assignment on.

mod effort;

use std::path::Path;

use anyhow::Result;
use effort::Effort;
use minitorch_coursework::course::Course;
use minitorch_coursework::submission::{Files, stamp};
use minitorch_coursework::workspace::handout;

use crate::assignment::Assignment;
use crate::class::{Kind, adjustments};
use crate::handout as starter;
use crate::new_files::{require_empty, write_new};

const GIVEN_NAMES: [&str; 13] = [
    "Amara", "Björn", "Chen", "Dalia", "Émile", "Farid", "Grace", "Hana", "Iván", "Jun", "Kofi",
    "Lucía", "Mina",
];
const FAMILY_NAMES: [&str; 17] = [
    "Okafor",
    "Lindqvist",
    "Wei",
    "Haddad",
    "Moreau",
    "Rahimi",
    "O'Brien",
    "Novák",
    "Peña",
    "Sato",
    "Mensah",
    "Rossi",
    "Iyer",
    "Kowalski",
    "Nguyen",
    "Schäfer",
    "Silva",
];

/// Writes `submissions/` and `roster.csv` into `out`. If the assignment needs facts that only an
/// instructor can give, it makes those up too, in `results/adjustments.csv`.
pub fn write(course: &Course, assignment: &Assignment, students: usize, out: &Path) -> Result<()> {
    require_empty(out)?;
    let course = assignment.course(course);
    let (start, mut handed_out) = (
        starter::start(course, assignment),
        handout::starter(course)?,
    );
    handout::solve(&mut handed_out, start.filled)?;
    handout::open(&mut handed_out, start.current)?;
    starter::Groundwork::of(course, &assignment.rubric).fill(&mut handed_out)?;
    let exercises: Vec<_> = assignment
        .exercises(course)
        .into_iter()
        .map(|it| it.1)
        .collect();

    let mut roster = String::from("Student,ID,SIS Login ID,Email,Work\n");
    let by_hand = assignment
        .rubric
        .parts
        .iter()
        .filter(|part| part.kind == Kind::ByHand);
    let mut rulings = Vec::new();
    for number in 0..students {
        let given = GIVEN_NAMES[number % GIVEN_NAMES.len()];
        let family = FAMILY_NAMES[number % FAMILY_NAMES.len()];
        let (id, effort) = (1001 + number, Effort::of(number));
        roster += &format!(
            "{given} {family},{id},s{id},s{id}@example.edu,{}\n",
            effort.name()
        );
        if effort == Effort::Missing {
            continue;
        }
        let mut tree = handed_out.clone();
        for (exercise, code) in exercises.iter().zip(effort.code(number, &exercises)) {
            handout::put(&mut tree, exercise, &code)?;
            if let Ok(hunt) = course.hunt(&exercise.id) {
                hunt.bug.revert(&mut tree)?;
            }
        }
        let files: Files = tree
            .files()
            .map(|(path, it)| (path.to_owned(), it.to_vec()))
            .collect();
        // As Canvas names a download.
        let who = format!("{family}{given}")
            .to_lowercase()
            .replace(|it: char| !it.is_ascii_lowercase(), "");
        let late = if number % 11 == 5 { "_LATE" } else { "" };
        let name = format!(
            "submissions/{who}{late}_{id}_{}_submission.zip",
            50_001 + number
        );
        write_new(&out.join(name), stamp::pack(&files)?)?;

        let mut rule = |change: &str, value: f64| {
            rulings.push([
                format!("s{id}"),
                change.into(),
                value.to_string(),
                "Made up".into(),
            ]);
        };
        by_hand
            .clone()
            .for_each(|part| rule(&part.label(), part.points));
        // Canvas does not say how late work is.
        if !late.is_empty() && assignment.rubric.deadline.is_some() {
            rule(adjustments::DAYS_LATE, 1.0);
        }
    }
    if !rulings.is_empty() {
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record(adjustments::HEADINGS)?;
        rulings.iter().try_for_each(|row| table.write_record(row))?;
        write_new(
            &out.join("results").join(adjustments::FILE),
            table.into_inner()?,
        )?;
    }
    write_new(&out.join("roster.csv"), roster)?;
    Ok(())
}
