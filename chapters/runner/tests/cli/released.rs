//! Files that an earlier release wrote still open whole. `tests/.released/README.md` describes them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::sandbox::{MEANS, SUMS, Said, Sandbox};

const OWN_MEDIAN: &str = "values[(values.len() - 1) / 2]";

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/.released")
        .join(name)
}

fn unzipped(name: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    let mut zip = zip::ZipArchive::new(File::open(fixture(name)).unwrap()).unwrap();
    zip.extract(&sandbox.root).unwrap();
    sandbox
}

/// The cells of each row. No name or score in these tables holds a comma.
fn rows(table: &str) -> Vec<Vec<&str>> {
    table
        .lines()
        .map(|line| line.split(',').collect())
        .collect()
}

#[test]
fn a_workspace_keeps_its_progress_hints_history_and_helpers() {
    let mut workspace = unzipped("workspace.zip");
    assert_eq!(workspace.states(), ["passed", "skipped", "open"]);
    workspace.run("undo", 0).has("skip 2").lacks("kept in");
    assert_eq!(workspace.states(), ["passed", "open", "locked"]);

    let course = Sandbox::course();
    course.edit(SUMS, "/// Adds any", "/// Sums any");
    workspace.course = course.root.clone();
    workspace
        .run("update", 0)
        .lacks("already")
        .lacks("Conflict");
    Said(workspace.read(SUMS))
        .has("Sums any")
        .has("crate::helpers::plus(a, b)");
    Said(workspace.read(MEANS)).has(OWN_MEDIAN);
    Said(workspace.read("notes.txt")).has("overflow");
    workspace
        .run("hint means/empty", 0)
        .has("if there are no values");
    workspace.run("check sums", 0);
    workspace.run("check", 1).has("✓ means/median");
}

#[test]
fn a_submission_is_restored() {
    let mut sandbox = Sandbox::empty();
    fs::copy(fixture("submission.zip"), sandbox.root.join("ada.zip")).unwrap();
    sandbox
        .run("new again --restore ada.zip", 0)
        .lacks("Not restored");
    sandbox.root.push("again");
    assert_eq!(sandbox.states(), ["passed", "open", "locked"]);
    Said(sandbox.read(MEANS)).has(OWN_MEDIAN);
    sandbox
        .run("hint means/empty", 0)
        .has("if there are no values");
    sandbox.run("check sums", 0);
}

#[cfg(target_os = "linux")]
#[test]
fn an_assignment_is_shown_and_grades_a_submission_as_it_did() {
    let sandbox = unzipped("assignment.zip");
    sandbox
        .run("class show hw.toml", 0)
        .has("Sums and means")
        .has("means/empty")
        .has("private");
    fs::copy(fixture("submission.zip"), sandbox.root.join("ada.zip")).unwrap();
    let mut grade = sandbox.command("grade ada.zip --assignment hw.toml --out out");
    Said::by(grade.env("MINITORCH_CACHE", sandbox.root.join("cache")), 0);
    assert_eq!(
        rows(&sandbox.read("out/grades.csv"))[1][..3],
        ["ada", "graded", "70"]
    );
}

/// Makes the course say that earlier answers to `means/median` no longer fit.
fn change_the_median(course: &Sandbox) {
    course.edit(MEANS, "pub fn median", "#[must_use]\npub fn median");
    course.edit(
        "chapters/02-means/chapter.toml",
        "median\"\n",
        "median\"\nchanges = [\"The values come sorted.\"]\n",
    );
}

#[test]
fn an_answer_that_must_change_is_kept_and_named_once() {
    let mut workspace = unzipped("workspace.zip");
    workspace.run("undo", 0);
    let course = Sandbox::course();
    change_the_median(&course);
    workspace.course = course.root.clone();
    workspace
        .run("update", 0)
        .has("Change your answer: means/median")
        .has("The values come sorted.");
    Said(workspace.read(MEANS)).has(OWN_MEDIAN);

    course.edit(SUMS, "/// Adds any", "/// Sums any");
    workspace.run("update", 0).lacks("Change your answer");
}

#[cfg(target_os = "linux")]
#[test]
fn a_submission_follows_a_moved_exercise_and_is_held_for_a_changed_one() {
    let course = Sandbox::course();
    let moved = "minitorch/src/totals.rs";
    fs::rename(course.root.join(SUMS), course.root.join(moved)).unwrap();
    let manifest = "chapters/01-sums/chapter.toml";
    course.write(manifest, &course.read(manifest).replace(SUMS, moved));
    course.edit(
        "minitorch/src/lib.rs",
        "pub mod sums;",
        "#[path = \"totals.rs\"]\npub mod sums;",
    );
    let mut sandbox = unzipped("assignment.zip");
    sandbox.course = course.root.clone();
    fs::copy(fixture("submission.zip"), sandbox.root.join("ada.zip")).unwrap();
    let grade = |out: &str| {
        let mut grade = sandbox.command(&format!("grade ada.zip --assignment hw.toml --out {out}"));
        let said = Said::by(grade.env("MINITORCH_CACHE", sandbox.root.join("cache")), 0);
        (said, sandbox.read(&format!("{out}/grades.csv")))
    };
    assert_eq!(rows(&grade("moved").1)[1][..3], ["ada", "graded", "70"]);

    change_the_median(&course);
    let (said, table) = grade("changed");
    assert_eq!(rows(&table)[1][..3], ["ada", "held", ""]);
    said.has("means/median").has("--course");
}

#[test]
fn results_give_every_student_the_score_that_they_had() {
    let sandbox = unzipped("results.zip");
    let tables = ["grades.csv", "canvas.csv", "moodle.csv"];
    let released = tables.map(|table| sandbox.read(table));
    tables
        .iter()
        .for_each(|table| fs::remove_file(sandbox.root.join(table)).unwrap());
    sandbox.run("class report .", 0);
    let now = tables.map(|table| sandbox.read(table));

    // Her upload could not be read, so the 0 that she was given was not earned.
    let is_refused = |row: &Vec<&str>| {
        row.iter()
            .any(|it| it.contains("Brien") || it.contains("1007"))
    };
    let marks = |table| {
        let mut rows = rows(table);
        rows.retain(|row| !is_refused(row));
        rows
    };
    assert_eq!(rows(&now[0]).len(), rows(&released[0]).len());
    for (now, released) in marks(&now[0]).iter().zip(marks(&released[0])) {
        // The student, the status, the score and the five parts.
        assert_eq!(now[..8], released[..8]);
    }
    assert_eq!(marks(&now[1]), marks(&released[1]));
    assert_eq!(marks(&now[2]), marks(&released[2]));
}
