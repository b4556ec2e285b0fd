//! A student's commands, with the class's runner.

use minitorch_coursework::course::{Course, Tree};

use super::{answer, hand_out, student};
use crate::sandbox::{MANIFEST, MEANS, SUMS, Said, Sandbox};

const MEAN: &str = "if values.is_empty() { 0 } else { sum / values.len() as i64 }";
const ADD_ALL: &str = "values.iter().sum()";

#[test]
fn no_command_has_a_solution_or_puts_a_stub_over_an_answer() {
    let instructor = Sandbox::empty();
    hand_out(&instructor, "hw", "chapters.2 = 100");
    let student = student(&instructor, "hw");
    answer(&student, MEANS, "means/empty", MEAN);
    let before = student.read(MEANS);
    for command in [
        "solution means/empty",
        "solution means/empty --apply",
        "solution 2 --apply",
        "solution cards/count",
        "skip",
        "skip 4",
        "check --isolate",
        "new ../other --solved",
        "new ../other --from 4",
    ] {
        student
            .run(command, 2)
            .has("this class's runner has no solution");
    }
    for command in ["class new x.toml 1", "grade . --out results", "dev check"] {
        student.run(command, 2).has("for instructors");
    }
    assert_eq!(student.read(MEANS), before);

    student.run("check 4", 2).has("ASSIGNMENT.md").lacks("skip");
    student.run("undo", 2).lacks("skip").lacks("solution");
    for _ in 0..3 {
        student
            .run("hint means/empty", 0)
            .has("what is divided?")
            .lacks("solution");
    }
    student.run("reset 2", 0);
    assert_ne!(student.read(MEANS), before);
    student.run("undo", 0);
    assert_eq!(student.read(MEANS), before);
    student
        .run("submit", 0)
        .lacks("Not begun")
        .lacks("another edition");
}

#[test]
fn check_asks_only_for_the_assigned_exercises_that_count() {
    let instructor = Sandbox::empty();
    // The exercise that the course requires is worth nothing here, and the optional one is not.
    hand_out(
        &instructor,
        "hw",
        "exercises = { 'means/empty' = 0, 'means/median' = 5 }",
    );
    let student = student(&instructor, "hw");
    student
        .run("check", 1)
        .has("minitorch hint means/median")
        .lacks("another edition");
    answer(&student, MEANS, "means/median", "values[values.len() / 2]");
    student
        .run("check", 0)
        .has("Chapter 2 passed")
        .has("minitorch submit")
        .lacks("together");
    assert_eq!(student.states(), ["skipped", "passed", "locked"]);
}

#[test]
fn every_assigned_chapter_is_open_and_no_other_stub_is_shown() {
    let instructor = Sandbox::empty();
    hand_out(
        &instructor,
        "hw",
        "exercises = { 'sums/add' = 5, 'means/empty' = 5 }",
    );
    let student = student(&instructor, "hw");
    student.run("status", 0).has("sums/add ").lacks("add-all");
    student
        .run("check 2", 1)
        .has("means/empty needs sums/add")
        .lacks("solution")
        .lacks("median");
    student.run("hint", 0).has("for sums/add\n");
    answer(&student, SUMS, "sums/add", "b + a");
    student.run("check", 0).has("You are now on chapter 2");
    answer(&student, MEANS, "means/empty", MEAN);
    student.run("check", 0).has("minitorch submit");
    assert_eq!(student.states(), ["passed", "passed", "locked"]);
}

#[test]
fn submit_says_what_grading_would_hold_or_ignore() {
    let instructor = Sandbox::empty();
    hand_out(&instructor, "hw", "chapters.2 = 100");
    let student = student(&instructor, "hw");
    answer(&student, MEANS, "means/empty", MEAN);
    student.run("submit", 0).lacks("In grading");

    answer(
        &student,
        MEANS,
        "means/median",
        "std::env::var(\"X\").unwrap().len() as i64",
    );
    student.write(SUMS, &(student.read(SUMS) + "pub fn helper() {}\n"));
    student.edit(
        MANIFEST,
        "[features]",
        "[dependencies]\nitertools = '0.14'\n\n[features]",
    );
    student
        .run("submit", 0)
        .has("reads the environment")
        .has(SUMS)
        .has("itertools");
}

#[test]
fn submit_has_no_objection_to_any_reference_although_it_has_seen_none() {
    let instructor = Sandbox::on_the_real_course();
    let course = Course::load(Tree::read(&instructor.course).unwrap()).unwrap();
    let lines: Vec<_> = course
        .chapters
        .iter()
        .map(|it| format!("chapters.{} = 1", it.id))
        .collect();
    hand_out(&instructor, "hw", &lines.join("\n"));
    let student = student(&instructor, "hw");
    for (_, exercise) in course.exercises() {
        answer(&student, &exercise.file, &exercise.id, &exercise.solution);
    }
    student
        .run("submit", 0)
        .lacks("In grading")
        .lacks("Not begun")
        .lacks("Left out");
}

#[test]
fn new_writes_the_starter() {
    let instructor = Sandbox::empty();
    hand_out(&instructor, "hw", "chapters.2 = 100");
    let student = student(&instructor, "hw");
    student.run("new ../again", 0).has("at chapter 2");
    let workflow = ".github/workflows/classroom.yml";
    for file in [
        SUMS,
        MEANS,
        "ASSIGNMENT.md",
        workflow,
        ".minitorch/state.json",
    ] {
        assert_eq!(
            student.read(file),
            student.read(&format!("../again/{file}"))
        );
    }
    student.run("update", 0).has("already");
}

#[test]
fn the_next_assignments_runner_keeps_answers_and_fills_in_the_groundwork() {
    let instructor = Sandbox::empty();
    hand_out(&instructor, "hw1", "exercises.'sums/add' = 5");
    hand_out(&instructor, "hw2", "exercises.'means/empty' = 7");
    let mut student = student(&instructor, "hw1");
    answer(&student, SUMS, "sums/add", "b + a");
    answer(&student, MEANS, "means/empty", MEAN);
    student.run("check", 0);
    let before = student.read(SUMS);

    student.course = super::student(&instructor, "hw2").course;
    student.run("status", 0).has("another edition");
    student
        .run("update", 0)
        .has("You are on chapter 2")
        .lacks("Conflict");
    Said(student.read(SUMS)).has("b + a").has(".fold(0,");
    Said(student.read("ASSIGNMENT.md"))
        .has("| means/empty | 7 |")
        .lacks("sums/add");
    assert_eq!(student.states(), ["passed", "open", "locked"]);
    student.run("undo", 0);
    assert_eq!(student.read(SUMS), before);
    student.run("status", 0).has("locked   Means");

    student.run("update", 0);
    student
        .run("check", 0)
        .has("Chapter 2 passed")
        .lacks("another edition");
    student.run("reset sums/add", 0);
    Said(student.read(SUMS)).has("a + b").lacks("unsolved");
}

#[test]
fn moving_into_a_class_and_out_of_it_loses_no_code() {
    let instructor = Sandbox::empty();
    hand_out(&instructor, "hw", "exercises.'sums/add' = 5");
    // This learner happened to write the reference itself.
    let mut learner = Sandbox::workspace("");
    answer(&learner, SUMS, "sums/add", "a + b");
    answer(&learner, SUMS, "sums/add-all", ADD_ALL);
    learner.course = student(&instructor, "hw").course;
    learner.run("update", 0);
    Said(learner.read(SUMS)).has("a + b").has(ADD_ALL);

    hand_out(&instructor, "last", "chapters.2 = 5");
    let mut graduate = student(&instructor, "last");
    graduate.course.clone_from(&instructor.course);
    graduate.run("update", 0);
    Said(graduate.read(SUMS)).has("a + b").lacks("unsolved");
}

#[cfg(unix)]
#[test]
#[ignore = "it builds the runner, and then the kernels with optimisation"]
fn the_runner_installs_and_times_a_kernel_with_no_reference() {
    use std::path::Path;
    use std::process::Command;

    let instructor = Sandbox::on_the_real_course();
    hand_out(
        &instructor,
        "hw",
        "exercises.'cpu-gemm/naive' = 5\nproblems.'cpu-gemm/naive' = 5",
    );
    let student = student(&instructor, "hw");
    let page = student.read("ASSIGNMENT.md");
    let line = page
        .lines()
        .find_map(|line| line.strip_prefix("cargo install "))
        .unwrap();
    let mut install = Command::new("cargo");
    install
        .arg("install")
        .args(line.split(' '))
        .arg("--debug")
        .args(["--root", "installed", "--target-dir"]);
    install.arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("class-runner"));
    Said::by(install.current_dir(instructor.root.join("hw")), 0);

    let run = |arguments: &str, status| {
        let mut runner = Command::new(instructor.root.join("hw/installed/bin/minitorch"));
        Said::by(
            runner.args(arguments.split(' ')).current_dir(&student.root),
            status,
        )
    };
    run("--help", 0)
        .has("submit")
        .lacks("solution")
        .lacks("skip")
        .lacks("instructors");
    run("solution cpu-gemm/naive", 2)
        .has("has no solution")
        .lacks("another edition");
    run("bench", 0).has("Not solved yet: cpu-gemm/naive.");
    run("bench cpu-gemm/threads", 2).has("not assigned");

    let naive = |term: &str| {
        let sum = format!("for p in 0..k {{ c[at] += {term}; }}");
        let code = format!("for at in 0..m * n {{ c[at] = 0.0; {sum} }}");
        answer(&student, crate::bench::NAIVE, "cpu-gemm/naive", &code);
    };
    naive("a[at / n * k + p] * b[p * n + at % n]");
    run("bench", 0)
        .has("GFLOP/s")
        .has("Vendor")
        .lacks("Reference");
    run("bench --json", 0)
        .has("\"student\"")
        .lacks("\"reference\"");
    naive("a[at / n * k + p] * b[p * n]");
    run("bench", 1)
        .has("cpu-gemm/naive fails.")
        .lacks("reference");
    naive("a[at / n * k + p] * b[p * n * n]");
    run("bench", 1).has("out of bounds").lacks("reference");
}
