//! The job array's script, run by hand as Slurm would run it.

use std::fs;
use std::process::Command;

use super::{CLASS, assignment, class, scores};
use crate::sandbox::{SUMS, Said, Sandbox, lacks};
use crate::skip::skip;

/// Runs one task of the array, for a user whose own cargo home is empty.
#[track_caller]
fn task(sandbox: &Sandbox, number: &str, step: &[&str]) -> Said {
    let mut bash = Command::new("bash");
    bash.arg(sandbox.root.join("out/grade.slurm"))
        .args(step)
        .current_dir("/");
    bash.env("CARGO_HOME", sandbox.root.join("empty"))
        .env("CARGO_NET_OFFLINE", "true");
    Said::by(bash.env("SLURM_ARRAY_TASK_ID", number), 0)
}

#[test]
fn an_array_and_a_merge_give_the_same_scores_as_one_run() {
    if lacks(&["bash"]) {
        return;
    }
    let sandbox = class();
    sandbox.run(&format!("class slurm {CLASS} --out out --shards 2"), 0);
    task(&sandbox, "1", &[]);
    sandbox
        .run("class merge out/shard-1 --out out", 0)
        .has("Shard 2/2 was not given");
    task(&sandbox, "2", &["build"]);
    task(&sandbox, "2", &["time"]);
    sandbox.run("class merge out/shard-1 out/shard-2 --out out", 0);

    let mut grade = sandbox.command(&format!("grade {CLASS} --out whole"));
    Said::by(grade.env("MINITORCH_CACHE", sandbox.root.join("cache")), 0);
    assert_eq!(scores(&sandbox, "out"), scores(&sandbox, "whole"));
    assert_eq!(scores(&sandbox, "out")[0], "Amara Okafor graded 30");
}

#[test]
fn every_shard_reads_the_classs_adjustments() {
    if lacks(&["bash"]) {
        return;
    }
    let sandbox = assignment();
    for name in ["ada", "bo"] {
        sandbox.run(&format!("new work/{name} --solved"), 0);
        sandbox.edit(
            &format!("work/{name}/{SUMS}"),
            "a + b",
            "std::env::var(\"A\").map_or(a + b, |_| 0)",
        );
    }
    sandbox.run(
        "class slurm work --assignment hw.toml --out out --shards 2",
        0,
    );
    let grade = || {
        let logs = ["1", "2"].map(|number| task(&sandbox, number, &[]).0);
        sandbox.run("class merge out/shard-1 out/shard-2 --out out", 0);
        logs.concat()
    };
    let held = grade();
    assert_eq!(scores(&sandbox, "out"), ["ada held ", "bo held "]);

    // Held work has not been built, so a merge alone could not give it a mark.
    let rows = held.split('`').filter(|part| part.contains(",accept,"));
    let rows: String = rows
        .map(|row| row.replace("REASON", "I read it\n"))
        .collect();
    sandbox.write(
        "out/adjustments.csv",
        &format!("student,change,value,reason\n{rows}"),
    );
    grade();
    assert_eq!(scores(&sandbox, "out"), ["ada graded 30", "bo graded 30"]);
}

/// A copy of the small course that needs a crate, and one student's right answer.
fn course_with_a_crate() -> Sandbox {
    let course = Sandbox::course();
    let manifest = course.read("minitorch/Cargo.toml");
    course.write(
        "minitorch/Cargo.toml",
        &(manifest + "\n[dependencies.fastrand]\nversion = '2'\n"),
    );
    course.tool("cargo generate-lockfile --offline");
    course.write(
        "hw.toml",
        "format = 1\ntitle = 'Sums'\nchapters.sums = 20\n",
    );
    course.run("new work/ada --solved", 0);
    course
}

#[test]
fn a_job_finds_the_courses_crates_without_a_network() {
    if lacks(&["bash"]) {
        return;
    }
    let course = course_with_a_crate();
    let mut trial = Command::new("cargo");
    trial
        .arg("fetch")
        .current_dir(&course.root)
        .env("CARGO_HOME", course.root.join("trial"));
    if !trial.output().unwrap().status.success() {
        return skip("it needs to download a crate");
    }
    course.run(
        "class slurm work --assignment hw.toml --out out --shards 1",
        0,
    );
    task(&course, "1", &[]);
    course.run("class merge out/shard-1 --out out", 0);
    assert_eq!(scores(&course, "out"), ["ada graded 20"]);
}

#[test]
fn no_script_is_written_if_the_crates_cannot_be_had() {
    let course = course_with_a_crate();
    let mut slurm = course.command("class slurm work --assignment hw.toml --out out");
    slurm
        .env("CARGO_HOME", course.root.join("empty"))
        .env("CARGO_NET_OFFLINE", "true");
    Said::by(&mut slurm, 2).has("a node that has Rust and a network");
    assert!(!fs::exists(course.root.join("out/grade.slurm")).unwrap());
}
