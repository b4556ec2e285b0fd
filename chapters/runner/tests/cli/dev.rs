use crate::sandbox::{MANIFEST, SUMS, Said, Sandbox};

const ANSWER: &str = "values.iter().fold(0, |sum, &value| add(sum, value))";

#[test]
fn a_sound_course_passes_and_is_timed() {
    let sandbox = Sandbox::empty();
    sandbox
        .run("dev check", 0)
        .has("No problems in 3 of 3")
        .has("01-sums: add, add-all");
    sandbox
        .run("dev latency sums", 0)
        .has("Save to verdict")
        .has("01-sums");
}

#[test]
fn a_wrong_answer_must_fail_and_be_told_why() {
    let course = Sandbox::course();
    let entry = |mistake: &str, code: &str, says: &str| {
        format!(
            "[[wrong]]\nexercise = 'add'\nmistake = '{mistake}'\n\
             replace = 'a + b'\nwith = '{code}'\nsays = '{says}'\n"
        )
    };
    let entries = [
        entry("Subtracts", "a - b", "one and two"),
        entry("Multiplies", "a * b", "not a product"),
        entry("Commutes", "b + a", "one and two"),
    ];
    let file = "chapters/01-sums/wrong.toml";
    course.write(file, &format!("format = 1\n{}", entries.concat()));
    let said = course.run("dev check sums --quick", 1);
    said.has("lets a mistake pass: Commutes")
        .has(r#"without saying "not a product""#);
    said.lacks("Subtracts")
        .has("Problems found: 2")
        .has("01-sums: add-all");

    course.edit(file, "replace = 'a + b'", "replace = 'a + c'");
    course
        .run("dev check --no-build", 1)
        .has("must occur once in the region, not 0 times");
}

#[cfg(unix)]
#[test]
fn mutants_within_a_region_are_judged_and_survivors_named() {
    use std::os::unix::fs::PermissionsExt;
    use std::{env, fs};

    // A stand-in lists changes to the `+` of `a + b`, and one to the line above the region.
    let mutants = [(6, "-"), (6, "+ 0 +"), (6, "=>"), (4, "")].map(|(line, replacement)| {
        let [start, end] = [7, 8].map(|column| serde_json::json!({"line": line, "column": column}));
        serde_json::json!({
            "name": format!("a {replacement} b"),
            "file": SUMS,
            "span": {"start": start, "end": end},
            "replacement": replacement,
        })
    });
    let sandbox = Sandbox::empty();
    sandbox.write(
        "cargo-mutants",
        &format!("#!/bin/sh\necho '{}'\n", serde_json::json!(mutants)),
    );
    fs::set_permissions(
        sandbox.root.join("cargo-mutants"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let path = format!("{}:{}", sandbox.root.display(), env::var("PATH").unwrap());
    let said = Said::by(sandbox.command("dev mutants sums").env("PATH", path), 1);
    said.has("survived: sums/add: a + 0 + b")
        .has("Caught 1 of the 2 mutants that compile");
}

#[test]
fn skips_are_reported_and_can_be_denied() {
    let sandbox = Sandbox::empty();
    for (option, status) in [("", 0), ("--deny-skips", 1)] {
        let mut command = sandbox.command(&format!("dev check cards --quick --keep walk {option}"));
        Said::by(command.env("NO_CARDS", "1"), status).has("there is no card reader");
    }
}

#[test]
fn a_folder_that_is_not_scratch_is_refused() {
    Sandbox::workspace("")
        .run("dev check --keep .", 2)
        .has("did not write");
}

#[test]
fn faults_in_the_sources_are_found_by_reading() {
    let sums = "chapters/01-sums/chapter.toml";
    for (file, old, new, words) in [
        (sums, "\"a nudge\", ", "", "sums/add: it needs three hints"),
        (
            sums,
            "pseudocode",
            ANSWER,
            "its answer is in a hint of sums/add",
        ),
        (
            SUMS,
            "/// Adds any",
            "// exercise: sums/more\n// end exercise\n///",
            "lists sums/more",
        ),
        (
            MANIFEST,
            r#"means = ["sums"]"#,
            "means = []",
            "must enable `sums`",
        ),
        (
            "exercises/Cargo.toml",
            "minitorch/means",
            "minitorch/sums",
            "[[test]] `ch02_means`",
        ),
        (
            "chapters/tracks.toml",
            "[2]",
            "[3]",
            "track middle: there is no chapter 3",
        ),
        (
            "book/src/SUMMARY.md",
            "- [Cards](chapters/04-cards.md)",
            "",
            "does not list",
        ),
        (
            "book/src/chapters/01-sums.md",
            "sums.rs:add",
            "sums.rs",
            "is in the page chapters/01-sums",
        ),
        (
            "minitorch/src/cards.rs",
            "pub fn",
            &format!("fn f() {{ {ANSWER} }} pub fn"),
            "is in minitorch/src/cards.rs",
        ),
    ] {
        let course = Sandbox::course();
        course.edit(file, old, new);
        course.run("dev check --no-build", 1).has(words);
    }
}

#[test]
fn faults_in_the_stages_are_found_by_walking() {
    let course = Sandbox::course();
    course.edit("chapters/01-sums/chapter.toml", r#"["a", "b"]"#, r#"["a"]"#);
    course.edit(
        "exercises/tests/ch01_sums.rs",
        "[1, 2, 4]), 7",
        "[1, 2, 4]), 8",
    );
    course.edit(
        "exercises/tests/ch02_means.rs",
        "mean(&[]), 0",
        "mean(&[0]), 0",
    );
    course.edit(
        "exercises/tests/ch02_means.rs",
        "mod median {\n    #[test]",
        "mod median {",
    );
    let needs_median = "count(), minitorch::means::median(&[0]) as usize";
    course.edit("exercises/tests/ch04_cards.rs", "count(), 0", needs_median);
    let said = course.run("dev check", 1);
    said.has("unused variable: `b`")
        .has("sums/add-all fails")
        .has("means/empty passes unsolved");
    said.has("optional exercises as handed out, cards/count fails")
        .has("means/median has no tests");
}

#[test]
fn a_new_exercise_is_sound_once_its_hints_and_tests_are_written() {
    let course = Sandbox::course();
    let line = course.read(SUMS).lines().count() + 3;
    let twice = "/// Doubles.\npub fn twice(a: i64) -> i64 {\n    a * 2\n}\n";
    course.write(SUMS, &(course.read(SUMS) + twice));
    let command = format!("dev new-exercise 1/twice --file {SUMS} --uses a --lines");
    course.run(&format!("{command} 6"), 2).has("do not nest");
    course
        .run(&format!("{command} 9-900"), 2)
        .has("has no lines");
    course
        .run(&format!("{command} {line}"), 0)
        .has("three hints");
    course.run(&format!("{command} {line}"), 2).has("already");
    course
        .run("dev check --no-build", 1)
        .has("sums/twice: it needs three hints");

    course.edit(
        "chapters/01-sums/chapter.toml",
        r#"["", "", ""]"#,
        r#"["a", "b", "c"]"#,
    );
    let test = "assert_eq!(minitorch::sums::twice(21), 42)";
    course.edit(
        "exercises/tests/ch01_sums.rs",
        r#"todo!("write this test")"#,
        test,
    );
    course.run("dev check sums", 0);
}

#[test]
fn a_name_in_gives_away_or_barred_must_exist() {
    let course = Sandbox::course();
    let file = "chapters/01-sums/chapter.toml";
    let uses = "uses = [\"values\"]";
    course.edit(
        file,
        uses,
        &format!("{uses}\ngives_away = ['sums/add']\nbarred = ['median']"),
    );
    course.run("dev check --no-build", 0);

    course.edit(
        file,
        "['sums/add']",
        "['sums/ad', 'sums/add-all', 'means/empty']",
    );
    course.edit(file, "['median']", "['media']");
    course
        .run("dev check --no-build", 1)
        .has("names sums/ad, which is no earlier exercise")
        .has("names sums/add-all, which")
        .has("names means/empty, which")
        .has("`barred` names media,");
}
