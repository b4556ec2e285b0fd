use std::fs;
use std::process::Stdio;

use crate::sandbox::{ADD_STUB, MANIFEST, MEANS, SUMS, Said, Sandbox, lacks};

#[test]
fn undo_goes_back_several_steps_to_the_same_bytes() {
    let workspace = Sandbox::workspace("");
    workspace.edit(SUMS, ADD_STUB, "b + a // à moi");
    for file in [SUMS, MANIFEST] {
        workspace.write(
            file,
            &format!("\u{feff}{}", workspace.read(file).replace('\n', "\r\n")),
        );
    }
    let snapshot = || {
        (
            [SUMS, MEANS, MANIFEST].map(|file| workspace.read(file)),
            workspace.states(),
        )
    };

    let mut snapshots = Vec::new();
    for command in ["solution sums/add --apply", "skip 2", "reset sums"] {
        snapshots.push((command, snapshot()));
        workspace.run(command, 0);
        for text in [SUMS, MANIFEST].map(|file| workspace.read(file)) {
            assert!(text.starts_with('\u{feff}') && !text.replace("\r\n", "").contains('\n'));
        }
    }
    assert_eq!(workspace.states(), ["open", "skipped", "open"]);
    for (command, before) in snapshots.into_iter().rev() {
        workspace.run("undo", 0).has(command);
        assert_eq!(snapshot(), before);
    }
    workspace.run("undo", 2).has("nothing to undo");
}

#[test]
fn undo_keeps_edits_made_since() {
    let workspace = Sandbox::workspace("");
    workspace.run("solution sums/add --apply", 0);
    workspace.edit(
        SUMS,
        r#"crate::unsolved("sums/add-all", values)"#,
        "my_sum(values)",
    );
    workspace.run("undo", 0).lacks("kept in");
    Said(workspace.read(SUMS)).has(ADD_STUB).has("my_sum");

    workspace.run("solution sums/add --apply", 0);
    workspace.edit(SUMS, "a + b", "a + b + 0");
    let copy = format!(".minitorch/local/rescued/1/{SUMS}");
    workspace.run("undo", 0).has(&copy);
    Said(workspace.read(&copy)).has("a + b + 0");
    Said(workspace.read(SUMS)).has(ADD_STUB).has("my_sum");
}

#[test]
fn a_change_that_stopped_halfway_can_be_undone() {
    if lacks(&["git"]) {
        return;
    }
    let workspace = Sandbox::workspace("");
    let before = [SUMS, MEANS, MANIFEST].map(|file| workspace.read(file));
    workspace.run("skip 2", 0);
    workspace.tool(&format!(
        "git restore {SUMS} {MANIFEST} .minitorch/state.json"
    ));
    workspace.run("undo", 0).lacks("kept in");
    assert_eq!(
        [SUMS, MEANS, MANIFEST].map(|file| workspace.read(file)),
        before
    );
}

#[test]
fn a_broken_marker_stops_the_whole_change() {
    let workspace = Sandbox::workspace("");
    workspace.edit(MEANS, "// exercise: means/median", "");
    workspace.run("skip 2", 2).has(MEANS);
    Said(workspace.read(SUMS)).has(ADD_STUB);
    workspace.edit(SUMS, ADD_STUB, "// exercise: sums/add");
    workspace.run("check", 2).has("twice, at lines 5 and 6");
}

#[test]
fn reset_brings_back_a_deleted_file() {
    let workspace = Sandbox::workspace("");
    let starter = workspace.read(SUMS);
    fs::remove_file(workspace.root.join(SUMS)).unwrap();
    workspace.run("check", 2).has("minitorch reset sums/add");
    workspace.run("reset sums/add", 0);
    assert_eq!(workspace.read(SUMS), starter);
}

#[test]
fn showing_a_solution_changes_nothing() {
    if lacks(&["git"]) {
        return;
    }
    let workspace = Sandbox::workspace("");
    workspace
        .run("solution 1", 0)
        .has(ADD_STUB)
        .has("a + b")
        .has("fold");
    assert_eq!(workspace.tool("git status --porcelain").0, "");
}

#[test]
fn runners_at_once_take_turns() {
    if lacks(&["git"]) {
        return;
    }
    let workspace = Sandbox::workspace("");
    let runners = [(); 6].map(|()| {
        workspace
            .command("skip")
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    });
    for mut runner in runners {
        assert!(runner.wait().unwrap().success());
    }
    Said(workspace.read(SUMS)).lacks("unsolved");
    while workspace.command("undo").output().unwrap().status.success() {}
    assert_eq!(workspace.tool("git status --porcelain").0, "");
}
