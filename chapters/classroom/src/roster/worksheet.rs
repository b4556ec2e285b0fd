//! Recognising Moodle's grading worksheet in any language.
//!
//! Moodle translates its headings and its cells. The first column is always the participant, as in
//! `Teilnehmer/in123`, and the second is the full name unless marking is blind.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use csv::StringRecord;

use super::headings::{Column, recognise};
use super::lateness;
use crate::student::Lateness;
use crate::table::{self, Table};

/// Moodle puts this between the remarks of a status.
const DASH: &str = " - ";

/// Returns `None` if the table at `path` is not a worksheet.
pub fn read(path: &Path) -> Result<Option<Table>> {
    let is_data = |row: &StringRecord| row.len() > 1 && participant(&row[0]).is_some();
    let Some(table) = table::read_by_shape(path, is_data)? else {
        return Ok(None);
    };
    let first = recognise(&table.headings[0]);
    let is_identifier = first.is_none_or(|(column, _)| column == Column::LmsId);
    Ok((is_identifier && holds_participants(&table, 0)).then_some(table))
}

/// Whether most rows have a participant of their own in this column, unlike `Tutorial 3`.
pub fn holds_participants(table: &Table, index: usize) -> bool {
    let rows: HashSet<Vec<_>> = table.rows.iter().map(|row| row.iter().collect()).collect();
    let numbers: HashSet<_> = rows
        .iter()
        .filter_map(|row| participant(row.get(index)?))
        .collect();
    numbers.len() * 2 > rows.len()
}

/// The number in `Participant 123` or `参加者123`, but not in an ID such as `A0123` or `student7`.
pub fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let number = &cell[word.len()..];
    let is_capitalised = word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    let is_word = !word.is_ascii() || (is_capitalised && word.trim_end().len() > "Student".len());
    let has_more = word.contains(|it: char| it.is_ascii_digit() || ",;|\t@".contains(it));
    (is_word && !has_more && !number.is_empty()).then_some(number)
}

/// Under blind marking the second column is the status, whose few values repeat.
pub fn has_names(table: &Table) -> bool {
    if let Some((column, _)) = table.headings.get(1).and_then(recognise) {
        return matches!(column, Column::Name);
    }
    let cells: Vec<_> = table.rows.iter().filter_map(|row| row.get(1)).collect();
    let different: HashSet<_> = cells.iter().collect();
    different.len() * 2 > cells.len() && !cells.iter().any(|cell| cell.contains(DASH))
}

/// If the status's column is unknown, any cell may be the status.
pub fn lateness(row: &StringRecord, status: Option<usize>) -> Lateness {
    for (index, cell) in row.iter().enumerate() {
        if status.is_some_and(|status| status != index) {
            continue;
        }
        let cell = cell.replace(lateness::LONG_DASHES, "-");
        let in_english = lateness::read(&cell, "");
        if in_english != Lateness::Unmarked {
            return in_english;
        }
        if cell.split(DASH).skip(1).any(is_duration) {
            return Lateness::Late;
        }
    }
    Lateness::Unmarked
}

/// Only three remarks hold numbers: how late work is, how overdue missing work is, and the date of
/// an extension, which has a year.
fn is_duration(remark: &str) -> bool {
    let numbers = remark.split(|letter: char| !letter.is_ascii_digit());
    matches!(numbers.map(str::len).max(), Some(1..=3))
}
