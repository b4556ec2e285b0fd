//! Keeping results, and merging them.

use std::fs;
use std::path::{Path, PathBuf};

use minitorch_classroom::class::{Card, Evidence, Folder, Register, merge};
use minitorch_grader::timer::WORKER;

use crate::support::{PLAN, member, register, store, timed};

fn complaint<T>(result: anyhow::Result<T>) -> String {
    format!("{:#}", result.err().expect("it should be refused"))
}

/// A shard of a class of five. It has a record for everyone, in which they are `slowdown` times slower.
fn shard(root: &Path, shard: &str, slowdown: f64, edit: fn(&mut Register)) -> PathBuf {
    let mut register = register((0..5).map(|number| member(number, "Ada")).collect());
    register.shard = Some(shard.parse().unwrap());
    edit(&mut register);
    let path = root.join(shard.replace('/', "-of-"));
    store(
        &path,
        &register,
        &vec![Evidence::Examined(timed(slowdown)); 5],
    );
    path
}

#[test]
fn a_merge_takes_each_student_from_their_own_shard() {
    let root = tempfile::tempdir().unwrap();
    let shards =
        [("1/3", 1.0), ("3/3", 8.0)].map(|(it, slow)| shard(root.path(), it, slow, |_| {}));
    let (folder, register, absent) = merge(&shards, root.path()).unwrap();
    let scores: Vec<_> = folder
        .cards(&register, &Default::default())
        .unwrap()
        .iter()
        .map(Card::score)
        .collect();
    assert_eq!(scores, [Some(100.0), None, Some(70.0), Some(100.0), None]);
    assert_eq!(absent, ["2/3".parse().unwrap()]);
}

#[test]
fn a_merge_brings_the_programs_that_are_still_to_be_timed() {
    let root = tempfile::tempdir().unwrap();
    let shards = ["1/2", "2/2"].map(|it| shard(root.path(), it, 1.0, |_| {}));
    let (second, _) = Folder::open(&shards[1]).unwrap();
    for (build, program) in [
        (second.reference_build(), "ours"),
        (second.build("s3"), "theirs"),
    ] {
        fs::create_dir_all(&build).unwrap();
        fs::write(build.join(WORKER), program).unwrap();
    }
    drop(second);
    let (merged, ..) = merge(&shards, root.path()).unwrap();
    let programs = [
        merged.reference_build(),
        merged.build("s3"),
        merged.build("s1"),
    ];
    let programs = programs.map(|build| fs::read_to_string(build.join(WORKER)).unwrap_or_default());
    assert_eq!(programs, ["ours", "theirs", ""]);
}

#[test]
fn shards_of_different_runs_are_not_merged() {
    let root = tempfile::tempdir().unwrap();
    let with = |name, edit| {
        let shards = [
            shard(root.path(), "1/2", 1.0, |_| {}),
            shard(root.path(), name, 1.0, edit),
        ];
        complaint(merge(&shards, &root.path().join("all")))
    };
    assert!(with("2/2", |it| it.plan.push('2')).contains("different assignments"));
    assert!(with("2/2", |it| it.rubric.parts[0].points = 1.0).contains("points"));
    assert!(with("2/2", |it| it.members.truncate(4)).contains("different submissions"));
    assert!(with("2/3", |_| {}).contains("numbers of shards"));
    assert!(!root.path().join("all").exists());
}

#[test]
fn a_stale_or_damaged_record_is_absent_and_a_newer_one_refused() {
    let root = tempfile::tempdir().unwrap();
    let folder = store(
        root.path(),
        &register(vec![member(0, "Ada")]),
        &[Evidence::Examined(timed(1.0))],
    );
    assert!(folder.record("s0", PLAN).unwrap().is_some());
    assert!(folder.record("s0", "another plan").unwrap().is_none());

    let path = root.path().join("records/students/s0.json");
    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, &text[..text.len() / 2]).unwrap();
    assert!(folder.record("s0", PLAN).unwrap().is_none());
    fs::write(&path, text.replace("\"format\": 2", "\"format\": 3")).unwrap();
    assert!(complaint(folder.record("s0", PLAN)).contains("newer runner"));
}

#[test]
fn a_folder_in_use_or_with_other_files_is_left_alone() {
    let root = tempfile::tempdir().unwrap();
    let _first = Folder::create(&root.path().join("results")).unwrap();
    assert!(complaint(Folder::create(&root.path().join("results"))).contains("another run"));
    fs::write(root.path().join("grades.csv"), "typed by hand").unwrap();
    assert!(complaint(Folder::create(root.path())).contains("has a grades.csv"));
}

#[test]
fn merging_one_shard_again_keeps_the_marks_of_the_others() {
    let root = tempfile::tempdir().unwrap();
    let shards = ["1/2", "2/2"].map(|it| shard(root.path(), it, 1.0, |_| {}));
    drop(merge(&shards, root.path()).unwrap());
    let (folder, register, _) = merge(&shards[1..], root.path()).unwrap();
    let cards = folder.cards(&register, &Default::default()).unwrap();
    assert_eq!(
        cards.iter().map(Card::score).collect::<Vec<_>>(),
        [Some(100.0); 5]
    );
}
