//! One mistake costs one exercise.

use super::{ADD_ALL, Class, LIB, MEAN, MEDIAN};
use crate::sandbox::{MANIFEST, MEANS, SUMS, Sandbox};

const CARDS: &str = "minitorch/src/cards.rs";

/// Each score is a sum of powers of two, which says what passed. The median is optional.
fn class() -> Class {
    let points = "chapters.means = 4\nexercises = { 'sums/add' = 1, 'sums/add-all' = 2 }";
    Class::new(Sandbox::empty(), points)
}

#[test]
fn code_that_does_not_compile_costs_only_its_own_exercise() {
    let mut class = class();
    class.with_edits(
        "optional",
        &[[MEANS, MEDIAN, "valeus[0]"]],
        ["graded 7", "`valeus`"],
    );
    class.with_edits(
        "bracket",
        &[[SUMS, ADD_ALL, "if true { 7"]],
        ["graded 5", "unclosed"],
    );
    let renamed = [
        [SUMS, "(a: i64, b: i64)", "(x: i64, y: i64)"],
        [SUMS, "a + b", "x + z"],
    ];
    class.with_edits("renamed", &renamed, ["graded 6", "`z`"]);
    let unused = [
        SUMS,
        "/// Adds any",
        "fn unused() -> u8 { \"\" }\n/// Adds any",
    ];
    class.with_edits("helper", &[unused], ["graded 7", "outside any exercise"]);
    // The error is then in the course's tests, and in none of the student's files.
    class.with_edits(
        "private",
        &[[SUMS, "pub fn add(", "fn add("]],
        ["graded 7", "is private"],
    );
    let unmarked = [
        [MEANS, "// exercise: means/median\n", ""],
        [MEANS, MEDIAN, "?"],
    ];
    class.with_edits("unmarked", &unmarked, ["graded 7", "means/median: 0"]);
    class
        .grade("", 60)
        .has("With code that did not compile: s00-optional; s01-bracket;");
    class.check_verdicts();
}

#[test]
fn an_added_module_is_taken_and_an_error_in_another_chapter_is_not() {
    let mut class = class();
    let helped = [
        [SUMS, ADD_ALL, "crate::total(values)"],
        [LIB, "#[track", "mod helpers;\nuse helpers::total;\n#[track"],
        [
            "minitorch/src/helpers.rs",
            "",
            "pub fn total(all: &[i64]) -> i64 { all.iter().sum() }",
        ],
    ];
    for (name, broken) in [
        ("later-chapter", [CARDS, "    0\n", "    (0\n"]),
        ("same-mod-file", [LIB, "panic!(", "pnaic!("]),
    ] {
        class.with_edits(
            name,
            &[&helped[..], &[broken]].concat(),
            ["graded 7", "7 of 7"],
        );
    }
    let scratch = [
        [LIB, "#[track", "mod scratch;\n#[track"],
        [
            "minitorch/src/scratch.rs",
            "",
            "fn experiment() { std::fs::read(oops) }",
        ],
    ];
    class.with_edits(
        "scratch",
        &scratch,
        ["graded 7", "Not used by any assigned file"],
    );
    class.grade("", 60);
    class.check_verdicts();
}

#[test]
fn a_right_exercise_on_a_wrong_one_keeps_its_points() {
    let mut class = class();
    class.with_edits(
        "wrong",
        &[[SUMS, "a + b", "a - b"]],
        ["graded 6", "because of another"],
    );
    let stub = [SUMS, "a + b", crate::sandbox::ADD_STUB];
    class.with_edits("stub", &[stub], ["graded 6", "It is not solved"]);
    // Its own tests have no negative number, so it passes them, and fails the mean's.
    class.with_edits(
        "unnoticed",
        &[[SUMS, "a + b", "a + b.abs()"]],
        ["graded 7", ""],
    );
    let both = [[SUMS, "a + b", "a * b"], [MEANS, MEAN, "sum"]];
    class.with_edits("both-wrong", &both, ["graded 2", "negative_values"]);
    class.grade("", 60);
    class.check_verdicts();
}

#[test]
fn a_private_test_that_is_named_after_an_exercise_shares_its_second_try() {
    let points = "exercises = { 'sums/add' = 1, 'sums/add-all' = 2 }\n\
                  private_tests = { folder = 'mine', points = 8 }";
    let mut class = Class::new(Sandbox::empty(), points);
    let test = |call| format!("#[test]\nfn large() {{ assert_eq!(minitorch::sums::{call}, 70); }}");
    class.sandbox.write("mine/add.rs", &test("add(30, 40)"));
    class
        .sandbox
        .write("mine/add_all.rs", &test("add_all(&[30, 40])"));
    class.with_edits(
        "wrong",
        &[[SUMS, "a + b", "a - b"]],
        ["graded 6", "private tests: 4 of 8"],
    );
    class.grade("", 60);
    class.check_verdicts();
}

#[test]
fn what_only_an_added_crate_or_an_unassigned_file_provides_is_named() {
    let mut class = class();
    let with_crate = [
        [
            MANIFEST,
            "[features]",
            "[dependencies]\nitertools = '0.14'\n[features]",
        ],
        [
            SUMS,
            "/// Adds any",
            "use itertools::Itertools;\n/// Adds any",
        ],
        [SUMS, ADD_ALL, "values.iter().copied().sum1().unwrap_or(0)"],
    ];
    class.with_edits(
        "crate",
        &with_crate,
        ["graded 5", "only the course's crates"],
    );
    let elsewhere = [
        [
            LIB,
            "#[track",
            "fn total(all: &[i64]) -> i64 { all.iter().sum() }\n#[track",
        ],
        [SUMS, ADD_ALL, "crate::total(values)"],
    ];
    class.with_edits(
        "elsewhere",
        &elsewhere,
        ["held", "passes only with code in minitorch/src/lib.rs"],
    );
    class.grade("", 60);
    class.check_verdicts();
}

#[test]
fn an_answer_that_stands_on_the_students_own_later_one_gets_no_zero() {
    let mut class = Class::new(Sandbox::empty(), "exercises.'sums/add' = 1");
    let edits = [
        [SUMS, "a + b", "add_all(&[a, b])"],
        [SUMS, ADD_ALL, "values.iter().sum()"],
    ];
    class.with_edits(
        "ahead",
        &edits,
        ["held", "sums/add passes only with code in"],
    );
    class.grade("", 60);
    class.check_verdicts();
}

#[test]
fn a_broken_function_takes_no_other_in_its_file_with_it() {
    let mut class = class();
    let helpers = "fn safe(sum: i64, n: usize) -> i64 { sum / n.max(1) as i64 }\n\
                   fn middle(all: &[i64]) -> i64 { all[all.len() / 2.0] }\n/// The middle";
    let mean = [MEANS, MEAN, "safe(sum, values.len())"];
    let both = [
        mean,
        [MEANS, "/// The middle", helpers],
        [MEANS, MEDIAN, "middle(values)"],
    ];
    class.with_edits("two-helpers", &both, ["graded 7", "means/median: 0"]);

    let guard = [
        MEANS,
        "let sum",
        "if values.is_empty() { return 0; }\nlet sum",
    ];
    let guarded = [guard, [MEANS, MEAN, "sum / values.len() as i64"]];
    let retyped = [
        MEANS,
        "median(values: &[i64]) -> i64",
        "median(values: &[i64]) -> f64",
    ];
    let cast = [MEANS, MEDIAN, "values[values.len() / 2] as f64"];
    class.with_edits(
        "retyped",
        &[&guarded[..], &[retyped, cast]].concat(),
        ["graded 7", ""],
    );
    let renamed = [MEANS, "pub fn median", "pub fn middle"];
    class.with_edits(
        "renamed",
        &[&guarded[..], &[renamed]].concat(),
        ["graded 7", ""],
    );

    let below = [
        MEANS,
        "values[values.len() / 2]\n    // end exercise",
        "// end exercise\nvalues[oops]",
    ];
    class.with_edits(
        "below-the-marker",
        &[&guarded[..], &[below]].concat(),
        ["graded 7", "`oops`"],
    );

    let parameters = [
        [SUMS, "(a: i64, b: i64)", "(x: i64, y: i64)"],
        [SUMS, "a + b", "x - y"],
        [SUMS, "(values: &[i64])", "(all: &[i64])"],
        [SUMS, "values.iter()", "all.iter()"],
    ];
    class.with_edits(
        "parameters",
        &parameters,
        ["graded 6", "because of another"],
    );
    let unmarked = [
        [SUMS, "// exercise: sums/add\n", ""],
        [SUMS, "a + b", "a - b"],
        [SUMS, "// exercise: sums/add-all", ""],
    ];
    class.with_edits("unmarked", &unmarked, ["graded 6", "because of another"]);

    let modules = [
        [
            LIB,
            "#[track",
            "mod good;\nmod bad;\npub use crate::{bad::middle, good::plus};\n#[track",
        ],
        [
            "minitorch/src/good.rs",
            "",
            "pub fn plus(a: i64, b: i64) -> i64 { a + b }",
        ],
        [
            "minitorch/src/bad.rs",
            "",
            "pub fn middle(all: &[i64]) -> i64 { all[0.5] }",
        ],
        [SUMS, "a + b", "crate::plus(a, b)"],
        [MEANS, MEDIAN, "crate::middle(values)"],
    ];
    class.with_edits("modules", &modules, ["graded 7", "bad.rs"]);
    let tests = "#[cfg(test)]\nmod tests { #[test] fn mine() { std::env::args(); } }\n/// Adds any";
    class.with_edits(
        "unit-tests",
        &[[SUMS, "/// Adds any", tests]],
        ["graded 7", ""],
    );
    class.grade("", 60);
    class.check_verdicts();
}
