//! A workspace as it is handed in: a zip or a folder that anyone may have made.

pub mod archive;
mod index;
mod links;
pub(crate) mod room;
pub mod stamp;
pub mod work;

use std::fmt;

pub use work::{Files, Work};

use crate::course::paths;

/// The most names that a zip or a folder may list.
pub(crate) const MAX_ENTRIES: usize = 500_000;
/// The hidden files at the root of a workspace.
const SETTINGS: [&str; 3] = [".gitignore", ".gitattributes", ".ignore"];

/// Why a submission cannot be read, through no fault of this machine.
#[derive(Debug)]
pub struct Refused(String);

impl Refused {
    fn too_many_files() -> Self {
        Self(format!(
            "it lists more than {MAX_ENTRIES} files. Leave out data and build output."
        ))
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refused {}

/// Whether this name, among the students' uploads in a class's folder, is nobody's work.
pub fn is_litter(name: &str) -> bool {
    is_hidden(name) || paths::is_tools_own(name) || name == "target"
}

/// Whether `path` is or lies in a hidden file or folder that is not one of the course's.
fn is_hidden(path: &str) -> bool {
    let is_the_courses = |name: &str| name == ".minitorch" || SETTINGS.contains(&name);
    path.split('/')
        .any(|name| name.starts_with('.') && !is_the_courses(name))
}

/// Whether a grader reads this file of a workspace.
pub(crate) fn is_graded(path: &str) -> bool {
    if is_hidden(path) {
        return false;
    }
    match path.split_once('/') {
        Some((".minitorch", file)) => !file.contains('/'),
        Some(_) => paths::is_in_the_courses_crates(path),
        None => {
            [".toml", ".lock", ".md"]
                .iter()
                .any(|ending| path.ends_with(ending))
                || SETTINGS.contains(&path)
                || path.starts_with("LICENSE")
        }
    }
}

/// The folder above the library, with its slash, if `path` is one of the library's sources.
pub fn workspace_of(path: &str) -> Option<&str> {
    let mut starts = [0]
        .into_iter()
        .chain(path.match_indices('/').map(|(at, _)| at + 1));
    let is_library =
        |rest: &str| rest.starts_with("minitorch/src/") || rest.starts_with("kernels/src/");
    starts
        .find(|&at| is_library(&path[at..]))
        .map(|at| &path[..at])
}
