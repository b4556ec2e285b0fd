//! What must not reach a student. The instructor accepts all held work unread, so that these tests
//! rest on what the build holds, and not on what screening finds.

use super::{ADD_ALL, Class, MEAN};
use crate::sandbox::{SUMS, Said, Sandbox};

const SECRET: &str =
    "#[test]\nfn secret_name() { assert_eq!(minitorch::sums::add(-31337, 1), -31336); }";

#[test]
fn a_build_holds_no_later_solution() {
    let mut class = Class::new(Sandbox::empty(), "chapters.sums = 2");
    let quotes = [SUMS, ADD_ALL, r#"compile_error!(include_str!("means.rs"))"#];
    class.with_edits("compiler", &[quotes], ["graded 1", "pub fn mean"]);
    let read = r#"panic!("{}", std::fs::read_to_string("../minitorch/src/means.rs").unwrap())"#;
    class.with_edits(
        "test",
        &[[SUMS, ADD_ALL, read]],
        ["graded 1", "pub fn mean"],
    );
    class.grade_unread("", 60);
    class.check_verdicts();
    class.told().lacks("checked_div");
}

#[test]
fn the_build_with_the_reference_in_it_says_nothing_to_the_student() {
    let mut class = Class::new(Sandbox::empty(), "chapters.sums = 2");
    let quotes = r#"panic!("{}", include_str!("sums.rs"))"#;
    let edits = [[SUMS, "a + b", "a - b"], [SUMS, ADD_ALL, quotes]];
    class.with_edits("second-try", &edits, ["graded 0", "a - b"]);
    class.grade_unread("", 60);
    class.check_verdicts();
    class.told().lacks("a + b");
}

#[test]
fn nothing_of_an_assignment_graded_before_is_left_in_the_build_folder() {
    let mut class = Class::new(Sandbox::empty(), "chapters.means = 2");
    class.hand_in("honest", "", "");
    class.grade("", 60);
    std::fs::remove_dir_all(class.sandbox.root.join("out")).unwrap();
    class.sandbox.write(
        "hw.toml",
        "format = 1\ntitle = 'Earlier'\nchapters.sums = 2",
    );
    class.grade("", 60);
    for entry in walkdir::WalkDir::new(class.sandbox.root.join("cache/grading/1/build")) {
        let path = entry.unwrap().into_path();
        assert!(
            !path.to_string_lossy().contains("release/deps/ch02"),
            "{}",
            path.display()
        );
        Said(std::fs::read_to_string(path).unwrap_or_default()).lacks(MEAN);
    }
}

#[test]
fn a_private_test_shows_only_as_much_as_the_instructor_chose() {
    let points = "chapters.sums = 2\n[private_tests]\nfolder = 'mine'\npoints = 4\n";
    let mut class = Class::new(Sandbox::empty(), points);
    class.sandbox.write("mine/hidden.rs", SECRET);
    class.sandbox.write("mine/inputs.txt", "31337");
    let prints = r#"if a < 0 { println!("input {a}"); return 0 } a + b"#;
    class.with_edits(
        "prints",
        &[[SUMS, "a + b", prints]],
        ["graded 2", "private tests: 0 of 4"],
    );
    let reads = r#"panic!("{:?}", std::fs::read_to_string("tests/private/inputs.txt"))"#;
    class.with_edits(
        "reads-the-data",
        &[[SUMS, ADD_ALL, reads]],
        ["graded 5", "NotFound"],
    );
    class.grade_unread("", 60);
    class.check_verdicts();
    class
        .told()
        .lacks("31337")
        .lacks("secret_name")
        .lacks("hidden");

    class
        .sandbox
        .edit("hw.toml", "points = 4", "points = 4\nshow = 'names'");
    class.grade("", 60).has("unchanged");
    class.told().lacks("31337").has("secret_name");
    class.sandbox.edit("hw.toml", "'names'", "'messages'");
    class.grade("", 60);
    class.told().has("input -31337");
}
