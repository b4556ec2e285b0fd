//! `ASSIGNMENT.md`, its commands, and GitHub Classroom's workflow.

use std::process::Command;

use super::{answer, hand_out, student};
use crate::sandbox::{MEANS, SUMS, Said, Sandbox};

const WORKFLOW: &str = ".github/workflows/classroom.yml";

/// The test commands on the page, in order.
fn commands(student: &Sandbox) -> Vec<String> {
    let page = student.read("ASSIGNMENT.md");
    page.lines()
        .filter(|line| line.starts_with("cargo test"))
        .map(str::to_owned)
        .collect()
}

#[track_caller]
fn cargo(student: &Sandbox, line: &str, status: i32) -> Said {
    let mut cargo = Command::new("cargo");
    cargo
        .args(line.split(' ').skip(1))
        .current_dir(&student.root);
    Said::by(cargo.env_remove("CARGO_TARGET_DIR"), status)
}

#[test]
fn the_test_command_passes_once_the_exercises_that_count_are_right() {
    let instructor = Sandbox::empty();
    hand_out(&instructor, "hw", "chapters.2 = 100");
    let student = student(&instructor, "hw");
    let commands = commands(&student);
    cargo(&student, &commands[0], 101).has("empty::no_values ... FAILED");
    answer(
        &student,
        MEANS,
        "means/empty",
        "sum / values.len().max(1) as i64",
    );
    cargo(&student, &commands[0], 0).has("2 passed");
    cargo(&student, &commands[1], 101)
        .has("median::three ... FAILED")
        .lacks("empty::");
}

#[test]
fn the_test_command_runs_no_test_that_only_has_a_like_name() {
    let clone = Sandbox::course();
    let file = "exercises/tests/ch01_sums.rs";
    let failing = "#[test]\n    fn needs_more() { minitorch::sums::add_all(&[]); }";
    let more = format!(
        "\nmod fused_add {{\n    {failing}\n}}\n\nmod together {{\n    mod add {{ {failing} }}\n}}\n"
    );
    clone.write(file, &(clone.read(file) + &more));
    hand_out(&clone, "hw", "exercises.'sums/add' = 1");
    let student = student(&clone, "hw");
    answer(&student, SUMS, "sums/add", "b + a");
    cargo(&student, &commands(&student)[0], 0).has("2 passed");
}

#[test]
fn the_page_gives_the_terms_and_the_rules() {
    let clone = Sandbox::course();
    clone.edit(
        "chapters/01-sums/chapter.toml",
        "uses = [\"a\"",
        "barred = ['add_all']\nuses = [\"a\"",
    );
    hand_out(
        &clone,
        "hw",
        "due = 2027-02-01T23:59:00-05:00\nchapters.1 = 90\nby_hand.'Style | tone' = 10\n\
         late = { percent_per_day = 12.5, grace_minutes = 15, max_days = 3 }",
    );
    Said(clone.read("hw/starter/ASSIGNMENT.md"))
        .has("Due: 2027-02-01 23:59:00 -05:00")
        .has("15 minutes")
        .has("12.5%")
        .has("more than 3 days")
        .has("| Style \\| tone | 10 | Your instructor marks this by hand. |")
        .has("| In all | 100 |")
        .has(&format!("`{SUMS}`"))
        .lacks(MEANS)
        .has("You may not add other crates.")
        .has("| sums/add | `add_all` |")
        .has("cargo install --locked --path runner/chapters/runner");
    clone
        .run("class starter hw.toml --out hw", 2)
        .has("hw is not empty");
}

#[test]
fn a_title_is_only_ever_text() {
    let instructor = Sandbox::empty();
    let title = "exercise: <b>1</b> [x](y) {{#include ../book.toml}} ${{ github.token }}";
    instructor.write(
        "hw.toml",
        &format!("format = 1\ntitle = '{title}'\nchapters.1 = 2"),
    );
    instructor.run("class starter hw.toml --out hw1", 0);
    Said(instructor.read("hw1/book/index.html"))
        .has(&title.replace('<', "&lt;").replace('>', "&gt;"))
        .lacks("<b>");
    let mut student = student(&instructor, "hw1");
    Said(student.read(WORKFLOW)).lacks("github.token");

    hand_out(&instructor, "hw2", "chapters.2 = 1");
    student.course = super::student(&instructor, "hw2").course;
    student.run("update", 0).lacks("Conflict");
}

#[test]
fn the_workflow_has_a_step_with_whole_points_for_each_exercise_that_counts() {
    let instructor = Sandbox::empty();
    hand_out(&instructor, "hw", "chapters = { 1 = 5, 2 = 10 }");
    let student = student(&instructor, "hw");
    let workflow = student.read(WORKFLOW);
    let values = |key: &str| -> Vec<&str> {
        let values = workflow
            .lines()
            .filter_map(|line| line.trim().strip_prefix(key));
        values.map(|value| value.trim_matches('\'')).collect()
    };
    assert_eq!(
        values("test-name: "),
        ["sums/add", "sums/add-all", "means/empty"]
    );
    assert_eq!(values("max-score: "), ["250", "250", "1000"]);
    assert_eq!(values("runners: "), [values("id: ").join(",")]);
    for id in values("id: ") {
        let result = format!("${{{{ steps.{id}.outputs.result }}}}");
        assert_eq!(
            values(&format!("{}_RESULTS: ", id.to_uppercase())),
            [result]
        );
    }

    answer(&student, SUMS, "sums/add", "b + a");
    for (command, status) in values("command: ").into_iter().zip([0, 101, 101]) {
        cargo(&student, command, status).lacks("running 0 tests");
    }
    hand_out(&instructor, "whole", "chapters.1 = 6");
    Said(instructor.read(&format!("whole/starter/{WORKFLOW}"))).has("max-score: 3\n");
}
