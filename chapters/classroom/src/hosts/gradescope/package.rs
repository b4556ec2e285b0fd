//! The autograder's zip. It holds the runner as source, so it suits the container whatever machine
//! wrote it.

use std::io::{Cursor, Write};

use anyhow::Result;
use minitorch_coursework::course::{Course, Tree};
use minitorch_coursework::workspace::handout;
use toml_edit::{DocumentMut, value};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::assignment::Assignment;
use crate::handout::runner_crates;
use crate::hosts::for_linux;

const RUST_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

pub fn zip(
    course: &Course,
    runner: &Tree,
    assignment: &Assignment,
    minutes: u32,
) -> Result<Vec<u8>> {
    let mut files = Tree::default();
    files.insert(
        "assignment.toml",
        with_tests_in(&assignment.text, "private")?,
    );
    for (path, bytes) in &assignment.private_tests {
        files.insert(&format!("private/{path}"), bytes.clone());
    }
    for (path, bytes) in runner_crates(runner)?.files() {
        files.insert(&format!("runner/{path}"), bytes);
    }
    for (path, bytes) in course.sources.files() {
        if handout::is_handed_out(path) || path.starts_with("chapters/") {
            files.insert(&format!("course/{path}"), bytes);
        }
    }

    let seconds = (minutes * 60).to_string();
    let scripts = [
        (
            "setup.sh",
            include_str!("setup.sh").replace("RUST_VERSION", RUST_VERSION),
        ),
        (
            "run_autograder",
            include_str!("run_autograder").replace("TIME_LIMIT", &seconds),
        ),
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, script) in scripts {
        zip.start_file(path, SimpleFileOptions::default().unix_permissions(0o755))?;
        zip.write_all(for_linux(&script).as_bytes())?;
    }
    for (path, bytes) in files.files() {
        zip.start_file(path, SimpleFileOptions::default().unix_permissions(0o644))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn with_tests_in(assignment: &str, folder: &str) -> Result<String> {
    let mut assignment: DocumentMut = assignment.parse()?;
    if assignment.contains_key("private_tests") {
        assignment["private_tests"]["folder"] = value(folder);
    }
    Ok(assignment.to_string())
}
