//! The source of a class's runner: this runner's own crates, with the class edition to embed.
//!
//! The two are separate cargo workspaces, so the runner builds whatever an instructor's clone has
//! done to its manifests.

use anyhow::Result;
use minitorch_coursework::course::{CLASS_EDITION, Course, TOOLS, Tree};
use minitorch_coursework::workspace::handout;
use toml_edit::{Array, DocumentMut, value};

pub const FOLDER: &str = "runner";
const PACKAGE: &str = "chapters/runner";

/// The course's crates that the runner depends on.
const LIBRARIES: [&str; 4] = [
    "benches/grader",
    "benches/process",
    "benches/protocol",
    "kernels/sim",
];

/// What building a crate takes from its folder.
const CRATE_PARTS: [&str; 4] = ["Cargo.toml", "build.rs", "src", "cxx"];

/// The other files that it needs. The last two are modules that it shares with the course.
const FILES: [&str; 6] = [
    "Cargo.lock",
    "Cargo.toml",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "exercises/tests/support/interpreter.rs",
    "kernels/src/cuda/driver/gpu/library.rs",
];

/// What students run, in the folder that holds [`FOLDER`].
pub fn install_command() -> String {
    format!("cargo install --locked --path {FOLDER}/{PACKAGE}")
}

/// A workspace of the runner's crates alone, with no course.
pub fn runner_crates(repository: &Tree) -> Result<Tree> {
    let mut tree = repository.clone();
    tree.retain(|path| FILES.contains(&path) || is_in_a_crate(path));
    for (path, text) in tree.clone().texts() {
        tree.insert(path, without_unit_tests(text));
    }

    let mut manifest: DocumentMut = handout::root_manifest(&tree)?.parse()?;
    manifest["workspace"]["default-members"] = value(Array::from_iter([PACKAGE]));
    tree.insert("Cargo.toml", manifest.to_string());
    Ok(tree)
}

pub fn source(repository: &Tree, edition: &Course) -> Result<Tree> {
    let mut tree = runner_crates(repository)?;
    // With other line endings, the runner would take the starter for another edition's.
    tree.insert(".gitattributes", "* -text\n");
    tree.insert(".gitignore", "/target/\n");

    for (path, bytes) in edition.sources.files() {
        tree.insert(&format!("{CLASS_EDITION}/{path}"), bytes);
    }
    Ok(tree)
}

/// The grader's unit tests show tricks, and code that is much like an answer.
fn without_unit_tests(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    // They are the last item of a file, which clippy checks.
    match text.split_once("\n#[cfg(test)]\nmod tests {\n") {
        Some((code, _)) => code.to_owned(),
        None => text,
    }
}

fn is_in_a_crate(path: &str) -> bool {
    let mut crates = TOOLS.iter().chain(&LIBRARIES);
    let inside = crates.find_map(|folder| path.strip_prefix(folder)?.strip_prefix('/'));
    inside
        .and_then(|path| path.split('/').next())
        .is_some_and(|part| CRATE_PARTS.contains(&part))
}
