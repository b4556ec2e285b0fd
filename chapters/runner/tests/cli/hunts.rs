//! Bug hunts, for a learner and for a class.

use minitorch_coursework::course::Region;

use crate::sandbox::{MEANS, Said, Sandbox};

const REGRESSION: &str = "exercises/tests/hunts/cold/regression.rs";
const ID: &str = "means/hunt-cold";

const RIGHT: &str = "fold(i64::MIN, i64::max)";
const BUG: &str = "fold(0, i64::max)";
const POOR_FIX: &str = "fold(-10, i64::max)";
const GOOD_TEST: &str = "assert_eq!(minitorch::means::highest(&[-3, -1]), -1);";
const IDLE_TEST: &str = "assert_eq!(minitorch::means::highest(&[3, 1]), 3);";

/// The small course with one more function, and a hunt for a bug in it.
fn course_with_a_hunt() -> Sandbox {
    let course = Sandbox::course();
    let highest = format!(
        "\npub fn highest(values: &[i64]) -> i64 {{\n    values.iter().copied().{RIGHT}\n}}\n"
    );
    course.write(MEANS, &(course.read(MEANS) + &highest));
    course.write(
        "chapters/hunts/cold/hunt.toml",
        &format!(
            "format = 1\nchapter = 'means'\ntitle = 'It is never below zero'\n\
             hints = ['try less', 'try a loop', 'where does it start?']\n\
             lesson = 'Zero is not the least number.'\n\
             bug = {{ file = '{MEANS}', replace = '{RIGHT}', with = '{BUG}' }}\n\
             [[poor_fix]]\nmistake = 'starts a little lower'\n\
             patch = {{ file = '{MEANS}', replace = '{BUG}', with = '{POOR_FIX}' }}\n"
        ),
    );
    course.write(
        "chapters/hunts/cold/regression.rs",
        &format!(
            "//! In winter, the highest of -3 and -1 is 0.\n\n#[test]\nfn reproduces_the_report() {{\n    \
             // exercise: {ID}\n    {GOOD_TEST}\n    // end exercise\n}}\n"
        ),
    );
    course.write(
        "chapters/hunts/cold/behaviour.rs",
        "#[test]\nfn far_below() {\n    assert_eq!(minitorch::means::highest(&[-70]), -70);\n}\n",
    );
    course
}

fn write_test(sandbox: &Sandbox, folder: &str, code: &str) {
    let file = format!("{folder}/{REGRESSION}");
    let text = sandbox.read(&file);
    sandbox.write(
        &file,
        &Region::find(&text, &file, ID).unwrap().replace(code),
    );
}

fn inside(parent: &Sandbox, folder: &str) -> Sandbox {
    let mut sandbox = Sandbox::empty();
    sandbox.root = parent.root.join(folder);
    sandbox.course.clone_from(&parent.course);
    sandbox
}

#[test]
fn a_hunt_needs_a_test_that_shows_the_bug_and_a_fix_of_its_cause() {
    let course = course_with_a_hunt();
    course
        .run("new hunt --hunt hot", 2)
        .has("cold, after chapter 2");
    course.run("new hunt --hunt cold", 0);
    let hunter = inside(&course, "hunt");
    let check = |status| {
        let said = hunter.run("check", status);
        said.lacks("means.rs").lacks("another edition");
        said
    };

    check(1)
        .has("First write a regression test")
        .has(REGRESSION);
    write_test(&hunter, ".", GOOD_TEST);
    check(1).has("Your regression test fails");
    hunter.edit(MEANS, BUG, POOR_FIX);
    check(1).has("only the report's example");
    hunter.edit(MEANS, POOR_FIX, "max().unwrap_or(i64::MIN)");
    write_test(&hunter, ".", IDLE_TEST);
    check(1).has("passes on the library as it was handed out");
    hunter.write(MEANS, &(hunter.read(MEANS) + "pub fn is_fixed() {}\n"));
    write_test(&hunter, ".", "minitorch::means::is_fixed();");
    check(1).has("does not compile with the library as it was handed out");

    write_test(&hunter, ".", GOOD_TEST);
    check(0).has("The bug is fixed").has("This hunt is over");
    assert_eq!(hunter.states()[2], "locked");
    hunter.run("hint hunt-cold", 0).has("try less");
    let solution = hunter.run("solution hunt-cold", 0);
    solution.has("Zero is not the least").has(MEANS).has(RIGHT);
}

#[test]
fn an_ordinary_workspace_has_no_bug_and_is_offered_the_hunt() {
    let course = course_with_a_hunt();
    course.run("new work --from 2", 0);
    let learner = inside(&course, "work");
    Said(learner.read(MEANS)).has(RIGHT);
    assert!(!learner.root.join(REGRESSION).exists());

    learner.run("solution 2 --apply", 0);
    learner.run("check", 0).has("new ../hunt-cold --hunt cold");
    learner.run("new ../hunt-cold --hunt cold", 0);
    let hunter = inside(&course, "hunt-cold");
    for command in ["skip", "depth guided", "reset 2", "check --isolate"] {
        hunter.run(command, 2).has("hunt");
    }
    hunter.run("submit", 0);
    course.run("new again --restore hunt-cold/submission.zip", 0);
    let restored = inside(&course, "again");
    restored
        .run("check", 1)
        .has("First write a regression test");
}

#[test]
fn a_class_gets_the_bug_without_its_place_and_is_graded_on_both_halves() {
    let course = course_with_a_hunt();
    let mixed = "format = 1\ntitle = 'Hunt'\nhunts.cold = 10\nchapters.1 = 5\n";
    course.write("hw.toml", mixed);
    course.run("class show hw.toml", 2).has("of their own");
    course.edit("hw.toml", "chapters.1 = 5\n", "");
    course.run("class starter hw.toml --out out", 0);
    for entry in walkdir::WalkDir::new(course.root.join("out")) {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap_or_default();
        Said(text)
            .lacks(RIGHT)
            .lacks(GOOD_TEST)
            .lacks("Zero is not");
    }

    let mut class = inside(&course, ".");
    class.course = course.root.join("out/runner/class-edition");
    // This one mends the bug in a region that was handed out solved, in another file.
    let elsewhere = "{ let _ = values; i64::MIN }";
    let students = [
        ("a-right", RIGHT, GOOD_TEST, "10"),
        ("b-idle-test", RIGHT, IDLE_TEST, "0"),
        ("c-poor-fix", POOR_FIX, GOOD_TEST, "0"),
        ("d-no-fix", BUG, GOOD_TEST, "0"),
        ("e-broken", "fold(", GOOD_TEST, "0"),
        (
            "f-two-files",
            "fold(crate::sums::add_all(&[]), i64::max)",
            GOOD_TEST,
            "10",
        ),
    ];
    for (name, fix, test, _) in students {
        let folder = format!("class/{name}");
        class.run(&format!("new {folder}"), 0);
        class.edit(&format!("{folder}/{MEANS}"), BUG, fix);
        write_test(&class, &folder, test);
    }
    class.edit(
        "class/f-two-files/minitorch/src/sums.rs",
        "values.iter().fold(0, |sum, &value| add(sum, value))",
        elsewhere,
    );
    inside(&class, "class/a-right")
        .run("check", 0)
        .has("The bug is fixed");
    inside(&class, "class/b-idle-test")
        .run("check", 1)
        .has("as it was handed out");

    course.run("grade class --assignment hw.toml --out results", 0);
    let grades = Said(course.read("results/grades.csv"));
    grades.lacks("like the");
    for (name, .., score) in students {
        grades.has(&format!("{name},graded,{score},"));
    }
}

#[test]
fn dev_check_finds_a_hunt_that_is_unsound() {
    let course = course_with_a_hunt();
    course
        .run("dev check --hunts", 0)
        .has("Tested the hunt cold");

    course.edit(
        "chapters/hunts/cold/behaviour.rs",
        "[-70]), -70",
        "[-7]), -7",
    );
    let said = course.run("dev check --hunts", 1);
    said.has("no test of behaviour fails with a fix of cold that starts a little lower");

    course.edit("chapters/hunts/cold/hunt.toml", "try less", "read means.rs");
    course
        .run("dev check --no-build", 1)
        .has("a hint names means.rs");
}
