//! The instructor's decisions on single students. Grading reads this table, and never writes to it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;

use super::deadline::DAY;
use super::{Register, Rubric};
use crate::output::text::points;
use crate::roster;
use crate::student::plain_words;
use crate::table::{self, Table};

pub const FILE: &str = "adjustments.csv";
pub const HEADINGS: [&str; 4] = ["student", "change", "value", "reason"];

/// The changes that are not points for a part.
pub const SCORE: &str = "score";
pub const EXTENSION: &str = "extension";
pub const DAYS_LATE: &str = "days late";
pub const ACCEPT: &str = "accept";
pub const UPLOAD: &str = "upload";
pub const CHANGES: [&str; 5] = [SCORE, EXTENSION, DAYS_LATE, ACCEPT, UPLOAD];

const MAX_DAYS: f64 = 1000.0;

#[derive(Default)]
pub struct Adjustments {
    path: PathBuf,
    rows: Vec<Row>,
}

struct Row {
    line: u64,
    student: String,
    /// In lower case.
    change: String,
    value: String,
    reason: String,
}

/// A number that the instructor gave, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub value: f64,
    pub reason: String,
}

/// All that was decided about one student.
#[derive(Clone, Debug, Default)]
pub struct Rulings {
    /// By [`SCORE`], [`EXTENSION`], [`DAYS_LATE`] or a part's label.
    pub numbers: BTreeMap<String, Ruling>,
    /// The reason for accepting held work, by its code.
    pub accepted: BTreeMap<String, String>,
}

impl Adjustments {
    /// With no file at `path`, there are none.
    pub fn read(path: &Path) -> Result<Self> {
        let rows = if path.exists() {
            rows(path)
        } else {
            Ok(Vec::new())
        };
        Ok(Self {
            path: path.to_owned(),
            rows: rows.with_context(|| path.display().to_string())?,
        })
    }

    /// Returns the seconds more that each student or group has.
    pub fn extensions(&self) -> Result<Vec<(String, i64)>> {
        let rows = self.rows.iter().filter(|row| row.change == EXTENSION);
        let seconds = |row: &Row| {
            let days = row.number(MAX_DAYS).with_context(|| self.place(row))?;
            Ok((row.student.clone(), (days * DAY as f64) as i64))
        };
        rows.map(seconds).collect()
    }

    /// Returns the upload that is to be graded for each student or group.
    pub fn uploads(&self) -> Vec<(String, String)> {
        let rows = self.rows.iter().filter(|row| row.change == UPLOAD);
        rows.map(|row| (row.student.clone(), row.value.clone()))
            .collect()
    }

    /// Returns the rulings by key. A row for one student counts before a row for their group.
    pub fn rulings(&self, register: &Register) -> Result<BTreeMap<String, Rulings>> {
        let mut rulings = BTreeMap::<String, Rulings>::new();
        // The line that set each number, and for how many students.
        let mut origins = BTreeMap::new();
        for row in self.rows.iter().filter(|row| row.change != UPLOAD) {
            let place = || self.place(row);
            let members = roster::named(&register.members, &row.student).with_context(place)?;
            for member in &members {
                let theirs = rulings.entry(member.key.clone()).or_default();
                if row.change == ACCEPT {
                    theirs
                        .accepted
                        .insert(row.value.to_lowercase(), row.reason.clone());
                    continue;
                }
                let (name, ruling) = row.ruling(&register.rubric).with_context(place)?;
                let origin = origins.entry((&member.key, &row.change));
                let (line, size) = origin.or_insert((row.line, members.len()));
                ensure!(
                    *line == row.line || *size != members.len(),
                    "{}: line {line} sets `{name}` for {} too. Keep one of them.",
                    place(),
                    member.student.name
                );
                if members.len() <= *size {
                    (*line, *size) = (row.line, members.len());
                    theirs.numbers.insert(name, ruling);
                }
            }
        }
        Ok(rulings)
    }

    fn place(&self, row: &Row) -> String {
        format!("{}, line {}", self.path.display(), row.line)
    }
}

impl Ruling {
    pub(super) fn describe(&self, change: &str) -> String {
        format!("{change} = {} ({})", self.value, self.reason)
    }
}

impl Rulings {
    pub fn value(&self, change: &str) -> Option<f64> {
        self.numbers.get(change).map(|ruling| ruling.value)
    }

    /// Returns a line for each, with its reason.
    pub fn describe(&self) -> Vec<String> {
        let numbers = self.numbers.iter();
        let numbers = numbers.map(|(name, ruling)| ruling.describe(name));
        let accepted = self
            .accepted
            .iter()
            .map(|(code, why)| format!("accepted {code} ({why})"));
        numbers.chain(accepted).collect()
    }
}

impl Row {
    /// Returns what it changes, as the rubric spells that, and to what.
    fn ruling(&self, rubric: &Rubric) -> Result<(String, Ruling)> {
        let part = rubric
            .parts
            .iter()
            .find(|part| part.label().to_lowercase() == self.change);
        let (name, most) = match (self.change.as_str(), part) {
            (SCORE, _) => (SCORE.to_owned(), rubric.points()),
            (EXTENSION | DAYS_LATE, _) => {
                ensure!(
                    rubric.deadline.is_some(),
                    "the assignment has no `due`. Give it one."
                );
                (self.change.clone(), MAX_DAYS)
            }
            (_, Some(part)) => (part.label(), part.points),
            (other, None) => {
                let known = CHANGES.map(str::to_owned).into_iter();
                let known: Vec<_> = known
                    .chain(rubric.parts.iter().map(|it| it.label()))
                    .collect();
                bail!(
                    "there is no change `{other}`. Give one of: {}.",
                    known.join(", ")
                );
            }
        };
        Ok((
            name,
            Ruling {
                value: self.number(most)?,
                reason: self.reason.clone(),
            },
        ))
    }

    fn number(&self, most: f64) -> Result<f64> {
        // Points are shown with two decimal places, so the most may have been rounded up.
        let is_in_range = |number: &f64| (0.0..most + 0.005).contains(number);
        let number = self
            .value
            .replace(',', ".")
            .parse()
            .ok()
            .filter(is_in_range);
        number.map(|number: f64| number.min(most)).with_context(|| {
            let most = points(most);
            format!(
                "the value is `{}`. Give a number from 0 to {most}.",
                self.value
            )
        })
    }
}

fn rows(path: &Path) -> Result<Vec<Row>> {
    let columns = |row: &StringRecord| {
        HEADINGS.map(|name| {
            row.iter()
                .position(|cell| plain_words(cell).concat() == name)
        })
    };
    let table = table::read(path, |row| columns(row).iter().flatten().count())?;
    let found = table.map(|Table { headings, rows }| (columns(&headings), headings.len(), rows));
    let Some(([Some(student), Some(change), Some(value), Some(reason)], width, cells)) = found
    else {
        bail!("it needs the headings {}.", HEADINGS.join(", "));
    };
    let mut rows = Vec::new();
    for record in &cells {
        let line = table::line(record);
        let cell = |at| {
            let words = record.get(at).unwrap_or_default().split_whitespace();
            words.collect::<Vec<_>>().join(" ")
        };
        ensure!(
            record.iter().skip(width).all(str::is_empty),
            "line {line} has more cells than there are headings.\n\
             Put quotes around a name, a number or a reason that holds a comma."
        );
        let row = Row {
            line,
            student: cell(student),
            change: cell(change).to_lowercase(),
            value: record.get(value).unwrap_or_default().to_owned(),
            reason: cell(reason),
        };
        // A marker may list the whole class first, and fill in the points later.
        if row.value.is_empty() {
            continue;
        }
        ensure!(
            row.reason.contains(char::is_alphabetic),
            "line {line} has no reason. Say in a few words why the change is made."
        );
        rows.push(row);
    }
    Ok(rows)
}
