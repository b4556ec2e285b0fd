//! The `build` and `guided` depths.

use crate::sandbox::{ADD_STUB, MEANS, SUMS, Said, Sandbox};
use crate::update::{course_and_workspace, snapshot};

const ADD_ALL: &str = "fold(0";

/// The small course, with `sums/add-all` and `means/median` at `build` depth alone.
fn deepen(course: &Sandbox) {
    for (chapter, id) in [("01-sums", "sums/add-all"), ("02-means", "means/median")] {
        let line = format!("id = \"{id}\"\n");
        let manifest = format!("chapters/{chapter}/chapter.toml");
        course.edit(&manifest, &line, &format!("{line}depth = \"build\"\n"));
    }
}

fn workspace_of(course: &Sandbox, options: &str) -> Sandbox {
    let mut workspace = Sandbox::empty();
    workspace.course = course.root.clone();
    workspace.run(format!("new work {options}").trim(), 0);
    workspace.root.push("work");
    workspace
}

#[test]
fn a_guided_workspace_comes_with_what_a_build_one_asks_for() {
    let course = Sandbox::course();
    deepen(&course);

    let guided = workspace_of(&course, "--depth guided");
    guided.run("status", 0).lacks("add-all");
    guided.run("reset sums/add-all", 2).has("depth build");
    guided.run("reset sums", 0);
    Said(guided.read(SUMS)).has(ADD_ALL);
    guided.edit(SUMS, ADD_STUB, "a + b");
    guided.run("check", 0).lacks("add-all");

    let build = workspace_of(&course, "");
    build.run("depth", 0).has("at `build` depth");
    build.edit(SUMS, ADD_STUB, "a + b");
    build.run("check", 1).has("sums/add-all is not solved yet");
}

#[test]
fn a_change_of_depth_spares_passed_chapters_and_own_code_and_can_be_undone() {
    let course = Sandbox::course();
    deepen(&course);
    let workspace = workspace_of(&course, "--depth guided");
    workspace.edit(SUMS, ADD_STUB, "a + b");
    workspace.run("check", 0);
    let before = snapshot(&workspace);

    workspace.run("depth build", 0).has("From chapter 2");
    Said(workspace.read(SUMS)).has(ADD_ALL);
    Said(workspace.read(MEANS)).has("unsolved(\"means/median\"");
    workspace.run("depth build", 0).has("already");
    workspace.run("undo", 0).has("depth build");
    assert_eq!(snapshot(&workspace), before);

    workspace.run("depth build", 0);
    workspace.edit(
        MEANS,
        "crate::unsolved(\"means/median\"",
        "mine(\"means/median\"",
    );
    workspace.run("depth guided", 0).has("means/median is kept");
    Said(workspace.read(MEANS)).has("mine(");
}

#[test]
fn an_update_gives_each_depth_its_own_share_of_a_new_exercise() {
    for (depth, expected) in [("guided", "3 - 2"), ("build", "unsolved(\"sums/one\"")] {
        let (course, workspace) = course_and_workspace(&format!("--depth {depth}"));
        let one = "/// One.\npub fn one() -> i64 {\n    3 - 2\n}\n";
        course.write(SUMS, &(course.read(SUMS) + one));
        workspace.run("update", 0);

        let line = course.read(SUMS).lines().count() - 1;
        let command = format!("dev new-exercise sums/one --file {SUMS} --lines {line}");
        course.run(&command, 0);
        let id = "id = \"sums/one\"\n";
        let deeper = format!("{id}depth = \"build\"\n");
        course.edit("chapters/01-sums/chapter.toml", id, &deeper);
        workspace.run("update", 0).lacks("Conflict");
        Said(workspace.read(SUMS)).has(expected);
    }
}

#[test]
fn an_assignment_is_at_guided_depth_unless_it_says_otherwise() {
    let course = Sandbox::course();
    deepen(&course);
    let mut office = Sandbox::empty();
    office.course = course.root.clone();
    office.write(
        "old.toml",
        "format = 1\ntitle = \"Sums\"\n[chapters]\nsums = 10\n",
    );
    office.run("class show old.toml", 0).lacks("add-all");
    office.run("class starter old.toml --out handout", 0);
    Said(office.read("handout/starter/minitorch/src/sums.rs")).has(ADD_ALL);

    office
        .run("class new deep.toml sums --depth build", 0)
        .has("add-all");
}

#[test]
fn dev_check_proves_both_depths_and_counts_their_lines() {
    let course = Sandbox::course();
    deepen(&course);
    let said = course.run("dev check sums --quick", 0);
    let row = said.0.lines().find(|line| line.starts_with("01-sums"));
    let figures: Vec<_> = row.unwrap().split_whitespace().skip(1).collect();
    assert_eq!(figures, ["1", "1", "2", "2"]);
}

#[test]
fn a_runner_that_lacks_an_exercise_does_not_skip_over_it() {
    let course = Sandbox::course();
    let workspace = workspace_of(&course, "");
    for file in ["chapters/01-sums/chapter.toml", SUMS] {
        course.edit(file, "sums/add-all", "sums/total");
    }
    workspace.run("skip", 2).has("sums/add-all").has("--course");
    Said(workspace.read(SUMS)).has(ADD_STUB);
}

#[test]
fn a_failure_names_the_page_that_sets_the_exercise() {
    let course = Sandbox::course();
    let page = "book/src/chapters/01-sums/more.md";
    course.write(
        page,
        "# More\n\n`sums/add-all` in `minitorch/src/sums.rs`\n",
    );
    let workspace = workspace_of(&course, "");
    workspace.run("check", 1).has("chapters/01-sums.html");
    workspace.edit(SUMS, ADD_STUB, "a + b");
    workspace.run("check", 1).has("chapters/01-sums/more.html");
}
