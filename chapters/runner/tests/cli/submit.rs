use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;

use minitorch_coursework::submission::Work;

use crate::sandbox::{ADD_STUB, MANIFEST, MEANS, SUMS, Said, Sandbox, lacks};

const CONFLICT: &str = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> main\n";

/// What is in the workspace's submission.zip, as any tool would read it.
pub fn packed(workspace: &Sandbox) -> BTreeMap<String, String> {
    let file = File::open(workspace.root.join("submission.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    let mut files = BTreeMap::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).unwrap();
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        files.insert(name, String::from_utf8_lossy(&bytes).into_owned());
    }
    files
}

/// Makes a file of zeros that takes no room on the disk.
fn write_large(workspace: &Sandbox, file: &str, mib: u64) {
    workspace.write(file, "");
    File::create(workspace.root.join(file))
        .unwrap()
        .set_len(mib << 20)
        .unwrap();
}

#[test]
fn a_submission_restores_code_helpers_and_progress() {
    let mut workspace = Sandbox::workspace("--from means");
    workspace.write("minitorch/src/my helper.rs", "// é\r\n");
    workspace.write("target/debug/litter", "");
    workspace
        .run("submit", 0)
        .has("Not begun: means/empty")
        .lacks("median");
    let kept = [SUMS, ".gitignore", ".gitattributes", ".ignore"];
    let before = kept.map(|file| workspace.read(file));
    workspace
        .run("new . --restore submission.zip", 2)
        .has("not empty");
    workspace
        .run("new ../again --restore submission.zip", 0)
        .has("at chapter 2");

    workspace.root.set_file_name("again");
    assert_eq!(workspace.states(), ["skipped", "open", "locked"]);
    assert_eq!(kept.map(|file| workspace.read(file)), before);
    assert_eq!(workspace.read("minitorch/src/my helper.rs"), "// é\r\n");
    assert!(!workspace.root.join("target").exists());
    workspace.run("check sums", 0);
}

#[test]
fn submitting_again_keeps_the_earlier_zip_and_overwrites_nothing_else() {
    let workspace = Sandbox::workspace("");
    workspace.run("submit --out work.zip", 0);
    workspace.edit(SUMS, "// exercise: sums/add\n", "");
    workspace.edit(SUMS, ADD_STUB, "a + b");
    let said = workspace.run("submit --out work.zip", 0);
    said.has("has lost the line");
    let earlier = said
        .0
        .split_whitespace()
        .find(|word| word.contains("submissions/"))
        .unwrap();
    workspace.run(
        &format!("new ../first --restore {}", earlier.trim_end_matches('.')),
        0,
    );
    Said(workspace.read(&format!("../first/{SUMS}"))).has(ADD_STUB);

    workspace
        .run(&format!("submit --out {SUMS}"), 2)
        .has("not an earlier submission");
    Said(workspace.read(SUMS)).has("a + b");
    workspace
        .run(&format!("new ../bad --restore {SUMS}"), 2)
        .has("zip cannot be read");
    assert!(!workspace.root.join("../bad").exists());
}

#[test]
fn the_learners_own_files_are_packed_and_restored_and_what_tools_made_is_not() {
    let workspace = Sandbox::workspace("");
    let own = [
        "train.py",
        "notes.txt",
        "docs/report.md",
        "docs/target/plot.svg",
        "mine/Cargo.toml",
        "mine/src/target/mod.rs",
        "minitorch/src/target/mod.rs",
        ".github/workflows/test.yml",
        ".editorconfig",
    ];
    let made = [
        "target/debug/a",
        "mine/target/debug/a",
        "build/CACHEDIR.TAG",
        "docs/__pycache__/a.pyc",
        "mine/.git/HEAD",
    ];
    own.iter()
        .chain(&made)
        .for_each(|file| workspace.write(file, file));
    workspace.run("submit", 0).lacks("Left out");
    let packed = packed(&workspace);
    assert!(
        made.iter().all(|file| !packed.contains_key(*file)),
        "{:?}",
        packed.keys()
    );
    assert!(packed.keys().all(|file| !file.starts_with(".git/")));

    workspace.run("new ../again --restore submission.zip", 0);
    for file in own {
        assert_eq!(workspace.read(&format!("../again/{file}")), file);
    }
}

#[test]
fn a_module_named_target_is_packed_though_git_ignores_it_and_is_tested_and_graded() {
    let workspace = Sandbox::workspace("");
    workspace.run("submit", 0);
    Said(packed(&workspace)[".minitorch/submission.json"].clone()).has(r#""format":1"#);

    const MODULE: &str = "minitorch/src/target/mod.rs";
    workspace.write(".gitignore", "target/\n*.json\n");
    workspace.write(MODULE, "pub fn plus(a: i64, b: i64) -> i64 { a + b }\n");
    workspace.edit(
        "minitorch/src/lib.rs",
        "#[track_caller]",
        "mod target;\n#[track_caller]",
    );
    workspace.edit(SUMS, ADD_STUB, "crate::target::plus(a, b)");
    workspace.run("submit", 0).lacks("Left out");
    Said(packed(&workspace)[".minitorch/submission.json"].clone()).has(r#""format":2"#);
    for work in [
        workspace.root.join("submission.zip"),
        workspace.root.clone(),
    ] {
        assert!(Work::at(work).files().unwrap().contains_key(MODULE));
    }

    workspace.run("check", 1).has("✓ sums/add ");
    // Cargo would take a file this old for the one that it built.
    workspace.edit(MODULE, "a + b", "a - b");
    let module = File::options()
        .append(true)
        .open(workspace.root.join(MODULE))
        .unwrap();
    module.set_modified(std::time::UNIX_EPOCH).unwrap();
    workspace.run("check", 1).has("✗ sums/add ");
}

#[test]
fn environments_secrets_ignored_files_and_the_undo_history_are_named() {
    if lacks(&["git"]) {
        return;
    }
    let workspace = Sandbox::workspace("");
    workspace.run("skip", 0);
    workspace.run("submit --out first.zip", 0);
    workspace.write(".gitignore", "/runs/\n*.log\n");
    let named = [
        (".env", ".env (may hold a password"),
        ("deploy/key.pem", "deploy/key.pem (may hold"),
        (
            "minitorch/python/env/pyvenv.cfg",
            "minitorch/python/env (an environment",
        ),
        ("runs/1/loss.csv", "runs (git is told"),
        (
            "minitorch/src/build.log",
            "minitorch/src/build.log (git is told",
        ),
    ];
    named.iter().for_each(|(file, _)| workspace.write(file, ""));
    workspace.write("minitorch/src/credentials/mod.rs", "");
    let said = workspace.run("submit", 0);
    said.has("first.zip (an earlier submission")
        .has(".minitorch/local (the undo history");
    let packed = packed(&workspace);
    for (file, words) in named {
        said.has(words);
        assert!(!packed.contains_key(file), "{file}");
    }
    assert!(packed.contains_key("minitorch/src/credentials/mod.rs"));
}

#[test]
fn large_data_is_named_and_stops_neither_packing_nor_grading() {
    let workspace = Sandbox::workspace("");
    write_large(&workspace, "minitorch/src/corpus.txt", 40);
    write_large(&workspace, "checkpoint.bin", 3000);
    workspace.write("notes.txt", "");
    let said = workspace.run("submit", 0);
    said.has("minitorch/src/corpus.txt (too large")
        .has("checkpoint.bin (too large");
    assert!(packed(&workspace).contains_key("notes.txt"));
    for work in [
        workspace.root.join("submission.zip"),
        workspace.root.clone(),
    ] {
        assert!(Work::at(work).files().unwrap().contains_key(SUMS));
    }

    write_large(&workspace, "minitorch/src/table.rs", 40);
    workspace
        .run("submit", 2)
        .has("minitorch/src/table.rs (too large");
    assert!(packed(&workspace).contains_key(SUMS));
}

#[test]
fn thousands_of_small_files_crowd_out_nothing_else() {
    let workspace = Sandbox::workspace("");
    workspace.write(
        "exercises/report.md",
        "A page that is larger than any image.",
    );
    for number in 0..5100 {
        workspace.write(&format!("exercises/images/{number}.png"), "");
    }
    workspace
        .run("submit", 0)
        .has("files in ./exercises/images/ (too large");
    Said(workspace.read(".minitorch/local/left-out.txt")).has("exercises/images/999.png");
    let graded = Work::at(workspace.root.join("submission.zip"))
        .files()
        .unwrap();
    assert!(graded.contains_key(SUMS) && graded.contains_key("exercises/report.md"));
    assert_eq!(graded.len(), packed(&workspace).len());
}

#[test]
fn a_missing_exercise_file_fails_and_the_rest_is_packed() {
    let workspace = Sandbox::workspace("--from means");
    fs::remove_file(workspace.root.join(SUMS)).unwrap();
    workspace
        .run("submit", 2)
        .has("sums.rs, which holds sums/add, is missing")
        .lacks("Hand that");
    assert!(packed(&workspace).contains_key(MEANS));
}

#[test]
fn a_merge_conflict_in_the_runners_files_stops_neither_packing_nor_restoring() {
    for file in ["state", "edition", "handed-out"].map(|name| format!(".minitorch/{name}.json")) {
        let workspace = Sandbox::workspace("");
        workspace.edit(SUMS, ADD_STUB, "b + a");
        workspace.write(&file, CONFLICT);
        workspace
            .run("submit", 0)
            .has(&format!("{file}:1 has a merge conflict"));
        workspace.run("new ../again --restore submission.zip", 0);
        Said(workspace.read(&format!("../again/{SUMS}"))).has("b + a");
    }
}

#[test]
fn conflict_markers_are_named_in_any_file_and_a_heading_is_not_one() {
    let workspace = Sandbox::workspace("--from means");
    workspace.edit(SUMS, "    a + b\n", CONFLICT);
    workspace.write(MANIFEST, &(CONFLICT.to_owned() + &workspace.read(MANIFEST)));
    workspace.write("train.py", "ours\r\n>>>>>>> main\r\n");
    workspace.write("notes.md", "Results\n=======\n");
    let said = workspace.run("submit", 0);
    said.has("sums.rs:6 has a merge conflict")
        .has("Cargo.toml:1 has")
        .has("train.py:2 has");
    said.lacks("notes.md").lacks("Hand that");
}

#[test]
fn a_source_saved_as_utf_16_is_named() {
    let workspace = Sandbox::workspace("--from means");
    for (file, text) in [
        (SUMS, "\u{feff}fn a() {}"),
        ("minitorch/src/mine.rs", "fn b() {}"),
    ] {
        let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        fs::write(workspace.root.join(file), bytes).unwrap();
    }
    fs::write(workspace.root.join("plot.png"), [0xff, 0]).unwrap();
    let said = workspace.run("submit", 0);
    said.has("sums.rs is not UTF-8")
        .has("mine.rs is not UTF-8")
        .lacks("plot.png");
}

#[cfg(target_os = "linux")]
#[test]
fn odd_names_and_pipes_are_named_and_do_not_spoil_the_zip() {
    use std::os::unix::ffi::OsStrExt;

    let workspace = Sandbox::workspace("");
    workspace.write("a:b.txt", "");
    workspace.write("..\\up.txt", "");
    fs::write(
        workspace
            .root
            .join(std::ffi::OsStr::from_bytes(b"caf\xe9.txt")),
        "",
    )
    .unwrap();
    workspace.tool("mkfifo pipe");
    let said = workspace.run("submit", 0);
    said.has("a:b.txt (a zip cannot")
        .has("up.txt (a zip")
        .has("caf")
        .has("pipe (neither");
    workspace.run("new ../again --restore submission.zip", 0);
}

#[cfg(target_os = "linux")]
#[test]
fn what_cannot_be_read_is_named_and_fails_only_if_it_may_be_a_source() {
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;

    if lacks(&["setpriv"]) {
        return;
    }
    let workspace = Sandbox::workspace("");
    let set_mode = |path: &str, mode| {
        fs::set_permissions(workspace.root.join(path), fs::Permissions::from_mode(mode)).unwrap();
    };
    let run = |arguments: &str, status| {
        let runner = workspace.command(arguments);
        let mut command = Command::new("setpriv");
        // Root reads everything, unless it gives up these powers.
        if rustix::process::geteuid().is_root() {
            command.arg("--bounding-set=-dac_override,-dac_read_search");
        }
        command.arg(runner.get_program()).args(runner.get_args());
        Said::by(command.current_dir(&workspace.root), status)
    };
    let closed = [
        "docker",
        "minitorch/data",
        "diary.txt",
        "minitorch/src/helpers",
    ];
    for file in [
        "docker/a",
        "minitorch/data/a",
        "diary.txt",
        "minitorch/src/helpers/mod.rs",
    ] {
        workspace.write(file, "");
    }
    closed[..3].iter().for_each(|path| set_mode(path, 0));
    run("submit", 0)
        .has("docker (cannot be read")
        .has("data (cannot")
        .has("diary.txt (cannot");
    run("check", 1).has("sums/add");
    set_mode(closed[3], 0);
    run("submit", 2).has("minitorch/src/helpers (cannot be read");
    closed.iter().for_each(|path| set_mode(path, 0o700));
}

#[test]
fn an_environment_made_in_a_crates_own_folder_does_not_hide_the_crate() {
    let workspace = Sandbox::workspace("");
    workspace.write("minitorch/pyvenv.cfg", "");
    workspace.write("minitorch/lib/python3/site-packages/numpy.py", "");
    workspace
        .run("submit", 0)
        .has("site-packages (an environment");
    for work in [
        workspace.root.join("submission.zip"),
        workspace.root.clone(),
    ] {
        let files = Work::at(work).files().unwrap();
        assert!(files.contains_key(SUMS) && files.keys().all(|file| !file.contains("numpy")));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_linked_module_named_target_earns_its_marks() {
    let workspace = Sandbox::workspace("--from means");
    workspace.write(
        "../common/mod.rs",
        "pub fn plus(a: i64, b: i64) -> i64 { b + a }\n",
    );
    let module = workspace.root.join("minitorch/src/sums/target");
    fs::create_dir(module.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink("../../../../common", module).unwrap();
    workspace.edit(SUMS, "a + b", "target::plus(a, b)");
    workspace.write(SUMS, &(workspace.read(SUMS) + "mod target;\n"));
    workspace.run("submit --out ../ada.zip", 0);

    workspace.write(
        "../hw.toml",
        "format = 1\ntitle = 'Sums'\nchapters.sums = 20\n",
    );
    let mut grade = workspace.command("grade ../ada.zip --assignment ../hw.toml --out ../out");
    Said::by(
        grade.env("MINITORCH_CACHE", workspace.root.with_file_name("cache")),
        0,
    );
    Said(workspace.read("../out/grades.csv")).has("ada,graded,20,");
}
