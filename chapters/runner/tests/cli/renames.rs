//! Updating to a course whose chapters have other names.

use std::fs;

use crate::sandbox::{ADD_STUB, MANIFEST, MEANS, SUMS, Said, Sandbox};
use crate::update::{course_and_workspace, snapshot};

/// Renames a chapter's folder, feature, exercises and tests. Both names are like `01-sums`.
fn rename(course: &Sandbox, old: &str, new: &str) {
    let tests = |folder: &str| format!("ch{}", folder.replace('-', "_"));
    for (from, to) in [
        (format!("chapters/{old}"), format!("chapters/{new}")),
        (
            format!("exercises/tests/{}.rs", tests(old)),
            format!("exercises/tests/{}.rs", tests(new)),
        ),
    ] {
        fs::rename(course.root.join(from), course.root.join(to)).unwrap();
    }
    let [old_id, new_id] = [&old[3..], &new[3..]];
    for (file, text) in snapshot(course) {
        let mut text = text.replace(&tests(old), &tests(new));
        for pattern in ["\"ID\"", "\"ID/", ": ID/", "\nID = ", "/ID\""] {
            text = text.replace(
                &pattern.replace("ID", old_id),
                &pattern.replace("ID", new_id),
            );
        }
        fs::write(file, text).unwrap();
    }
}

#[test]
fn the_stage_the_hints_and_the_answers_follow_a_renamed_chapter() {
    let (course, workspace) = course_and_workspace("");
    workspace.edit(SUMS, ADD_STUB, "crate::mine::plus(a, b)");
    workspace.write(
        "minitorch/src/mine.rs",
        "pub fn plus(a: i64, b: i64) -> i64 { a + b }\n",
    );
    let lib = "minitorch/src/lib.rs";
    workspace.write(
        lib,
        &(workspace.read(lib) + "#[cfg(feature = \"sums\")]\nmod mine;\n"),
    );
    workspace
        .run("hint sums/add-all", 0)
        .has("start from nothing");
    rename(&course, "01-sums", "01-totals");
    workspace.run("submit --out ../before.zip", 0);
    let before = snapshot(&workspace);

    let said = workspace.run("update", 0);
    said.has("`sums` is now called `totals`")
        .lacks("Conflict")
        .lacks("starter")
        .lacks("filled");
    Said(workspace.read(MANIFEST)).has(r#"default = ["totals"]"#);
    Said(workspace.read(SUMS))
        .has(r#"unsolved("totals/add-all""#)
        .lacks("sums/");
    workspace.run("check", 1).has("✓ totals/add ");
    workspace.run("undo", 0).lacks("kept in");
    assert_eq!(snapshot(&workspace), before);
    workspace.run("update", 0);
    workspace.run("hint totals/add-all", 0).has("use `add`");
}

#[test]
fn chapters_that_are_renamed_and_renumbered_together_keep_their_standing_and_their_history() {
    let (course, workspace) = course_and_workspace("");
    workspace.run("solution sums --apply", 0);
    workspace.edit(SUMS, "a + b", "b + a");
    workspace.run("check", 0);
    workspace.run("skip", 0);
    rename(&course, "01-sums", "02-totals");
    rename(&course, "02-means", "03-averages");
    rename(&course, "04-cards", "05-devices");
    course.edit(MEANS, "values.len() / 2", "values.len() >> 1");

    workspace.run("update", 0).lacks("Conflict").lacks("filled");
    assert_eq!(workspace.states(), ["passed", "skipped", "open"]);
    Said(workspace.read(SUMS)).has("b + a");
    Said(workspace.read(MEANS)).has(">> 1");
    workspace.run("undo", 0);
    workspace.run("undo", 0).has("skip 2");
    workspace.run("update", 0);
    assert_eq!(workspace.states(), ["passed", "open", "locked"]);
}

#[test]
fn a_learner_whose_chapter_is_gone_goes_on_to_the_next() {
    let (course, workspace) = course_and_workspace("--from means");
    workspace.edit(
        MEANS,
        r#"crate::unsolved("means/median", values)"#,
        "my_median(values)",
    );
    fs::remove_dir_all(course.root.join("chapters/02-means")).unwrap();
    fs::remove_file(course.root.join(MEANS)).unwrap();
    workspace
        .run("update", 0)
        .has("You are on chapter 4")
        .lacks("now called");
    Said(workspace.read(&format!("{MEANS}.yours1"))).has("my_median");
}
