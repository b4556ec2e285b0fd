//! Changes that stop halfway, here because the disk is full.

use std::fs;

use crate::sandbox::{ADD_STUB, SUMS, Said, Sandbox};
use crate::submit::packed;
use crate::update::{CARDS, course_and_workspace, snapshot};

const ANSWER: &str = "my_own_count()";

/// Makes the next write in `folder` fail. Each file is written as a draft first.
fn fill(workspace: &Sandbox, folder: &str) {
    let folder = workspace.root.join(folder);
    fs::create_dir_all(&folder).unwrap();
    std::os::unix::fs::symlink("/dev/full", folder.join(".minitorch-draft")).unwrap();
}

/// A workspace with an answer, whose course has moved that exercise to the end of `file`.
fn with_a_move_to(file: &str) -> (Sandbox, Sandbox) {
    let (course, workspace) = course_and_workspace("");
    workspace.edit(CARDS, r#"crate::unsolved("cards/count", ())"#, ANSWER);
    let there = fs::read_to_string(course.root.join(file)).unwrap_or_default();
    course.write(file, &(there + &course.read(CARDS)));
    fs::remove_file(course.root.join(CARDS)).unwrap();
    course.edit("chapters/04-cards/chapter.toml", CARDS, file);
    (course, workspace)
}

fn has_the_answer_in_a_file(workspace: &Sandbox) -> bool {
    snapshot(workspace)
        .values()
        .any(|text| text.contains(ANSWER))
}

#[test]
fn an_answer_that_update_was_moving_is_still_in_a_file_and_submit_fails() {
    let (_course, workspace) = with_a_move_to("minitorch/src/deck/count.rs");
    fill(&workspace, "minitorch/src/deck");
    workspace.run("update", 2).has("No space left");
    assert!(has_the_answer_in_a_file(&workspace));
    workspace
        .run("submit", 2)
        .has("stopped halfway")
        .has("minitorch undo")
        .lacks("Hand that");
    Said(packed(&workspace)[CARDS].clone()).has(ANSWER);

    workspace.run("undo", 0).lacks("halfway");
    workspace.run("update", 0).lacks("halfway");
    workspace.run("submit", 0);
}

#[test]
fn an_answer_that_undo_was_moving_back_is_still_in_a_file() {
    let (_course, workspace) = with_a_move_to("exercises/tests/ch01_sums.rs");
    workspace.run("update", 0);
    fill(&workspace, "minitorch/src");
    workspace.run("undo", 2).has("No space left");
    assert!(has_the_answer_in_a_file(&workspace));
    workspace.run("submit", 2).has("stopped halfway");
    workspace.run("undo", 0);
    Said(workspace.read(CARDS)).has(ANSWER);
}

#[test]
fn an_answer_reaches_a_file_that_exists_before_it_leaves_its_own() {
    let (course, mut workspace) = with_a_move_to("minitorch/tools/all.rs");
    course.write(CARDS, "// Moved.\n");
    let earlier = Sandbox::course();
    earlier.write("minitorch/tools/all.rs", "// Tools.\n");
    workspace.course = earlier.root.clone();
    workspace.run("update", 0);

    workspace.course = course.root.clone();
    fill(&workspace, "minitorch/tools");
    workspace.run("update", 2).has("No space left");
    assert!(has_the_answer_in_a_file(&workspace));
}

#[test]
fn every_command_announces_it_first() {
    for change in ["skip", "reset sums", "solution sums --apply"] {
        let workspace = Sandbox::workspace("");
        workspace.edit(SUMS, ADD_STUB, "b + a");
        fill(&workspace, "minitorch/src");
        workspace.run(change, 2).has("No space left");
        for command in [
            "",
            "status --json",
            "hint",
            "check",
            "solution 1",
            "bench",
            "submit",
            "update",
        ] {
            let output = workspace.command(command).output().unwrap();
            let first = if command.is_empty() {
                output.stdout
            } else {
                output.stderr
            };
            let first = Said(String::from_utf8(first).unwrap().lines().take(2).collect());
            first
                .has(&format!("`minitorch {change}"))
                .has("stopped halfway")
                .has("`minitorch undo`");
        }
        workspace.run("undo", 0);
        workspace.run("status", 0).lacks("halfway");
    }
}
