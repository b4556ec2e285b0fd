//! Reading the class list, as a gradebook exports it or a spreadsheet saves it.

mod columns;
mod headings;
mod lateness;
pub(crate) mod matching;
mod worksheet;

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use columns::Columns;
pub use matching::named;

use crate::student::{Student, plain_words};
use crate::table::{self, MAX_TITLE_ROWS, Table};

/// Names of rows that are nobody's. Canvas puts the first under its headings.
const SUMMARIES: [&str; 4] = ["pointspossible", "total", "totals", "average"];

/// Reads the students of a roster, in its order.
pub fn read(path: &Path) -> Result<Vec<Student>> {
    students(path).with_context(|| format!("the roster {}", path.display()))
}

fn students(path: &Path) -> Result<Vec<Student>> {
    let worksheet = worksheet::read(path)?;
    let is_as_exported = worksheet.is_some();
    let table = match worksheet {
        Some(table) => table,
        None => table::read(path, columns::telling)?.with_context(|| {
            format!(
                "none of its first {MAX_TITLE_ROWS} rows has headings that say who a student is, \
                 in a language that the grader knows.\n\
                 Head a column Name, First name, Last name, Email, Login, ID or Student ID."
            )
        })?,
    };
    let columns = Columns::of(&table, is_as_exported);
    let Table { headings, rows } = table;
    let mut students: Vec<Student> = Vec::new();
    let mut owners = HashMap::new();
    for row in &rows {
        let line = table::line(row);
        let student = columns.student(row);
        let is_summary = SUMMARIES.contains(&plain_words(&student.name).concat().as_str());
        // Without an ID, two equal rows may be two namesakes.
        let is_repeat = student.handles().any(|id| !id.is_empty()) && students.contains(&student);
        if student.name.is_empty() || is_summary || is_repeat {
            continue;
        }
        ensure!(
            row.iter().skip(headings.len()).all(str::is_empty),
            "line {line} has more cells than there are headings.\n\
             Put quotes around a name that holds a comma."
        );
        for (kind, id) in student
            .handles()
            .enumerate()
            .filter(|(_, id)| !id.is_empty())
        {
            ensure!(
                !is_reformatted_number(id),
                "line {line} has the ID `{id}`, which a spreadsheet has rewritten as a number.\n\
                 Export the roster again, or format that column as text."
            );
            if let Some(first) = owners.insert((kind, id.to_lowercase()), line) {
                bail!("lines {first} and {line} differ, but both have `{id}`. Keep one of them.");
            }
        }
        students.push(student);
    }
    // Canvas's row of possible points, in whatever words, is the only one without an ID.
    if let [first, others @ ..] = &students[..]
        && headings.iter().any(|heading| heading == "SIS Login ID")
        && first.handles().all(str::is_empty)
        && first.section.is_empty()
        && others.iter().all(|student| !student.lms_id.is_empty())
    {
        students.remove(0);
    }
    drop_test_student(&mut students);
    ensure!(
        !students.is_empty(),
        "it has headings but no students. Export it again."
    );
    Ok(students)
}

/// Canvas exports the account behind its Student View too. That has no student number, and its
/// login is a SHA-1 hash.
fn drop_test_student(students: &mut Vec<Student>) {
    let is_hash = |login: &str| login.len() == 40 && login.bytes().all(|it| it.is_ascii_hexdigit());
    let hashes = students
        .iter()
        .filter(|student| is_hash(&student.login))
        .count();
    students.retain(|student| {
        let is_test = is_test_student(&student.name) || (hashes == 1 && is_hash(&student.login));
        !(is_test && student.sis_id.is_empty() && matching::is_number(&student.lms_id))
    });
}

pub(crate) fn is_test_student(name: &str) -> bool {
    matching::same_name("Test Student", name)
}

/// Whether `id` is like `1.23457E+11`, `1234.0`, `1,234` or `1 234`.
fn is_reformatted_number(id: &str) -> bool {
    id.contains(['.', ',', '+', ' ']) && id.replace([',', '.', ' '], "").parse::<f64>().is_ok()
}
