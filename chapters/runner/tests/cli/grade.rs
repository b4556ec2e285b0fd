//! Grading a class, from the command to the files.

use std::fs;

use crate::sandbox::{SUMS, Said, Sandbox};

const GRADE: &str = "grade class/submissions --roster class/roster.csv --assignment hw.toml";

/// Five students: right, slow, wrong, broken and missing. Each exercise and the private test earn 10.
fn class() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "hw.toml",
        "format = 1\ntitle = 'Sums'\nchapters.sums = 20\nprivate_tests = { folder = 'mine', points = 10 }\n",
    );
    sandbox.write(
        "mine/more.rs",
        "#[test]\nfn signs() { assert_eq!(minitorch::sums::add(-4, 1), -3); }\n",
    );
    sandbox.run("class sample hw.toml --out class --students 5", 0);
    sandbox
}

#[track_caller]
fn grade(sandbox: &Sandbox, options: &str, status: i32) -> Said {
    let mut command = sandbox.command(&format!("{GRADE} {options}"));
    Said::by(
        command.env("MINITORCH_CACHE", sandbox.root.join("cache")),
        status,
    )
}

/// The first three columns.
fn scores(sandbox: &Sandbox, out: &str) -> Vec<String> {
    let table = sandbox.read(&format!("{out}/grades.csv"));
    let rows = table
        .lines()
        .skip(1)
        .map(|row| row.split(',').take(3).collect::<Vec<_>>().join(" "));
    rows.collect()
}

const SCORES: [&str; 5] = [
    "Amara Okafor graded 30",
    "Björn Lindqvist graded 30",
    "Chen Wei graded 20",
    "Dalia Haddad graded 20",
    "Émile Moreau missing 0",
];

#[test]
fn a_second_run_does_only_what_has_changed() {
    let sandbox = class();
    let unchanged = |options| {
        grade(&sandbox, &format!("--out out {options}"), 0)
            .0
            .matches("unchanged")
            .count()
    };
    grade(&sandbox, "--out out", 0)
        .has("[4/4]")
        .has("4 graded, 1 missing");
    assert_eq!(scores(&sandbox, "out"), SCORES);
    assert_eq!(unchanged(""), 4);

    // An interrupted run lacks some records.
    let first = fs::read_dir(sandbox.root.join("out/records/students"))
        .unwrap()
        .next()
        .unwrap();
    fs::remove_file(first.unwrap().path()).unwrap();
    sandbox.run("class report out", 0).has("1 ungraded");
    assert_eq!(unchanged(""), 3);

    grade(&sandbox, "--out out --student s1002", 0)
        .has("[1/1] Björn")
        .lacks("unchanged");
    assert_eq!(scores(&sandbox, "out"), SCORES);

    // One student's work alone, under their login, leaves the others as they are.
    sandbox.run("new s1004 --solved", 0);
    let alone = |options: &str, status| {
        let line = format!("grade s1004 --assignment hw.toml --out out --student s1004 {options}");
        Said::by(
            sandbox
                .command(&line)
                .env("MINITORCH_CACHE", sandbox.root.join("cache")),
            status,
        )
    };
    alone("", 0).has("4 graded, 1 missing");
    assert_eq!(unchanged(""), 3);

    sandbox.run("new again --solved", 0);
    let mut submit =
        sandbox.command("submit --out ../class/submissions/weichen_LATE_1003_60000_a.zip");
    Said::by(submit.current_dir(sandbox.root.join("again")), 0);
    sandbox.edit("hw.toml", "points = 10", "points = 15");
    assert_eq!(unchanged(""), 2);
    assert_eq!(
        scores(&sandbox, "out")[1..3],
        ["Björn Lindqvist graded 35", "Chen Wei graded 35"]
    );
    assert!(sandbox.read("out/grades.csv").contains(",late,"));

    sandbox.edit("mine/more.rs", "-3", "3");
    grade(&sandbox, "--out out --student s1002", 2).has("leave out `--student`");
    grade(&sandbox, "--out out", 2).has("signs");
    sandbox.run("class new other.toml 2", 0);
    sandbox
        .run(
            "grade class/submissions --assignment other.toml --out out",
            2,
        )
        .has("holds the results of \"Sums\"");
}

#[test]
fn an_exercise_of_ones_own_is_handed_out_graded_and_flagged_if_copied() {
    let course = Sandbox::course();
    let answer = "let (mut steps, mut value) = (0, a);\n\
        while value > 1 { value = if value % 2 == 0 { value / 2 } else { 3 * value + 1 }; steps += 1; }\n\
        steps";
    let first = course.read(SUMS).lines().count() + 3;
    let function = format!("/// Collatz's steps.\npub fn steps(a: i64) -> i64 {{\n{answer}\n}}\n");
    course.write(SUMS, &(course.read(SUMS) + &function));
    let lines = format!("{first}-{}", first + 2);
    course.run(
        &format!("dev new-exercise 1/steps --file {SUMS} --uses a --lines {lines}"),
        0,
    );
    let test = "assert_eq!(minitorch::sums::steps(27), 111)";
    course.edit(
        "exercises/tests/ch01_sums.rs",
        r#"todo!("write this test")"#,
        test,
    );
    course.write(
        "hw.toml",
        "format = 1\ntitle = 'Steps'\nexercises.'sums/steps' = 10\n",
    );
    course.run("class starter hw.toml --out handout", 0);

    let starter = course.read(&format!("handout/starter/{SUMS}"));
    let stub = r#"crate::unsolved("sums/steps", a)"#;
    assert!(
        starter.contains(stub) && !starter.contains("% 2"),
        "{starter}"
    );
    let own = "if a == 1 { 0 } else { 1 + steps([a / 2, 3 * a + 1][a as usize % 2]) }";
    let renamed = answer.replace("value", "n").replace("; ", "; // mine\n");
    for (name, code) in [("ada", own), ("bo", &renamed), ("cy", stub)] {
        course.write(&format!("work/{name}/{SUMS}"), &starter.replace(stub, code));
    }
    let mut grade = course.command("grade work --assignment hw.toml --out out");
    Said::by(grade.env("MINITORCH_CACHE", course.root.join("cache")), 0)
        .has("Flagged for integrity: bo\n");
    assert_eq!(
        scores(&course, "out"),
        ["ada graded 10", "bo graded 10", "cy graded 0"]
    );
}

#[test]
fn wrong_use_is_refused_before_anything_is_built() {
    let sandbox = class();
    grade(&sandbox, "--out class/submissions/out", 2).has("among the submissions");
    grade(&sandbox, "--out out --student nobody", 2).has("no student or group `nobody`");
    grade(&sandbox, "--out out --shard 0/2", 2).has("The first is 1/8");
    sandbox
        .run("grade class/submissions --out out", 2)
        .has("no kernel chapters");
    sandbox.run("class time out", 2).has("holds no results");
    assert!(!sandbox.root.join("out").exists());
}
