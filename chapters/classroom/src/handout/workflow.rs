//! The autograding workflow that GitHub Classroom runs on each push.
//!
//! It holds ids and numbers only. No title is in it, since GitHub evaluates `${{ }}` in any text.

use super::{Handout, Task, commands};

pub const FILE: &str = ".github/workflows/classroom.yml";

const RUST_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

pub fn of(handout: &Handout) -> String {
    let tasks: Vec<_> = handout.tasks.iter().filter(|task| task.counts).collect();
    let scale = if counts_hundredths(handout) {
        100.0
    } else {
        1.0
    };
    let mut text = format!(
        "\
# Runs the public tests of each exercise that counts. ASSIGNMENT.md says how the work is graded.
name: Autograding Tests
on: [push, repository_dispatch, workflow_dispatch]
permissions:
  actions: read
  checks: write
  contents: read
jobs:
  run-autograding-tests:
    runs-on: ubuntu-latest
    if: github.actor != 'github-classroom[bot]'
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: |
          rustup toolchain install {RUST_VERSION} --profile minimal --no-self-update
          rustup default {RUST_VERSION}
"
    );
    let mut results = String::new();
    let mut steps = Vec::new();
    for task in tasks {
        let id = &task.exercise.id;
        let step = step_id(task);
        let command = commands::testing(handout.course, &[task]).concat();
        let score = (task.points * scale).round();
        text += &format!(
            "      - name: {id}
        id: {step}
        uses: classroom-resources/autograding-command-grader@v1
        with:
          test-name: {id}
          command: '{command}'
          timeout: 10
          max-score: {score}
"
        );
        // The reporter looks for each step's result under exactly this name.
        let variable = format!("{}_RESULTS", step.to_uppercase());
        results += &format!("          {variable}: ${{{{ steps.{step}.outputs.result }}}}\n");
        steps.push(step);
    }
    text + &format!(
        "      - name: Autograding Reporter
        uses: classroom-resources/autograding-grading-reporter@v1
        env:
{results}        with:
          runners: {}
",
        steps.join(",")
    )
}

/// GitHub's grader drops the fraction of a score, so points that have one are given in hundredths.
pub fn counts_hundredths(handout: &Handout) -> bool {
    handout
        .tasks
        .iter()
        .any(|task| (task.points * 100.0).round() % 100.0 != 0.0)
}

fn step_id(task: &Task) -> String {
    format!("{}_{}", task.chapter.id, task.exercise.name())
}
