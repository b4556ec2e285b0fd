//! A learner's own symbolic links.

use std::fs;
use std::os::unix::fs::symlink;

use crate::sandbox::{ADD_STUB, MEANS, SUMS, Said, Sandbox};
use crate::submit::packed;

/// Moves a file or a folder out of the workspace, and leaves a link to it.
fn move_out(workspace: &Sandbox, path: &str) {
    let outside = workspace.root.with_file_name(path.replace('/', "-"));
    fs::rename(workspace.root.join(path), &outside).unwrap();
    symlink(outside, workspace.root.join(path)).unwrap();
}

#[test]
fn a_linked_file_or_folder_is_packed() {
    for path in [SUMS, "minitorch/src", "minitorch"] {
        let workspace = Sandbox::workspace("");
        workspace.edit(SUMS, ADD_STUB, "b + a");
        move_out(&workspace, path);
        workspace.run("submit", 0).lacks("Left out");
        workspace.run("new ../again --restore submission.zip", 0);
        Said(workspace.read(&format!("../again/{SUMS}"))).has("b + a");
    }
}

#[test]
fn loops_and_broken_links_are_named_and_only_a_lost_source_fails() {
    let workspace = Sandbox::workspace("");
    workspace.write("../neighbour/diary.txt", "");
    workspace.write("../.ssh/config", "");
    for (link, target) in [
        ("minitorch/src/again", ".."),
        ("up", ".."),
        ("self", "self"),
        ("old.txt", "gone"),
        ("servers", "../.ssh"),
        ("minitorch/src/.#sums.rs", "an editor's lock"),
    ] {
        symlink(target, workspace.root.join(link)).unwrap();
    }
    let said = workspace.run("submit", 0);
    said.has("minitorch/src/again (a symbolic link to a folder that holds it")
        .has("up (a symbolic");
    said.has("self (a symbolic link that leads to nothing")
        .has("old.txt (")
        .has("servers (may hold");
    assert!(
        packed(&workspace)
            .keys()
            .all(|file| !file.contains("diary"))
    );
    workspace.run("check", 1).has("sums/add");

    symlink("gone.rs", workspace.root.join("minitorch/src/helper.rs")).unwrap();
    workspace
        .run("submit", 2)
        .has("minitorch/src/helper.rs (a symbolic link that leads to nothing");
}

#[test]
fn a_module_whose_folder_holds_the_workspace_is_a_lost_source() {
    let workspace = Sandbox::workspace("");
    workspace.write("../mod.rs", "");
    symlink("../../..", workspace.root.join("minitorch/src/helpers")).unwrap();
    workspace
        .run("submit", 2)
        .has("It lacks minitorch/src/helpers");
}

#[test]
fn isolating_finds_a_fault_behind_a_linked_folder() {
    let workspace = Sandbox::workspace("--from means");
    workspace.run("solution means --apply", 0);
    workspace.edit(SUMS, "a + b", "a + b.abs()");
    move_out(&workspace, "minitorch/src");
    let before = [SUMS, MEANS].map(|file| workspace.read(file));
    workspace
        .run("check --isolate", 1)
        .has("The fault is in sums/add:");
    assert_eq!([SUMS, MEANS].map(|file| workspace.read(file)), before);
}
