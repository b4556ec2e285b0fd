use std::collections::BTreeMap;
use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use crate::sandbox::{ADD_STUB, MANIFEST, MEANS, SUMS, Said, Sandbox, lacks};

pub const CARDS: &str = "minitorch/src/cards.rs";

/// A copy of the course to change, and a workspace that was made from it as it was.
pub fn course_and_workspace(options: &str) -> (Sandbox, Sandbox) {
    let (course, mut workspace) = (Sandbox::course(), Sandbox::workspace(options));
    workspace.course = course.root.clone();
    (course, workspace)
}

pub fn snapshot(workspace: &Sandbox) -> BTreeMap<String, String> {
    let is_litter = |name: &str| [".git", "target", "local", ".minitorch-draft"].contains(&name);
    let entries = WalkDir::new(&workspace.root).into_iter();
    let entries = entries.filter_entry(|it| !is_litter(it.file_name().to_str().unwrap()));
    let files = entries
        .map(|it| it.unwrap().into_path())
        .filter(|path| path.is_file());
    files
        .map(|path| {
            (
                path.display().to_string(),
                String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned(),
            )
        })
        .collect()
}

#[test]
fn answers_helpers_and_imports_are_carried_into_a_changed_file() {
    let (course, workspace) = course_and_workspace("");
    workspace.edit(SUMS, ADD_STUB, "plus(a, b)");
    let helper = "use std::ops::Add;\nfn plus(a: i64, b: i64) -> i64 { a.add(b) }\n";
    let edited = workspace.read(SUMS) + helper;
    workspace.write(SUMS, &format!("\u{feff}{}", edited.replace('\n', "\r\n")));
    workspace.write("minitorch/src/mine.rs", "// mine");
    workspace.run("update", 0).has("already");

    course.edit(SUMS, "/// Adds any", "/// Sums any");
    course.write(
        SUMS,
        &(course.read(SUMS) + "/// New.\npub const ZERO: i64 = 0;\n"),
    );
    course.edit(
        "chapters/02-means/starters/empty.rs",
        "\n",
        " // a new flaw\n",
    );
    fs::write(course.root.join("minitorch/data.bin"), [0xff, 0]).unwrap();
    workspace.run("status", 0).has("minitorch update");
    let before = snapshot(&workspace);

    workspace.run("update", 0).lacks("Conflict");
    let sums = Said(workspace.read(SUMS));
    sums.has("plus(a, b)\r\n")
        .has(&helper.replace('\n', "\r\n"))
        .has("Sums any")
        .has("ZERO");
    assert!(sums.0.starts_with('\u{feff}'));
    Said(workspace.read(MEANS)).has("a new flaw");
    assert_eq!(
        fs::read(workspace.root.join("minitorch/data.bin")).unwrap(),
        [0xff, 0]
    );
    workspace
        .run("check", 1)
        .has("✓ sums/add ")
        .lacks("minitorch update");
    workspace.run("update", 0).has("already");

    workspace.run("undo", 0).has("update").lacks("kept in");
    assert_eq!(snapshot(&workspace), before);
}

#[test]
fn a_conflict_is_shown_and_leaves_both_sides_in_a_file_that_still_builds() {
    let (course, workspace) = course_and_workspace("--from means");
    workspace.edit(SUMS, "/// Adds any", "/// My note on any");
    workspace.edit(MANIFEST, "[features]", "[features] # mine");
    course.edit(SUMS, "/// Adds any", "/// Sums any");
    course.edit(MANIFEST, "[features]", "[features] # theirs");
    workspace
        .run("update", 0)
        .has("Conflict: minitorch/src/sums.rs:")
        .has("Cargo.toml:");
    Said(workspace.read(SUMS))
        .has("\n/// Sums any")
        .has("// | /// My note on any");
    assert_eq!(workspace.states(), ["skipped", "open", "locked"]);
    workspace.run("check sums", 0);
}

#[test]
fn filled_in_code_follows_the_reference_and_new_exercises_behind_are_filled_in() {
    let (course, workspace) = course_and_workspace("--from means");
    course.edit(SUMS, "a + b", "b + a");
    course.write(
        SUMS,
        &(course.read(SUMS) + "/// One.\npub fn one() -> i64 {\n    3 - 2\n}\n"),
    );
    let line = course.read(SUMS).lines().count() - 1;
    course.run(
        &format!("dev new-exercise sums/one --file {SUMS} --lines {line}"),
        0,
    );
    workspace.run("update", 0).has("minitorch reset sums/one");
    Said(workspace.read(SUMS))
        .has("b + a")
        .has("3 - 2")
        .lacks("unsolved");
    Said(workspace.read(MEANS)).has("unsolved");
}

#[test]
fn an_answer_follows_its_exercise_and_what_has_no_place_is_set_aside() {
    let (course, workspace) = course_and_workspace("");
    workspace.edit(CARDS, r#"crate::unsolved("cards/count", ())"#, "my_count()");
    workspace.write(
        CARDS,
        &(workspace.read(CARDS) + "fn my_count() -> usize { 0 }\n"),
    );
    workspace.edit(
        MEANS,
        r#"crate::unsolved("means/median", values)"#,
        "my_median(values)",
    );
    workspace.write("minitorch/src/extra.rs", "// my extra");

    fs::rename(
        course.root.join(CARDS),
        course.root.join("minitorch/src/deck.rs"),
    )
    .unwrap();
    course.edit("chapters/04-cards/chapter.toml", "cards.rs", "deck.rs");
    course.edit(
        "chapters/02-means/chapter.toml",
        "means/median",
        "means/middle",
    );
    course.edit(MEANS, "means/median", "means/middle");
    course.write("minitorch/src/extra.rs", "// the course's extra\n");

    workspace
        .run("update", 0)
        .has("cards/count has moved to minitorch/src/deck.rs");
    Said(workspace.read("minitorch/src/deck.rs")).has("my_count()");
    assert!(!workspace.root.join(CARDS).exists());
    for (file, words) in [
        (CARDS, "fn my_count"),
        (MEANS, "my_median"),
        ("minitorch/src/extra.rs", "my extra"),
    ] {
        Said(workspace.read(&format!("{file}.yours1"))).has(words);
    }
}

#[test]
fn undo_keeps_what_was_written_after_the_update() {
    let (course, workspace) = course_and_workspace("");
    course.edit(SUMS, "/// Adds any", "/// Sums any");
    workspace.run("update", 0);
    workspace.edit(SUMS, ADD_STUB, "b + a");
    workspace.run("undo", 0).lacks("kept in");
    Said(workspace.read(SUMS)).has("b + a").has("Adds any");
}

#[test]
fn a_broken_marker_or_a_newer_workspace_stops_it_before_anything_changes() {
    let (course, workspace) = course_and_workspace("");
    course.edit(MEANS, "pub fn mean", "#[must_use]\npub fn mean");
    workspace.edit(SUMS, "// end exercise", "");
    let before = snapshot(&workspace);
    workspace.run("update", 2).has("never closed");
    assert_eq!(snapshot(&workspace), before);
    workspace.edit(
        ".minitorch/edition.json",
        env!("CARGO_PKG_VERSION"),
        "99.0.0",
    );
    workspace
        .run("update", 2)
        .has("newer runner (99.0.0")
        .has("cargo test");
}

#[test]
fn a_signature_that_changed_under_an_answer_is_reported() {
    let (course, workspace) = course_and_workspace("");
    workspace.edit(SUMS, ADD_STUB, "b + a");
    course.edit(SUMS, "a: i64, b: i64", "a: i64, b: i32");
    course.edit(SUMS, "values: &[i64]", "values: &[i32]");
    let said = workspace.run("update", 0);
    said.has("signature of sums/add has changed")
        .has("minitorch/src/sums.rs:6");
    said.has("pub fn add(a: i64, b: i64) -> i64")
        .has("pub fn add(a: i64, b: i32) -> i64");
    said.lacks("sums/add-all");
}

#[test]
fn a_signature_is_followed_through_blocks_and_files_and_its_layout_is_no_change() {
    let (course, workspace) = course_and_workspace("");
    workspace.edit(SUMS, ADD_STUB, "b + a");
    workspace.edit(CARDS, r#"crate::unsolved("cards/count", ())"#, "1 - 1");
    workspace.edit(
        MEANS,
        r#"crate::unsolved("means/median", values)"#,
        "values[1]",
    );
    course.edit(
        SUMS,
        "(a: i64, b: i64)",
        "(\n    a: i64, // the first\n    b: i64,\n)",
    );
    let nested = "pub fn count() -> u8 {\n    unsafe {\n        // exercise: cards/count\n        0\n        \
                  // end exercise\n    }\n}\n";
    course.write("minitorch/src/deck.rs", nested);
    course.write(CARDS, "");
    course.edit("chapters/04-cards/chapter.toml", "cards.rs", "deck.rs");
    course.edit(
        "chapters/02-means/chapter.toml",
        r#"["values"]"#,
        r#"["sorted"]"#,
    );
    let said = workspace.run("update", 0);
    said.has("pub fn count() -> u8")
        .has("starter of means/median has changed")
        .lacks("sums/add");
}

/// Each command that changes a learner's code.
const CHANGES: [&str; 4] = ["update", "skip 4", "reset sums", "solution sums --apply"];

#[test]
fn a_marker_deleted_or_doubled_stops_every_change() {
    let (course, workspace) = course_and_workspace("");
    course.edit(MEANS, "pub fn mean", "#[must_use]\npub fn mean");
    let sound = workspace.read(SUMS).replace(ADD_STUB, "b + a");
    for marker in ["// exercise: sums/add\n", "// end exercise\n"] {
        for copies in [0, 2] {
            workspace.write(SUMS, &sound.replacen(marker, &marker.repeat(copies), 1));
            let before = snapshot(&workspace);
            for command in CHANGES {
                workspace.run(command, 2).has(SUMS).has("exercise");
                assert_eq!(
                    snapshot(&workspace),
                    before,
                    "{command}, with {copies} of {marker}"
                );
            }
        }
    }
}

#[test]
fn a_reformatted_file_is_changed_and_restored_like_any_other() {
    let (course, workspace) = course_and_workspace("");
    workspace.edit(SUMS, ADD_STUB, "b + a");
    for file in [SUMS, MEANS] {
        let text = workspace
            .read(file)
            .replace("    ", "\t")
            .replace(") -> i64 {", ") -> i64\n{");
        workspace.write(file, text.trim_end());
    }
    course.edit(SUMS, "/// Adds any", "/// Sums any");
    course.edit(SUMS, "pub fn add(", "pub const fn add(");
    course.edit(
        "chapters/02-means/starters/empty.rs",
        "\n",
        " // a new flaw\n",
    );
    let before = snapshot(&workspace);

    workspace.run("update", 0).lacks("Conflict");
    Said(workspace.read(SUMS))
        .has("b + a\n")
        .has("Sums any")
        .has("const fn add(");
    Said(workspace.read(MEANS)).has("a new flaw");
    workspace.run("check", 1).has("✓ sums/add ");
    for command in &CHANGES[1..] {
        workspace.run(command, 0);
    }
    for command in CHANGES.iter().rev() {
        workspace.run("undo", 0).has(command).lacks("kept in");
    }
    assert_eq!(snapshot(&workspace), before);
}

#[test]
fn different_changes_made_at_once_can_all_be_undone() {
    let (course, workspace) = course_and_workspace("");
    workspace.edit(SUMS, ADD_STUB, "b + a");
    course.edit(SUMS, "/// Adds any", "/// Sums any");
    let before = snapshot(&workspace);
    let runners = CHANGES.map(|it| workspace.command(it).stdout(Stdio::null()).spawn().unwrap());
    for mut runner in runners {
        assert!(runner.wait().unwrap().success());
    }
    while workspace.command("undo").output().unwrap().status.success() {}
    assert_eq!(snapshot(&workspace), before);
}

#[test]
fn a_clone_with_other_line_endings_can_be_updated() {
    if lacks(&["git"]) {
        return;
    }
    let (course, mut workspace) = course_and_workspace("--from means");
    workspace.edit(SUMS, "a + b", "b + a");
    workspace.tool("git -c user.name=Zoë -c user.email=zoe@example.org commit -qam Add");
    workspace.tool("git clone -q -c core.autocrlf=true . elsewhere");
    workspace.root.push("elsewhere");
    course.edit(SUMS, "/// Adds any", "/// Sums any");
    workspace.run("update", 0).lacks("Conflict");
    Said(workspace.read(SUMS)).has("b + a\r\n").has("Sums any");
    assert_eq!(workspace.states(), ["skipped", "open", "locked"]);
}

#[test]
fn killed_at_any_point_each_change_and_its_undoing_can_be_undone() {
    let (course, workspace) = course_and_workspace("");
    workspace.edit(SUMS, ADD_STUB, "b + a");
    for file in [SUMS, MEANS, CARDS] {
        course.write(file, &(course.read(file) + "// changed\n"));
    }
    let before = snapshot(&workspace);
    let start = |command| {
        let mut command = workspace.command(command);
        // Without cargo, no child outlives the kill.
        command
            .env("PATH", "")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let kill = |command, after: Duration| {
        let mut runner = start(command);
        std::thread::sleep(after);
        runner.kill().and_then(|()| runner.wait()).unwrap();
    };
    for command in CHANGES {
        let began = Instant::now();
        assert!(start(command).wait().unwrap().success());
        let whole = began.elapsed();
        for moment in (0..12).map(|step| whole * step / 11) {
            kill("undo", moment);
            while start("undo").wait().unwrap().success() {}
            assert_eq!(
                snapshot(&workspace),
                before,
                "{command}, killed near {moment:?}"
            );
            kill(command, moment);
        }
        while start("undo").wait().unwrap().success() {}
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_fills_halfway_loses_nothing() {
    let (course, workspace) = course_and_workspace("");
    workspace.edit(SUMS, ADD_STUB, "b + a");
    course.write(SUMS, &(course.read(SUMS) + "// changed\n"));
    let before = snapshot(&workspace);
    // Each file is written as a draft first, and writing to this device finds no space.
    let fill = |folder: &str| {
        let folder = workspace.root.join(folder);
        fs::create_dir_all(&folder).unwrap();
        std::os::unix::fs::symlink("/dev/full", folder.join(".minitorch-draft")).unwrap();
    };
    for command in CHANGES {
        fill(".minitorch/local/undo");
        workspace.run(command, 2).has("No space left");
        assert_eq!(
            snapshot(&workspace),
            before,
            "{command}, with no room for its record"
        );

        fill("minitorch/src");
        workspace
            .run(command, 2)
            .has("No space left")
            .has("minitorch undo");
        workspace.run("reset sums", 2).has("stopped halfway");
        workspace.run("undo", 0);

        workspace.run(command, 0);
        fill("minitorch/src");
        workspace.run("undo", 2).has("No space left");
        workspace.run("undo", 0);
        assert_eq!(snapshot(&workspace), before, "{command}");
    }
}

#[test]
fn the_real_course_comes_through_an_update_byte_for_byte() {
    const EDITION: &str = ".minitorch/edition.json";
    for options in ["", "--from 17", "--solved"] {
        let workspace = Sandbox::on_the_real_course();
        workspace.run(&format!("new . {options}"), 0);
        let before = snapshot(&workspace);
        let mut edition: serde_json::Value =
            serde_json::from_str(&workspace.read(EDITION)).unwrap();
        edition["sources"] = 0.into();
        workspace.write(EDITION, &edition.to_string());

        workspace
            .run("update", 0)
            .lacks("already")
            .lacks("Conflict");
        let after = snapshot(&workspace);
        let files = before.keys().chain(after.keys());
        let changed: Vec<_> = files
            .filter(|&it| before.get(it) != after.get(it))
            .collect();
        assert!(
            changed.is_empty(),
            "with `new {options}`, it changed {changed:?}"
        );
    }
}
