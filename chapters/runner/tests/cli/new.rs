use crate::sandbox::{ADD_STUB, MANIFEST, MEANS, SUMS, Said, Sandbox, lacks};

#[test]
fn a_workspace_holds_stubs_and_nothing_of_the_maintainers() {
    if lacks(&["git"]) {
        return;
    }
    let workspace = Sandbox::workspace("");
    Said(workspace.read(SUMS)).has(ADD_STUB).lacks(".fold(");
    Said(workspace.read(".minitorch/handed-out.json"))
        .has("unsolved")
        .lacks(".fold(");
    workspace
        .tool("git ls-files")
        .has("state.json")
        .lacks("maintainers")
        .lacks("chapter")
        .lacks("book");
    assert_eq!(workspace.states(), ["open", "locked", "locked"]);
}

#[test]
fn plain_cargo_follows_the_default_line_and_dirties_nothing() {
    if lacks(&["git"]) {
        return;
    }
    let workspace = Sandbox::workspace("--solved");
    workspace
        .tool("cargo test")
        .has("ch04_cards")
        .lacks("warning");
    assert_eq!(workspace.tool("git status --porcelain").0, "");
    workspace.edit(MANIFEST, r#"["cards"]"#, r#"["sums"]"#);
    workspace
        .tool("cargo test")
        .has("ch01_sums")
        .lacks("ch02_means");
    assert_eq!(workspace.states(), ["skipped", "locked", "locked"]);
}

#[test]
fn a_clone_carries_on_where_it_was() {
    if lacks(&["git"]) {
        return;
    }
    let mut workspace = Sandbox::workspace("--from means");
    workspace.tool("git clone . ../clone");
    workspace.root.set_file_name("clone");
    assert_eq!(workspace.states(), ["skipped", "open", "locked"]);
    workspace.run("skip", 0);
}

#[test]
fn neither_git_nor_cargo_is_needed_to_make_one() {
    let sandbox = Sandbox::empty();
    Said::by(sandbox.command("new .").env("PATH", ""), 0);
    Said::by(sandbox.command("check").env("PATH", ""), 2)
        .has("cargo")
        .has("minitorch doctor");
}

#[test]
fn a_folder_in_use_is_refused() {
    let sandbox = Sandbox::empty();
    sandbox.write("notes.txt", "mine");
    sandbox.run("new .", 2).has("not empty");
    sandbox.run("new notes.txt", 2).has("as a folder");
    assert_eq!(sandbox.root.read_dir().unwrap().count(), 1);
}

#[test]
fn unknown_names_list_the_known_ones() {
    Sandbox::empty().run("status", 2).has("minitorch new DIR");
    let workspace = Sandbox::workspace("");
    workspace.run("check 3", 2).has("2 means").has("4 cards");
    workspace.run("hint sums/sub", 2).has("sums/add-all");
    workspace
        .run("check cards", 2)
        .has("locked")
        .has("minitorch skip 2");
}

#[test]
fn state_from_a_newer_runner_or_damaged_is_refused() {
    let workspace = Sandbox::workspace("");
    workspace.write(".minitorch/state.json", r#"{"format": 2, "chapters": []}"#);
    workspace.run("skip", 2).has("newer runner");
    workspace.write(".minitorch/state.json", "<<<<<<< HEAD");
    workspace.run("skip", 2).has("state.json is damaged");
    Said(workspace.read(SUMS)).has(ADD_STUB);
}

#[test]
fn with_no_command_and_no_terminal_it_makes_or_reopens_a_workspace_and_checks_once() {
    let sandbox = Sandbox::empty();
    sandbox
        .run("", 0)
        .has("Welcome")
        .has("my-minitorch/minitorch/src/sums.rs:6");
    sandbox.edit(&format!("my-minitorch/{SUMS}"), ADD_STUB, "b + a");
    sandbox.run("", 0).lacks("Welcome").has("✓ sums/add ");
}

#[test]
fn a_track_fills_in_the_other_chapters_and_passes_over_them() {
    let workspace = Sandbox::workspace("--track ends");
    workspace
        .run("status", 0)
        .has("Means (filled in)")
        .lacks("Cards (filled in)");
    Said(workspace.read(MEANS)).lacks("unsolved");
    workspace.run("solution sums --apply", 0);
    workspace.run("check", 0).has("now on chapter 4");
    assert_eq!(workspace.states(), ["passed", "skipped", "open"]);

    let workspace = Sandbox::workspace("--track Middle");
    assert_eq!(workspace.states(), ["skipped", "open", "locked"]);
    workspace.run("reset cards", 0);
    workspace.run("skip", 0).has("You are on chapter 4");
}

#[test]
fn a_track_that_is_unknown_or_over_is_refused() {
    let sandbox = Sandbox::empty();
    sandbox
        .run("new . --track short", 2)
        .has("ends, full, middle");
    sandbox
        .run("new . --track middle --from cards", 2)
        .has("ends before chapter 4");
    assert_eq!(sandbox.root.read_dir().unwrap().count(), 0);
}
