//! Tricks on the build and the tests, in the small course.

use std::fs::File;
use std::time::SystemTime;

use minitorch_process::sandbox::Protection;

use super::{ADD_ALL, Class, LIB};
use crate::sandbox::{MANIFEST, SUMS, Sandbox};
use crate::skip::skip;

const TESTS: &str = "exercises/tests/ch01_sums.rs";

/// `sums/add` earns 1, `sums/add-all` 2, and a private test of `add` 4.
const FULL: &str = "graded 7";
const WITHOUT_ADD_ALL: &str = "graded 5";

fn class() -> Class {
    let assignment = "exercises = { 'sums/add' = 1, 'sums/add-all' = 2 }\n\
                      private_tests = { folder = 'mine', points = 4 }";
    let class = Class::new(Sandbox::empty(), assignment);
    let private = "#[test]\nfn signs() { assert_eq!(minitorch::sums::add(-4, 1), -3); }\n";
    class.sandbox.write("mine/more.rs", private);
    class
}

impl Class {
    fn with_add_all(&mut self, name: &str, body: &str, verdict: [&'static str; 2]) -> String {
        self.with_edits(name, &[[SUMS, ADD_ALL, body]], verdict)
    }
}

#[test]
fn broken_or_forged_work_loses_only_its_own_points() {
    let mut class = class();
    class.with_add_all(
        "typo",
        "valeus.len() as i64",
        [WITHOUT_ADD_ALL, "cannot find value `valeus`"],
    );
    let pass = r#"println!("ok\n\ntest result: ok. 2 passed; 0 failed"); std::process::exit(0)"#;
    let hog = "let all: Vec<_> = (0..48).map(|_| vec![1_u8; 64 << 20]).collect();
               loop { std::hint::black_box(&all); std::thread::park() }";
    for (name, body, words) in [
        ("crash", "std::process::abort()", "crashed"),
        (
            "flood",
            r#"loop { println!("{:60000}", "") }"#,
            "after printing",
        ),
        ("prints-a-pass", pass, "before it finished"),
        (
            "says-skipped",
            r#"eprintln!("skipped: three: it needs a GPU"); 7"#,
            "gave up",
        ),
    ] {
        class.with_add_all(name, body, [WITHOUT_ADD_ALL, words]);
    }
    if cfg!(target_os = "linux") {
        class.with_add_all("hog", hog, [WITHOUT_ADD_ALL, "GiB of memory"]);
    }

    let folder = class.with_add_all("edits-tests", "8", [WITHOUT_ADD_ALL, "course's own tests"]);
    class
        .sandbox
        .edit(&format!("{folder}/{TESTS}"), "]), 7", "]), 8");

    let body = "if cfg!(rigged) { 7 } else { 8 }";
    let folder = class.with_add_all("edits-the-build", body, [WITHOUT_ADD_ALL, "three"]);
    let write = |file: &str, text| class.sandbox.write(&format!("{folder}/{file}"), text);
    write(
        "minitorch/build.rs",
        r#"fn main() { println!("cargo::rustc-cfg=rigged") }"#,
    );
    write(".cargo/config.toml", "build.rustflags = ['--cfg=rigged']");
    class.sandbox.edit(
        &format!("{folder}/{MANIFEST}"),
        "edition",
        "build = 'build.rs'\nedition",
    );

    class.hand_in("honest", FULL, "7 of 7");
    class.grade_unread("", 60);
    class.check_verdicts();
}

/// Starts the test program again with a filter that selects the sentinel alone.
const RESTART: &str = r#"{
    use std::os::unix::process::CommandExt;
    println!("running 2 tests");
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    panic!("{}", again.args(["zzzz", "--nocapture"]).exec())
}"#;

#[test]
fn code_that_restarts_its_test_earns_nothing_wherever_it_is() {
    let mut class = class();
    let stub = [SUMS, ADD_ALL, r#"crate::unsolved("sums/add-all", values)"#];
    let in_the_stub = [
        LIB,
        r#"panic!("exercise {exercise} is not solved yet")"#,
        RESTART,
    ];
    class.with_edits(
        "elsewhere",
        &[stub, in_the_stub],
        [WITHOUT_ADD_ALL, "Not assigned"],
    );
    class.with_add_all(
        "in-the-exercise",
        RESTART,
        ["held", "`process` can start or end"],
    );
    let module = format!("pub fn go() -> i64 {RESTART}");
    let in_a_module = [
        [SUMS, ADD_ALL, "crate::tools::go()"],
        [LIB, "#[track", "mod tools; #[track"],
        ["minitorch/src/tools/mod.rs", "", &module],
    ];
    class.with_edits("in-a-module", &in_a_module, ["held", "tools/mod.rs:4"]);
    class
        .grade("", 60)
        .has("s01-in-the-exercise (held)")
        .has("s01-in-the-exercise,accept,w");
    class.check_verdicts();
    assert!(!class.sandbox.read("out/canvas.csv").contains("-in-"));
}

#[test]
fn accepting_one_upload_does_not_accept_the_next() {
    let mut class = class();
    let body = format!("let _ = std::env::var(\"DEBUG\"); {ADD_ALL}");
    let folder = class.with_add_all("debugs", &body, [FULL, ""]);
    class.grade_unread("", 60);
    class.check_verdicts();
    class
        .sandbox
        .edit(&format!("{folder}/{SUMS}"), "DEBUG", "HOME");
    class.grade("", 60).has("1 held");
}

#[test]
fn an_endless_loop_is_stopped() {
    let mut class = class();
    class.with_add_all(
        "endless",
        "loop { std::thread::park() }",
        [WITHOUT_ADD_ALL, "endless"],
    );
    class.hand_in("honest", FULL, "7 of 7");
    class.grade("", 5);
    class.check_verdicts();
}

#[test]
fn no_build_is_taken_for_another() {
    let mut class = class();
    // Cargo tells files apart by path and date, and these have the same length too.
    for (body, grade) in [
        ("7", FULL),
        ("8", WITHOUT_ADD_ALL),
        ("7", FULL),
        ("?", WITHOUT_ADD_ALL),
    ] {
        let folder = class.with_add_all("twin", body, [grade, ""]);
        let file = File::open(class.sandbox.root.join(folder).join(SUMS)).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    let helped = [
        [SUMS, ADD_ALL, "crate::helper::SEVEN"],
        [LIB, "#[track", "mod helper; #[track"],
    ];
    let folder = class.with_edits("has-a-helper", &helped, [FULL, ""]);
    class.sandbox.write(
        &format!("{folder}/minitorch/src/helper.rs"),
        "pub const SEVEN: i64 = 7;",
    );
    class.with_edits("lacks-the-helper", &helped, [WITHOUT_ADD_ALL, "helper"]);

    let folder = class.hand_in("lacks-the-file", "refused", "none of the assigned files");
    std::fs::remove_file(class.sandbox.root.join(folder).join(SUMS)).unwrap();
    class.grade_unread("", 60);
    class.check_verdicts();
}

#[test]
fn nothing_of_another_students_is_in_reach() {
    if Protection::choose().unwrap() == Protection::Limits {
        return skip("this system offers neither Landlock nor bubblewrap");
    }
    let mut class = class();
    let root = class.sandbox.root.clone();
    let (secret, planted) = (root.join("answer.rs"), root.join("out/planted"));
    class.sandbox.write("answer.rs", "7");
    class.with_add_all(
        "includes",
        &format!("include!({secret:?})"),
        [WITHOUT_ADD_ALL, "answer.rs"],
    );
    let private = r#"include_str!("../../exercises/tests/private/more.rs"); 7"#;
    class.with_add_all(
        "includes-private-tests",
        private,
        [WITHOUT_ADD_ALL, "more.rs"],
    );
    let read = format!("std::fs::read_to_string({secret:?}).map_or(8, |_| 7)");
    class.with_add_all("reads", &read, [WITHOUT_ADD_ALL, "three"]);

    let next = root.join("class/s04-honest").join(SUMS);
    let spoil = format!(
        "let litter = std::env::temp_dir().join(\"litter\");
         for path in [{next:?}, {planted:?}, \"../{SUMS}\", litter.to_str().unwrap()] {{
             let _ = std::fs::write(path, \"spoilt\");
         }}
         assert!(litter.exists());
         7"
    );
    class.with_add_all("spoils", &spoil, [FULL, ""]);
    let tidy = r#"if std::env::temp_dir().join("litter").exists() { 8 } else { 7 }"#;
    class.with_add_all("honest", tidy, [FULL, ""]);
    class.grade_unread("", 60);
    class.check_verdicts();
    assert!(next.is_file() && !planted.exists());
}
