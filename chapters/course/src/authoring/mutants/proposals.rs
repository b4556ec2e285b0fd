//! The changes that cargo-mutants proposes inside the exercises' regions.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::authoring::wrong::Wrong;
use crate::course::{Chapter, Course, Exercise};
use crate::workspace::handout;

/// The parts of an entry of `cargo mutants --list --json` that matter here.
#[derive(Deserialize)]
struct Proposal {
    name: String,
    file: String,
    span: Span,
    replacement: String,
}

#[derive(Deserialize)]
struct Span {
    start: Place,
    end: Place,
}

/// Both count from 1, and a column is a character.
#[derive(Deserialize)]
struct Place {
    line: usize,
    column: usize,
}

/// Each mutant of `chapters` as a wrong answer. A solved workspace is written to `root` for this.
pub fn list<'a>(course: &Course, chapters: &[&'a Chapter], root: &Path) -> Result<Vec<Wrong<'a>>> {
    let mut tree = handout::starter(course)?;
    handout::solve(&mut tree, &course.chapters)?;
    tree.mirror(root)?;
    let exercises = || chapters.iter().flat_map(|it| &it.exercises);

    let mut cargo = Command::new("cargo");
    cargo
        .current_dir(root)
        .args(["mutants", "--workspace", "--list", "--json"]);
    cargo.args(exercises().map(|it| format!("--file={}", it.file)));
    let output = cargo.output().context("cannot start cargo")?;
    ensure!(
        output.status.success(),
        "cargo-mutants did not run:\n{}\nInstall it with `cargo install cargo-mutants --locked`.",
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    let proposals: Vec<Proposal> =
        serde_json::from_slice(&output.stdout).context("cannot read what cargo-mutants listed")?;

    let mut mutants = Vec::new();
    for exercise in exercises() {
        for proposal in proposals.iter().filter(|it| it.file == exercise.file) {
            if let code @ Some(_) = proposal.apply(exercise, tree.text(&exercise.file)?)? {
                let mistake = proposal.name.clone();
                mutants.push(Wrong {
                    exercise,
                    mistake,
                    code,
                    says: String::new(),
                });
            }
        }
    }
    Ok(mutants)
}

impl Proposal {
    /// The region of `exercise` in `text`, with this change. `None` if the change lies outside it.
    fn apply(&self, exercise: &Exercise, text: &str) -> Result<Option<String>> {
        let (region, Span { start, end }) = (exercise.region(text)?, &self.span);
        let lines = region.line..region.line + region.code().lines().count();
        if !lines.contains(&start.line) || !lines.contains(&end.line) {
            return Ok(None);
        }
        let changed = [
            &text[..start.offset(text)],
            &self.replacement,
            &text[end.offset(text)..],
        ];
        Ok(Some(exercise.region(&changed.concat())?.code()))
    }
}

impl Place {
    fn offset(&self, text: &str) -> usize {
        let line: usize = text
            .split_inclusive('\n')
            .take(self.line - 1)
            .map(str::len)
            .sum();
        line + text[line..]
            .chars()
            .take(self.column - 1)
            .map(char::len_utf8)
            .sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_counts_characters() {
        assert_eq!(
            Place { line: 2, column: 3 }.offset("é\nà + b"),
            "é\nà ".len()
        );
    }
}
