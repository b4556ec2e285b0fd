//! A download with its roster and the instructor's word, and what becomes of each student.

use std::path::PathBuf;

use minitorch_classroom::class::{Deadline, Member};
use minitorch_classroom::intake::{Class, Guide, collect};
use minitorch_classroom::roster;
use tempfile::TempDir;

use crate::{SOURCE, sources, submission, write};

/// 2027-02-01 23:59 in New York.
pub const DUE: i64 = 1_801_544_340;
pub const HOUR: i64 = 3600;
pub const DEADLINE: Deadline = Deadline {
    due: DUE,
    offset: -5 * 3600,
    grace: 600,
    percent_per_day: 10.0,
    max_days: None,
};

pub struct Case {
    pub folder: TempDir,
    pub deadline: Option<Deadline>,
    pub extensions: Vec<(String, i64)>,
    rulings: Vec<(String, String)>,
}

impl Case {
    /// Each upload is a zip or a folder whose one source holds the text beside its name.
    pub fn new(roster: &str, uploads: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), "roster.csv", roster);
        let case = Self {
            folder,
            deadline: None,
            extensions: Vec::new(),
            rulings: Vec::new(),
        };
        for (name, text) in uploads {
            match name.ends_with(".zip") {
                true => case.add(name, submission(text)),
                false => case.add(&format!("{name}/{SOURCE}"), text),
            }
        }
        case
    }

    pub fn download(&self) -> PathBuf {
        self.folder.path().join("download")
    }

    pub fn add(&self, name: &str, bytes: impl AsRef<[u8]>) {
        write(&self.download(), name, bytes);
    }

    pub fn rule(&mut self, student: &str, path: &str) {
        self.rulings.push((student.to_owned(), path.to_owned()));
    }

    /// Adds the first row that the doubt about `student` offers, as an instructor would paste it.
    #[track_caller]
    pub fn follow_advice(&mut self, student: &str) {
        let doubt = self.doubt(student);
        let row = doubt
            .split('`')
            .find(|piece| piece.contains(",upload,"))
            .expect(&doubt);
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(row.as_bytes());
        let cells = reader.records().next().unwrap().unwrap();
        self.rule(&cells[0], &cells[2]);
    }

    pub fn collect(&self, name: &str) -> anyhow::Result<Class> {
        let roster = roster::read(&self.folder.path().join("roster.csv"))?;
        let guide = Guide {
            assigned: Vec::new(),
            roster: Some(&roster),
            deadline: self.deadline,
            extensions: self.extensions.clone(),
            uploads: self.rulings.clone(),
        };
        collect(&self.folder.path().join(name), &guide)
    }

    pub fn class(&self) -> Class {
        self.collect("download").unwrap()
    }

    pub fn member(&self, name: &str) -> Member {
        self.class().find(name).unwrap().member.clone()
    }

    #[track_caller]
    pub fn doubt(&self, name: &str) -> String {
        self.member(name).doubt.expect("there is a doubt")
    }

    /// Each outcome is `NAME: ` and then the text that is graded, `missing` or `doubt`.
    #[track_caller]
    pub fn expect(&self, outcomes: &[&str]) {
        let class = self.class();
        let mut found = Vec::new();
        for (entry, (name, source)) in class.entries.iter().zip(sources(&class.entries)) {
            let outcome = if entry.member.doubt.is_some() {
                "doubt"
            } else {
                &source
            };
            found.push(format!("{name}: {outcome}"));
        }
        let mut outcomes = outcomes.to_vec();
        found.sort();
        outcomes.sort_unstable();
        let doubts: Vec<_> = class
            .entries
            .iter()
            .flat_map(|it| &it.member.doubt)
            .collect();
        assert_eq!(found, outcomes, "{doubts:#?}");
    }
}
