use std::fs::File;
use std::time::SystemTime;

use crate::sandbox::{ADD_STUB, MANIFEST, MEANS, SUMS, Said, Sandbox};

/// A workspace at chapter 1 with `code` as the body of `add`.
fn adding_with(code: &str) -> Sandbox {
    let workspace = Sandbox::workspace("");
    workspace.edit(SUMS, ADD_STUB, code);
    workspace
}

#[test]
fn passing_unlocks_and_failing_does_not() {
    let workspace = adding_with("a + b");
    workspace
        .run("check", 1)
        .has("✓ sums/add ")
        .has("sums/add-all is not solved")
        .has("sums.rs:13");
    assert_eq!(workspace.states(), ["open", "locked", "locked"]);

    workspace.run("solution sums/add-all --apply", 0);
    workspace
        .run("check", 0)
        .has("Count your change")
        .has("chapter 2 (Means)");
    Said(workspace.read(MANIFEST)).has(r#"default = ["means"]"#);

    workspace.run("solution means/empty --apply", 0);
    workspace
        .run("check", 0)
        .has("· means/median")
        .has("✓ together");
    workspace.run("check 1", 0);
    assert_eq!(workspace.states(), ["passed", "passed", "open"]);
}

#[test]
fn only_the_first_failure_is_shown_with_what_the_learner_printed() {
    let said = adding_with(r#"println!("a is {a}"); a - b"#).run("check", 1);
    said.has("one and two")
        .has("a is 1\n")
        .has("in test add::small")
        .has("01-sums.html");
    said.lacks("a hundred")
        .lacks("backtrace")
        .lacks("test result")
        .lacks("not solved");
}

#[test]
fn a_compile_error_is_the_compilers() {
    adding_with("a + c")
        .run("check", 1)
        .has("cannot find value `c`")
        .has("sums.rs:6")
        .lacks("\x1b");
}

#[test]
fn an_unsolved_earlier_exercise_is_named() {
    let workspace = Sandbox::workspace("--from 2");
    workspace.run("reset sums/add", 0);
    workspace
        .run("check", 1)
        .has("means/empty needs sums/add, from chapter 1")
        .has("sums.rs:6");
    workspace.run("hint", 0).has("for sums/add");
}

#[test]
fn an_endless_loop_is_stopped_and_its_output_capped() {
    let workspace = adding_with(r#"loop { println!("{a} {b}") }"#);
    let said = Said::by(workspace.command("check").env("MINITORCH_TIMEOUT", "1"), 1);
    said.has("sums/add: test add::small was stopped after 1 s");
    assert!(said.0.len() < 2000);
}

#[test]
#[cfg(target_os = "linux")]
fn endless_allocation_is_stopped() {
    let workspace = adding_with("loop { std::mem::forget(vec![a + b; 1 << 20]) }");
    workspace.edit(
        "exercises/tests/ch01_sums.rs",
        "#[test]\n    fn large",
        "fn large",
    );
    workspace
        .run("check", 1)
        .has("test add::small was stopped at 2 GiB");
}

#[test]
fn crashes_are_named() {
    for (code, words) in [
        ("add(b, a) + 1", "overflowed its stack"),
        ("std::process::abort()", "test add::small crashed"),
        ("std::process::exit(0)", "ended the process"),
    ] {
        adding_with(code)
            .run("check", 1)
            .has(words)
            .has("✗ sums/add ");
    }
}

#[test]
fn a_panic_while_panicking_shows_no_backtrace() {
    let code = r#"struct Bomb; impl Drop for Bomb { fn drop(&mut self) { panic!("in drop") } }
        let _bomb = Bomb; panic!("first {a} {b}")"#;
    adding_with(code)
        .run("check", 1)
        .has("in drop")
        .has("crashed")
        .lacks("core::panicking");
}

#[test]
fn skipped_tests_show_and_do_not_block() {
    let workspace = Sandbox::workspace("--from cards");
    let said = Said::by(workspace.command("check").env("NO_CARDS", "1"), 0);
    said.has("- cards/count")
        .has("count::once and 1 more: there is no card reader")
        .lacks("✓");
    assert_eq!(said.0.matches("backend: cardboard").count(), 1);
}

#[test]
fn an_exercise_without_tests_never_passes() {
    let workspace = Sandbox::workspace("--solved");
    workspace.write("exercises/tests/ch04_cards.rs", "");
    workspace.run("check", 1).has("cards/count has no tests");
}

#[test]
fn a_file_restored_with_its_old_date_is_rebuilt() {
    let workspace = Sandbox::workspace("--solved");
    workspace.run("check 1", 0);
    workspace.edit(SUMS, "a + b", "a - b");
    let file = File::options()
        .append(true)
        .open(workspace.root.join(SUMS))
        .unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    workspace.run("check 1", 1);
}

#[test]
fn a_shared_target_folder_is_not_used() {
    let (workspace, shared) = (Sandbox::workspace(""), Sandbox::empty());
    let mut check = workspace.command("check");
    Said::by(
        check
            .env("CARGO_TARGET_DIR", &shared.root)
            .env("CARGO_BUILD_BUILD_DIR", &shared.root),
        1,
    );
    assert_eq!(shared.root.read_dir().unwrap().count(), 0);
}

#[test]
fn isolate_finds_the_earlier_exercise_at_fault() {
    let workspace = Sandbox::workspace("--from 2");
    workspace.edit(SUMS, "a + b", "b + a");
    workspace
        .run("check --isolate", 1)
        .has("No earlier exercise is at fault");

    workspace.run("solution means --apply", 0);
    workspace.edit(SUMS, "add(sum, value)", "add(sum, value.abs())");
    let before = workspace.read(SUMS);
    workspace
        .run("check --isolate", 1)
        .has("The fault is in sums/add-all");
    assert_eq!(workspace.read(SUMS), before);
}

#[test]
fn isolate_finds_a_later_exercise_that_an_earlier_test_runs() {
    let workspace = Sandbox::workspace("--solved");
    let test = "exercises/tests/ch01_sums.rs";
    workspace.edit(
        test,
        "[1, 2, 4]), 7",
        "[1, 2, 4]), minitorch::means::mean(&[7])",
    );
    workspace.edit(SUMS, "a + b", "b + a");
    workspace.edit(MEANS, "sum.checked_div", "(sum / 2).checked_div");
    workspace
        .run("check 1 --isolate", 1)
        .has("The fault is in means/empty");
}

#[test]
fn hints_come_one_at_a_time_for_the_failing_exercise() {
    let workspace = adding_with("a + b");
    workspace
        .run("hint", 0)
        .has("Hint 1 of 3 for sums/add-all")
        .lacks("Hint 2");
    workspace
        .run("hint add-all", 0)
        .has("Hint 2")
        .lacks("Hint 3");
    for _ in 0..2 {
        workspace
            .run("hint sums/add-all", 0)
            .has("Hint 3")
            .has("minitorch solution sums/add-all");
    }
}

#[test]
fn one_exercise_is_checked_alone_and_unlocks_nothing() {
    let workspace = Sandbox::workspace("--from means");
    workspace.run("check means/median", 1).has("not solved yet");
    workspace.run("solution means/median --apply", 0);
    workspace.run("check median", 0).lacks("means/empty");
    assert_eq!(workspace.states(), ["skipped", "open", "locked"]);
    workspace.run("check cards/count", 2).has("locked");
}

#[test]
fn a_filled_in_chapter_stays_skipped_until_it_holds_the_learners_code() {
    let workspace = Sandbox::workspace("--from means");
    workspace.run("check sums", 0);
    assert_eq!(workspace.states()[0], "skipped");
    workspace.edit(SUMS, "a + b", "b + a");
    workspace
        .run("check sums", 0)
        .has("minitorch solution sums/add`");
    assert_eq!(workspace.states()[0], "passed");
}

#[test]
fn an_answer_that_reaches_a_later_stub_is_not_told_to_take_that_solution() {
    let workspace = Sandbox::workspace("");
    workspace.edit(SUMS, ADD_STUB, "add_all(&[a, b])");
    workspace
        .run("check", 1)
        .has("comes later")
        .has("--isolate")
        .has("hint sums/add`")
        .lacks("--apply");
}

#[test]
fn a_pass_recaps_the_chapter_and_lists_what_is_optional() {
    let (course, workspace) = crate::update::course_and_workspace("--from means");
    let manifest = "chapters/02-means/chapter.toml";
    course.edit(
        manifest,
        "\n\n[[",
        "\nrecap = [\"A mean needs a value.\"]\n\n[[",
    );
    workspace.run("solution means/empty --apply", 0);
    workspace
        .run("check", 0)
        .has("- A mean needs a value.")
        .has("minitorch check means/median");
}
