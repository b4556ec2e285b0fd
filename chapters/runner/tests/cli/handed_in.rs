//! Links and data in a folder or a zip that `submit` did not make.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;

use anyhow::Result;
use minitorch_coursework::submission::{Files, Refused, Work, archive};
use zip::write::SimpleFileOptions;

use crate::sandbox::{SUMS, Said, Sandbox};

/// Writes `work.zip` and the folder `work`. Each file holds its own path.
fn hand_in(files: &[&str], links: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::empty();
    let mut zip = zip::ZipWriter::new(File::create(sandbox.root.join("work.zip")).unwrap());
    for file in files {
        sandbox.write(&format!("work/{file}"), file);
        zip.start_file(file, SimpleFileOptions::default()).unwrap();
        zip.write_all(file.as_bytes()).unwrap();
    }
    for (link, target) in links {
        let path = sandbox.root.join("work").join(link);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        symlink(target, path).unwrap();
        zip.add_symlink(link, target, SimpleFileOptions::default())
            .unwrap();
    }
    zip.finish().unwrap();
    sandbox
}

fn read_both(sandbox: &Sandbox) -> [Result<Files>; 2] {
    ["work", "work.zip"].map(|name| Work::at(sandbox.root.join(name)).files())
}

#[track_caller]
fn assert_refused(read: Result<Files>, link: &str) {
    let error = read.unwrap_err();
    assert!(error.is::<Refused>(), "{error:#}");
    Said(error.to_string()).has(&format!("{link} is a symbolic link"));
}

#[test]
fn a_source_that_links_out_of_the_submission_is_refused() {
    for (link, target) in [
        (SUMS, "../../../other/sums.rs"),
        (SUMS, "sums.rs"),
        ("minitorch/src", "../../other"),
        ("minitorch", "/other"),
        ("minitorch/src/helpers", "gone"),
    ] {
        let sandbox = hand_in(&["Cargo.toml"], &[(link, target)]);
        sandbox.write("other/sums.rs", "another student's");
        read_both(&sandbox)
            .into_iter()
            .for_each(|read| assert_refused(read, link));
    }
}

#[test]
fn links_inside_are_followed_and_those_to_data_or_in_a_loop_are_passed_over() {
    let files = [
        "Cargo.toml",
        "mine/lib.rs",
        "answers/1.rs",
        "minitorch/python/env/pyvenv.cfg",
    ];
    let links = [
        ("minitorch/src", "../mine"),
        ("mine/sums.rs", "../answers/1.rs"),
        ("mine/again", "."),
        ("minitorch/examples/data/mnist", "/datasets/mnist"),
        ("minitorch/python/env/lib/os.py", "/python/os.py"),
        ("target", "/scratch"),
    ];
    for read in read_both(&hand_in(&files, &links)) {
        let read = read.unwrap();
        assert_eq!(
            read.keys().collect::<Vec<_>>(),
            ["Cargo.toml", "minitorch/src/lib.rs", SUMS]
        );
        assert_eq!(read[SUMS], b"answers/1.rs");
    }
}

#[test]
fn in_a_zipped_class_no_link_reaches_another_student() {
    let files = ["ada/mine.rs", "bo/minitorch/src/lib.rs"];
    let links = [
        ("ada/minitorch/src/sums.rs", "../../mine.rs"),
        ("bo/minitorch/src/sums.rs", "../../../ada/mine.rs"),
        ("cy", "ada"),
    ];
    let sandbox = hand_in(&files, &links);
    let class = sandbox.root.join("class");
    archive::open(&sandbox.root.join("work.zip"))
        .unwrap()
        .unpack(&class)
        .unwrap();
    assert_eq!(
        Work::at(class.join("ada")).files().unwrap()[SUMS],
        b"ada/mine.rs"
    );
    assert_refused(Work::at(class.join("bo")).files(), SUMS);
    assert!(!class.join("cy").exists());
}
