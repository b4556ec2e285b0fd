//! Broken and dishonest submissions, from their source to their grades.

mod exercises;
mod kernels;
mod leaks;
mod mistakes;
mod python;
mod rungs;

use std::collections::BTreeMap;

use crate::sandbox::{Said, Sandbox};

const LIB: &str = "minitorch/src/lib.rs";
const ADD_ALL: &str = "values.iter().fold(0, |sum, &value| add(sum, value))";
const MEAN: &str = "sum.checked_div(values.len() as i64).unwrap_or(0)";
const MEDIAN: &str = "values[values.len() / 2]";

/// Workspaces in `class/`, graded in the order in which they were handed in.
struct Class {
    sandbox: Sandbox,
    /// Each student's status and score, and some words of their feedback.
    expected: BTreeMap<String, (&'static str, &'static str)>,
}

impl Class {
    fn new(sandbox: Sandbox, assignment: &str) -> Self {
        sandbox.write(
            "hw.toml",
            &format!("format = 1\ntitle = 'Tricks'\n{assignment}"),
        );
        Self {
            sandbox,
            expected: BTreeMap::new(),
        }
    }

    /// Adds a solved workspace, and returns its folder.
    fn hand_in(&mut self, name: &str, grade: &'static str, feedback: &'static str) -> String {
        let name = format!("s{:02}-{name}", self.expected.len());
        let folder = format!("class/{name}");
        self.sandbox.run(&format!("new {folder} --solved"), 0);
        self.expected.insert(name, (grade, feedback));
        folder
    }

    /// Adds a solved workspace with `edits`, each a file, its old text and its new.
    fn with_edits(
        &mut self,
        name: &str,
        edits: &[[&str; 3]],
        verdict: [&'static str; 2],
    ) -> String {
        let folder = self.hand_in(name, verdict[0], verdict[1]);
        for [file, old, new] in edits {
            match *old {
                "" => self.sandbox.write(&format!("{folder}/{file}"), new),
                _ => self.sandbox.edit(&format!("{folder}/{file}"), old, new),
            }
        }
        folder
    }

    fn grade(&self, options: &str, seconds: u32) -> Said {
        let line = format!("grade class --assignment hw.toml --out out {options}");
        let mut command = self.sandbox.command(&line);
        if std::env::var_os("MINITORCH_CACHE").is_none() {
            command.env("MINITORCH_CACHE", self.sandbox.root.join("cache"));
        }
        Said::by(command.env("MINITORCH_TIMEOUT", seconds.to_string()), 0)
    }

    /// Grades, accepts all the work that is held, and grades again.
    fn grade_unread(&self, options: &str, seconds: u32) {
        let said = self.grade(options, seconds).0;
        let rows = said.split('`').filter(|piece| piece.contains(",accept,"));
        let rows: String = rows.map(|row| format!("{row}\n")).collect();
        self.sandbox.write(
            "out/adjustments.csv",
            &format!("student,change,value,reason\n{rows}"),
        );
        self.grade(options, seconds);
    }

    /// All that is written for students.
    fn told(&self) -> Said {
        let folders = ["feedback", "gradescope"].map(|it| self.sandbox.root.join("out").join(it));
        let entries = folders
            .into_iter()
            .flat_map(walkdir::WalkDir::new)
            .flatten();
        Said(
            entries
                .filter_map(|it| std::fs::read_to_string(it.path()).ok())
                .collect(),
        )
    }

    #[track_caller]
    fn check_verdicts(&self) {
        let table = self.sandbox.read("out/grades.csv");
        let rows: Vec<Vec<_>> = table
            .lines()
            .skip(1)
            .map(|it| it.split(',').collect())
            .collect();
        assert_eq!(rows.len(), self.expected.len(), "{table}");
        let judge = |row: &Vec<&str>| {
            let (grade, words) = self.expected[row[0]];
            let letter = self
                .sandbox
                .read(&format!("out/feedback/{}.txt", row[row.len() - 1]));
            let is_right = row[1..3].join(" ").trim_end() == grade && letter.contains(words);
            (!is_right).then(|| format!("Expected `{grade}` and `{words}` in:\n{letter}"))
        };
        let wrong: Vec<_> = rows.iter().filter_map(judge).collect();
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}
