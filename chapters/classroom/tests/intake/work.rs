use minitorch_coursework::submission::{Files, Refused, Work};

use crate::{SOURCE, submission, write, zip_of};

fn read(zip: &[u8]) -> anyhow::Result<Files> {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "work.zip", zip);
    Work::at(folder.path().join("work.zip")).files()
}

#[track_caller]
fn assert_refused(zip: &[u8], words: &str) {
    let error = read(zip).unwrap_err();
    assert!(
        error.is::<Refused>() && error.to_string().contains(words),
        "{error:#}"
    );
}

#[test]
fn the_workspace_is_found_at_any_depth_without_its_litter() {
    let zip = zip_of(&[
        ("hw 1\\minitorch\\kernels\\src\\lib.rs", "mine"),
        ("hw 1/minitorch/Cargo.toml", ""),
        ("hw 1/minitorch/target/isolate/kernels/src/lib.rs", "a copy"),
        ("hw 1/minitorch/.git/config", ""),
        ("hw 1/minitorch/data/images.bin", ""),
        ("__MACOSX/hw 1/minitorch/kernels/src/._lib.rs", ""),
    ]);
    for zip in [zip_of(&[("again.zip", &zip)]), zip] {
        let files = read(&zip).unwrap();
        assert_eq!(files.keys().collect::<Vec<_>>(), ["Cargo.toml", SOURCE]);
        assert_eq!(files[SOURCE], b"mine");
    }
}

#[test]
fn in_a_clone_of_the_course_the_learners_own_workspace_is_taken() {
    let zip = zip_of(&[
        (SOURCE, "the reference"),
        ("my-minitorch/kernels/src/lib.rs", "mine"),
        ("my-minitorch/.minitorch/state.json", "{}"),
    ]);
    assert_eq!(read(&zip).unwrap()[SOURCE], b"mine");
}

#[test]
fn paths_that_point_outside_are_refused() {
    for path in [
        "../up.rs",
        "kernels/src/../../../up.rs",
        "/root.rs",
        "..\\up.rs",
        "C:\\root.rs",
    ] {
        assert_refused(
            &zip_of(&[(SOURCE, ""), (path, "")]),
            "points outside its folder",
        );
    }
}

#[test]
fn what_is_too_large_unclear_or_too_new_is_refused() {
    assert_refused(&zip_of(&[(SOURCE, vec![0; 33 << 20])]), "over 32 MiB");
    assert_refused(
        &zip_of(&[("a/kernels/src/a.rs", ""), ("b/kernels/src/a.rs", "")]),
        "two work",
    );
    assert_refused(&zip_of(&[("notes.txt", "")]), "minitorch submit");
    assert_refused(
        &zip_of(&[("a.zip", zip_of(&[("b.zip", submission(""))]))]),
        "inside a zip",
    );
    assert_refused(b"not a zip", "cannot be read");
    let stamp = (".minitorch/submission.json", r#"{"format": 99}"#);
    assert_refused(&zip_of(&[(SOURCE, ""), stamp]), "newer runner");
}

#[cfg(unix)]
#[test]
fn links_out_of_the_submission_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "other/kernels/src/theirs.rs", "theirs");
    write(folder.path(), "mine/kernels/src/lib.rs", "mine");
    for (target, link) in [
        ("other/kernels/src/theirs.rs", "file.rs"),
        ("other", "folder"),
    ] {
        let link = folder.path().join("mine/kernels/src").join(link);
        std::os::unix::fs::symlink(folder.path().join(target), link).unwrap();
    }
    let error = Work::at(folder.path().join("mine")).files().unwrap_err();
    assert!(
        error.is::<Refused>() && error.to_string().contains("symbolic link"),
        "{error:#}"
    );
}
