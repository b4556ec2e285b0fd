//! Grading where the machine is someone else's: with no sandbox, on a cluster and on Gradescope.

mod container;
mod gradescope;
mod slurm;

use std::fs;

use container::{MemoryLimit, hide_sandboxes};

use crate::sandbox::{SUMS, Said, Sandbox, lacks};

const CLASS: &str = "class/submissions --roster class/roster.csv --assignment hw.toml";
const HOG: &str = "loop { std::mem::forget(vec![7_u64; 1 << 20]) }";

/// Each of the two exercises and the private test earn 10.
fn assignment() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "hw.toml",
        "format = 1\ntitle = 'Sums'\nchapters.sums = 20\n\
         private_tests = { folder = 'mine', points = 10 }\n",
    );
    sandbox.write(
        "mine/more.rs",
        "#[test]\nfn signs() { assert_eq!(minitorch::sums::add(-4, 1), -3); }\n",
    );
    sandbox
}

/// Five students: right, slow, wrong, broken and missing.
fn class() -> Sandbox {
    let sandbox = assignment();
    sandbox.run("class sample hw.toml --out class --students 5", 0);
    sandbox
}

/// The first three columns.
fn scores(sandbox: &Sandbox, out: &str) -> Vec<String> {
    let table = sandbox.read(&format!("{out}/grades.csv"));
    let first_three = |row: &str| row.split(',').take(3).collect::<Vec<_>>().join(" ");
    table.lines().skip(1).map(first_three).collect()
}

#[test]
fn with_no_sandbox_nothing_is_graded_unless_the_instructor_says_so() {
    let sandbox = assignment();
    sandbox.run("new work/ada --solved", 0);
    let grade = |setting: &str, status| {
        let mut command = sandbox.command("grade work --assignment hw.toml --out out");
        hide_sandboxes(&mut command, &sandbox);
        command.env("MINITORCH_CACHE", sandbox.root.join("cache"));
        Said::by(command.env("MINITORCH_SANDBOX", setting), status)
    };
    grade("", 2)
        .has("no sandbox")
        .has("Linux 5.19")
        .has("Ubuntu 22.04")
        .lacks("=limits");
    grade("landlock,bubblewrap", 2)
        .has("does not offer")
        .has("apt install bubblewrap");
    grade("none", 2).has("MINITORCH_SANDBOX is `none`");
    assert!(!sandbox.root.join("cache").exists());

    let warning = grade("limits", 0).0;
    assert_eq!(warning.matches("no sandbox").count(), 1, "{warning}");
    assert_eq!(scores(&sandbox, "out"), ["ada graded 30"]);

    // The machine that times is often another one.
    let mut time = sandbox.command("class time out");
    hide_sandboxes(&mut time, &sandbox);
    Said::by(&mut time, 2).has("no sandbox");
    Said::by(time.env("MINITORCH_SANDBOX", "limits"), 0).has("this run has no sandbox");
}

#[test]
fn a_learner_needs_no_sandbox() {
    let workspace = Sandbox::workspace("--solved");
    let mut check = workspace.command("check 1");
    hide_sandboxes(&mut check, &workspace);
    Said::by(&mut check, 0).lacks("sandbox");
}

#[test]
fn tests_that_would_run_together_share_a_containers_memory() {
    let Some(limit) = MemoryLimit::new(768) else {
        return;
    };
    let workspace = Sandbox::workspace("--solved");
    workspace.edit(SUMS, "a + b", HOG);
    let mut check = workspace.command("check 1");
    limit.apply(&mut check);
    Said::by(&mut check, 1).has("test add::small was stopped at 640 MiB of memory");
}

#[test]
fn a_checkout_for_windows_has_the_same_bytes() {
    if lacks(&["git"]) {
        return;
    }
    let sandbox = Sandbox::empty();
    let attributes = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.gitattributes");
    fs::copy(attributes, sandbox.root.join(".gitattributes")).unwrap();
    let files = [
        ("run_autograder", "a\nb\n"),
        ("starter.cu", "a\nb\n"),
        ("weights.bin", "a\r\nb\n"),
    ];
    for (name, text) in files {
        sandbox.write(name, text);
    }
    sandbox.tool("git init --quiet");
    sandbox.tool("git add .");
    sandbox.tool("git -c core.autocrlf=true checkout-index --all --prefix=windows/");
    for (name, text) in files {
        assert_eq!(sandbox.read(&format!("windows/{name}")), text);
    }
}
