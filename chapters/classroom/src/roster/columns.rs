//! Finding a roster's columns, and reading a student from a row.

use std::collections::{HashMap, HashSet};

use csv::StringRecord;

use super::headings::{Column, recognise};
use super::matching::is_number;
use super::{lateness, worksheet};
use crate::student::{Listing, PARTICIPANT, Student, plain_words};
use crate::table::Table;

/// Where each recognised column is.
pub struct Columns {
    places: HashMap<Column, usize>,
    /// Whether the table is Moodle's grading worksheet.
    is_worksheet: bool,
    /// Whether it is GitHub Classroom's, whose identifier is whatever the instructor chose.
    is_from_github: bool,
}

/// How many columns that tell who a student is `header` names.
pub fn telling(header: &StringRecord) -> usize {
    by_heading(header)
        .keys()
        .filter(|column| column.tells_who())
        .count()
}

fn by_heading(header: &StringRecord) -> HashMap<Column, usize> {
    let mut found = Vec::new();
    for (index, heading) in header.iter().enumerate() {
        found.extend(recognise(heading).map(|(column, rank)| (rank, index, column)));
    }
    found.sort_by_key(|&(rank, index, _)| (rank, index));
    let mut places = HashMap::new();
    for (_, index, column) in found {
        places.entry(column).or_insert(index);
    }
    places
}

impl Columns {
    /// `is_as_exported` says that the table has the columns of Moodle's worksheet, in their order.
    pub fn of(table: &Table, is_as_exported: bool) -> Self {
        let headings: Vec<_> = table
            .headings
            .iter()
            .map(|it| plain_words(it).concat())
            .collect();
        let place = |wanted: &str| headings.iter().position(|heading| heading == wanted);
        let mut places = by_heading(&table.headings);

        if is_as_exported {
            places.insert(Column::LmsId, 0);
            if worksheet::has_names(table) {
                places.retain(|_, index| *index != 1);
                places.insert(Column::Name, 1);
            }
        }
        let identifier = places.get(&Column::LmsId);
        let is_worksheet = identifier.is_some_and(|&at| worksheet::holds_participants(table, at));
        // Canvas's export of a set of groups translates the first heading.
        if place("canvasuserid") == Some(1) {
            places.entry(Column::Name).or_insert(0);
        }
        if let Some(index) = place("canvasuserid").and(place("userid")) {
            places.entry(Column::SisId).or_insert(index);
        }
        if let Some(index) = place("group") {
            places.entry(Column::Section).or_insert(index);
        }
        let is_free = |index: &usize| places.values().all(|taken| taken != index);
        let mut free = (0..headings.len()).filter(is_free);
        if let Some(index) = free.find(|&index| holds_addresses(table, index)) {
            places.entry(Column::Email).or_insert(index);
        }
        let has_identifier = place("identifier").or(place("rosteridentifier")).is_some();
        let is_from_github = has_identifier && places.contains_key(&Column::GitHub);
        Self {
            places,
            is_worksheet,
            is_from_github: is_from_github && !is_worksheet,
        }
    }

    pub fn student(&self, row: &StringRecord) -> Student {
        let cell = |column| {
            let text = self.places.get(&column).and_then(|&index| row.get(index));
            text.unwrap_or_default()
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
        };
        let mut listing = Listing {
            group: cell(Column::Group),
            repository: cell(Column::Repository),
            lateness: lateness::read(&cell(Column::Status), &cell(Column::Lateness)),
            handed_in: cell(Column::HandedIn),
        };
        if self.is_worksheet {
            let status = self.places.get(&Column::Status).copied();
            listing.lateness = worksheet::lateness(row, status);
        }
        let mut student = Student {
            name: full_name(
                cell(Column::Name),
                cell(Column::FirstName),
                cell(Column::LastName),
            ),
            lms_id: cell(Column::LmsId),
            sis_id: cell(Column::SisId),
            login: cell(Column::Login),
            github: cell(Column::GitHub).trim_start_matches('@').to_owned(),
            email: cell(Column::Email),
            section: cell(Column::Section),
            listing,
        };
        if self.is_from_github {
            move_identifier(&mut student);
        }
        if student.name.is_empty() {
            let ids = [
                &student.email,
                &student.login,
                &student.github,
                &student.sis_id,
                &student.lms_id,
            ];
            let id = ids.into_iter().find(|id| !id.is_empty());
            student.name = id.cloned().unwrap_or_default();
        }
        if let Some(number) = worksheet::participant(&student.lms_id).filter(|_| self.is_worksheet)
        {
            student.lms_id = format!("{PARTICIPANT}{number}");
        }
        student
    }
}

/// Beside a column of first names, `Name` often heads the family names.
fn full_name(name: String, first: String, last: String) -> String {
    if name.is_empty() {
        return format!("{first} {last}").trim().to_owned();
    }
    let words = plain_words(&name);
    let has_first = plain_words(&first).iter().all(|word| words.contains(word));
    if last.is_empty() && !has_first {
        format!("{first} {name}")
    } else {
        name
    }
}

/// A gradebook would take GitHub Classroom's identifier for the ID of one of its own users.
fn move_identifier(student: &mut Student) {
    let identifier = std::mem::take(&mut student.lms_id);
    let field = if identifier.contains([' ', ',']) || !identifier.is_ascii() {
        // The `name` column holds whatever the student put in their GitHub profile.
        student.name.clear();
        &mut student.name
    } else if identifier.contains('@') {
        &mut student.email
    } else if is_number(&identifier) {
        &mut student.sis_id
    } else {
        &mut student.login
    };
    if field.is_empty() {
        *field = identifier;
    }
}

/// Whether every student has an email address of their own in this column, whatever its heading.
fn holds_addresses(table: &Table, index: usize) -> bool {
    let mut seen = HashSet::new();
    for row in &table.rows {
        let cell = row.get(index).unwrap_or_default();
        if !cell.contains('@') || cell.contains(' ') || !seen.insert(cell) {
            return false;
        }
    }
    true
}
