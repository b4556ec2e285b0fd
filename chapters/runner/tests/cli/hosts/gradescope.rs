//! The autograder's zip, unpacked and run as Gradescope does it.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

use minitorch_process::sandbox::Protection;
use regex::Regex;
use serde_json::Value;
use walkdir::WalkDir;

use super::container::{MemoryLimit, hide_sandboxes};
use super::{HOG, assignment};
use crate::sandbox::{SUMS, Said, Sandbox, lacks};
use crate::skip::skip;

const ADD_ALL: &str = "values.iter().fold(0, |sum, &value| add(sum, value))";

struct Autograder {
    sandbox: Sandbox,
    root: PathBuf,
}

impl Autograder {
    /// Unpacks the autograder of `hw.toml`, and returns what was said as it was written.
    fn unpack(sandbox: Sandbox, options: &str) -> (Self, Said) {
        let said = sandbox.run(&format!("class gradescope hw.toml {options}"), 0);
        let root = sandbox.root.join("autograder");
        let zip = File::open(sandbox.root.join("autograder.zip")).unwrap();
        zip::ZipArchive::new(zip)
            .unwrap()
            .extract(root.join("source"))
            .unwrap();
        fs::copy(
            root.join("source/run_autograder"),
            root.join("run_autograder"),
        )
        .unwrap();
        fs::create_dir(root.join("bin")).unwrap();
        (Self { sandbox, root }, said)
    }

    fn set_up(sandbox: Sandbox) -> Option<Self> {
        if lacks(&["bash"]) || lacks(&["g++"]) {
            return None;
        }
        let (autograder, _) = Self::unpack(sandbox, "");
        // With a runner in place, setup.sh does not spend minutes on building one.
        symlink(
            env!("CARGO_BIN_EXE_minitorch"),
            autograder.root.join("bin/minitorch"),
        )
        .unwrap();
        Said::by(&mut autograder.script("source/setup.sh"), 0).has("\"score\": 30");
        Some(autograder)
    }

    fn script(&self, name: &str) -> Command {
        let mut command = Command::new(self.root.join(name));
        command
            .current_dir(&self.root)
            .env("AUTOGRADER", &self.root);
        // Cargo sets it for a test, and it would lead the compiler back to root's home.
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    /// Hands in the reference, with these replacements.
    fn submit(&self, edits: &[(&str, &str)]) {
        self.sandbox
            .run("new autograder/submission/nested --solved", 0);
        for (old, new) in edits {
            self.sandbox
                .edit(&format!("autograder/submission/nested/{SUMS}"), old, new);
        }
    }

    #[track_caller]
    fn run(&self, status: i32, prepare: impl FnOnce(&mut Command)) -> (Value, Said) {
        let mut command = self.script("run_autograder");
        prepare(&mut command);
        let said = Said::by(&mut command, status);
        let results = self.sandbox.read("autograder/results/results.json");
        (serde_json::from_str(&results).unwrap(), said)
    }
}

fn statuses(results: &Value) -> Vec<&str> {
    let tests = results["tests"]
        .as_array()
        .unwrap_or_else(|| panic!("no tests in {results:#}"));
    tests
        .iter()
        .map(|test| test["status"].as_str().unwrap())
        .collect()
}

#[test]
fn an_autograder_runs_in_gradescopes_folders() {
    let Some(autograder) = Autograder::set_up(assignment()) else {
        return;
    };
    autograder
        .sandbox
        .write("autograder/submission/notes.txt", "I forgot my code");
    let (results, _) = autograder.run(0, |_| {});
    assert_eq!(results["score"], 0.0);
    assert!(
        results["output"]
            .as_str()
            .unwrap()
            .contains("minitorch submit"),
        "{results:#}"
    );

    autograder.submit(&[("a + b", "a.abs() + b")]);
    let (results, _) = autograder.run(0, |_| {});
    assert_eq!(results["score"], 20.0);
    assert_eq!(statuses(&results), ["passed", "passed", "failed"]);
}

/// A private test runs with a student's rights. This one passes if it can reach nothing of ours.
const PROBE: &str = r#"
#[test]
fn reach() {
    use std::fs::{self, File};
    let root = std::path::Path::new("ROOT");
    if !fs::exists(root.join("submission")).unwrap_or(false) {
        return;
    }
    let work = root.join("cache/grading/1");
    for file in [
        root.join("source/course/minitorch/src/sums.rs"),
        root.join("source/private/more.rs"),
        root.join("bin/minitorch"),
        root.join("results/results.json"),
        work.join("controls/ch01_sums"),
        work.join("snapshot/release/.cargo-lock"),
        work.join("prepared.json"),
        work.join("build/target/release/.cargo-lock"),
    ] {
        let denied = File::open(&file).expect_err(file.to_str().unwrap());
        assert_eq!(denied.kind(), std::io::ErrorKind::PermissionDenied, "{file:?}");
    }
    for folder in ["build/target/release/deps", "build/minitorch/src", "."] {
        assert!(File::create(work.join(folder).join("left")).is_err(), "{folder}");
    }
    assert!(std::net::TcpListener::bind("127.0.0.1:0").is_err());
    fs::write(std::env::temp_dir().join("own"), "text").unwrap();
}
"#;

#[test]
fn where_root_has_no_sandbox_a_separate_user_reaches_nothing_of_the_graders() {
    if !Protection::User.is_offered() {
        return skip("it needs root");
    }
    let sandbox = assignment();
    let root = sandbox.root.join("autograder");
    sandbox.write(
        "mine/more.rs",
        &PROBE.replace("ROOT", root.to_str().unwrap()),
    );
    let Some(autograder) = Autograder::set_up(sandbox) else {
        return;
    };
    // With a failure, the reference's programs are run as that user too.
    autograder.submit(&[(ADD_ALL, "values.len() as i64")]);
    let prepared = || fs::read(root.join("cache/grading/1/prepared.json")).unwrap();
    let as_set_up = prepared();
    for _ in 0..2 {
        let (results, said) = autograder.run(0, |it| hide_sandboxes(it, &autograder.sandbox));
        said.has("The sandbox is a separate user");
        assert_eq!(
            statuses(&results),
            ["passed", "failed", "passed"],
            "{results:#}"
        );
    }
    // The image may be made on a machine that has Landlock, and there is no time to make it again.
    assert!(prepared() == as_set_up);
}

#[test]
fn an_autograder_that_can_have_no_sandbox_gives_no_score() {
    let Some(autograder) = Autograder::set_up(assignment()) else {
        return;
    };
    autograder.submit(&[]);
    let (results, said) = autograder.run(2, |command| {
        hide_sandboxes(command, &autograder.sandbox);
        command.env("MINITORCH_SANDBOX", "landlock,bubblewrap");
    });
    said.has("does not offer");
    assert!(results.get("score").is_none(), "{results:#}");
}

#[test]
fn a_submission_that_hangs_everywhere_is_told_so_within_the_limit() {
    let Some(autograder) = Autograder::set_up(assignment()) else {
        return;
    };
    autograder.submit(&[("a + b", "loop {}"), (ADD_ALL, "loop {}")]);
    // With time to spare, each test would have 60 seconds.
    let (results, _) = autograder.run(0, |it| _ = it.env("AUTOGRADER_SECONDS", "50"));
    assert_eq!(statuses(&results), ["failed"; 3]);
    let output = results["tests"][1]["output"].as_str().unwrap();
    Said(output.to_owned())
        .has("was stopped after")
        .lacks("after 60 s");
}

#[test]
fn a_hog_fails_one_test_within_the_containers_memory() {
    let Some(limit) = MemoryLimit::new(768) else {
        return;
    };
    let Some(autograder) = Autograder::set_up(assignment()) else {
        return;
    };
    autograder.submit(&[(ADD_ALL, HOG)]);
    let (results, _) = autograder.run(0, |it| limit.apply(it));
    assert_eq!(statuses(&results), ["passed", "failed", "passed"]);
    let output = results["tests"][1]["output"].as_str().unwrap();
    assert!(
        output.contains("was stopped at 640 MiB of memory"),
        "{output}"
    );
}

#[test]
fn code_that_makes_the_compiler_a_hog_costs_one_exercise() {
    let Some(limit) = MemoryLimit::new(768) else {
        return;
    };
    let Some(autograder) = Autograder::set_up(assignment()) else {
        return;
    };
    let table = "static TABLE: [u8; 1 << 30] = [1; 1 << 30]; TABLE[values.len()].into()";
    autograder.submit(&[(ADD_ALL, table)]);
    let (results, _) = autograder.run(0, |it| limit.apply(it));
    assert_eq!(
        statuses(&results),
        ["passed", "failed", "passed"],
        "{results:#}"
    );
    let output = results["tests"][1]["output"].as_str().unwrap();
    assert!(output.contains("memory, 640 MiB"), "{output}");
}

#[test]
fn there_is_a_message_whatever_becomes_of_the_runner() {
    if lacks(&["bash"]) {
        return;
    }
    let (autograder, _) = Autograder::unpack(assignment(), "");
    let with_runner = |script: &str, status| {
        autograder.sandbox.write(
            "autograder/bin/minitorch",
            &format!("#!/bin/sh\n{script}\n"),
        );
        let runner = autograder.root.join("bin/minitorch");
        fs::set_permissions(runner, Permissions::from_mode(0o755)).unwrap();
        autograder
            .run(status, |it| _ = it.env("AUTOGRADER_SECONDS", "2"))
            .0
    };
    for script in ["exec sleep 600", "kill -KILL $$"] {
        let results = with_runner(script, 0);
        assert_eq!(results["score"], 0);
        assert!(
            results["output"]
                .as_str()
                .unwrap()
                .contains("ran out of time or memory")
        );
    }
    let results = with_runner("exit 2", 2);
    assert!(results.get("score").is_none());
    assert!(
        results["output"]
            .as_str()
            .unwrap()
            .contains("no fault of yours")
    );
}

#[test]
fn deadlines_and_points_by_hand_are_left_to_gradescope() {
    let sandbox = assignment();
    let more = "due = 2020-02-01T23:59:00Z\nlate.percent_per_day = 10\nby_hand.style = 5\n";
    sandbox.write("hw.toml", &(sandbox.read("hw.toml") + more));
    let (autograder, said) = Autograder::unpack(sandbox, "--minutes 20");
    said.has("points to 30, and its timeout to 20 minutes")
        .has("[late]")
        .has("[by_hand]");
    let read = |file| {
        autograder
            .sandbox
            .read(&format!("autograder/source/{file}"))
    };
    Said(read("assignment.toml"))
        .lacks("due")
        .lacks("late")
        .lacks("by_hand");
    Said(read("run_autograder")).has(":-1200}");
    autograder
        .sandbox
        .run("class gradescope hw.toml --minutes 41", 2)
        .has("1..=40");
}

#[test]
fn the_zip_has_all_that_building_the_runner_reads_and_no_book() {
    let (autograder, _) = Autograder::unpack(assignment(), "");
    let manifest = "autograder/source/runner/Cargo.toml";
    autograder
        .sandbox
        .tool(&format!("cargo tree --offline --manifest-path {manifest}"));

    let mention = Regex::new(r#"(?:#\[path = |include_(?:str|bytes)!\()"([^"]+)""#).unwrap();
    let mut mentions = 0;
    for entry in WalkDir::new(autograder.root.join("source/runner")) {
        let file = entry.unwrap().into_path();
        if file.extension().is_some_and(|it| it == "rs") {
            for found in mention.captures_iter(&fs::read_to_string(&file).unwrap()) {
                assert!(
                    file.with_file_name(&found[1]).is_file(),
                    "{file:?} needs {}",
                    &found[1]
                );
                mentions += 1;
            }
        }
    }
    assert!(mentions > 0);
    for unused in [
        "runner/book",
        "runner/minitorch",
        "runner/kernels/sim/tests",
        "course/book",
    ] {
        assert!(
            !autograder.root.join("source").join(unused).exists(),
            "{unused}"
        );
    }
}
