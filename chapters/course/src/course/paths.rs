//! What a path in a workspace is: a source, or something that a tool left there.
//!
//! Paths are relative and have forward slashes. Everything that lists a learner's files asks here,
//! so that what is tested, what is packed and what is graded agree.

/// The folders of the crates that a learner is given.
const CRATES: [&str; 3] = ["exercises", "kernels", "minitorch"];
/// Where those crates keep code.
const CODE_FOLDERS: [&str; 6] = [
    "exercises/tests/",
    "kernels/src/",
    "minitorch/examples/",
    "minitorch/python/minitorch/",
    "minitorch/python/src/",
    "minitorch/src/",
];
const CODE_ENDINGS: [&str; 8] = ["rs", "cu", "cuh", "h", "cpp", "py", "pyi", "toml"];

const VERSION_CONTROL: [&str; 4] = [".git", ".hg", ".jj", ".svn"];
const CACHES: [&str; 6] = [
    ".DS_Store",
    ".ipynb_checkpoints",
    ".minitorch-draft",
    "Thumbs.db",
    "__MACOSX",
    "__pycache__",
];

/// A folder that a tool made, and can make again.
#[derive(Clone, Copy, PartialEq)]
pub enum Generated {
    /// Build output or a cache.
    Output,
    /// Installed packages.
    Environment,
}

pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Whether the name alone shows that version control or a cache owns this file or folder.
pub fn is_tools_own(name: &str) -> bool {
    // Some file systems take `.GIT` and `.git.` for `.git`.
    let name = name.trim_end_matches(['.', ' ']);
    VERSION_CONTROL
        .iter()
        .chain(&CACHES)
        .any(|it| it.eq_ignore_ascii_case(name))
}

/// Tells from the files in and beside `folder` whether a tool made it. The name is not enough,
/// since a module may be called `target` or `env`.
pub fn generated(folder: &str, exists: impl Fn(&str) -> bool) -> Option<Generated> {
    let holds = |file: &str| exists(&format!("{folder}/{file}"));
    // A tool may have been told to write into a folder of code.
    if ["Cargo.toml", "lib.rs", "mod.rs"].into_iter().any(holds) {
        return None;
    }
    let is_packages = matches!(name(folder), "node_modules" | "site-packages");
    if is_packages || holds("pyvenv.cfg") || holds("conda-meta/history") {
        return Some(Generated::Environment);
    }
    let parent = folder
        .strip_suffix("target")
        .filter(|_| name(folder) == "target");
    let is_cargos = parent.is_some_and(|parent| exists(&format!("{parent}Cargo.toml")));
    (is_cargos || holds("CACHEDIR.TAG")).then_some(Generated::Output)
}

pub fn is_in_the_courses_crates(path: &str) -> bool {
    path.split('/')
        .next()
        .is_some_and(|first| CRATES.contains(&first))
}

pub fn is_in_src(path: &str) -> bool {
    path.split('/').any(|part| part == "src")
}

/// Whether this file is code or a manifest, going by its name.
pub fn is_code(path: &str) -> bool {
    let is_hidden = path.split('/').any(|part| part.starts_with('.'));
    let ending = name(path).rsplit_once('.').map(|(_, ending)| ending);
    let has_code_ending = ending.is_some_and(|ending| CODE_ENDINGS.contains(&ending));
    !is_hidden && (has_code_ending || is_operator_table(path))
}

/// Whether the build script generates operators from this file.
pub fn is_operator_table(path: &str) -> bool {
    path.contains("/native_functions/") && path.ends_with(".txt")
}

/// Whether a crate may need this path to build. It may be a file, a folder or a broken link.
pub fn may_be_source(path: &str) -> bool {
    if name(path).contains('.') {
        let is_in_a_crate = is_in_the_courses_crates(path) || is_in_src(path);
        return is_code(path) && (is_in_a_crate || path == "Cargo.toml");
    }
    if path.contains('.') {
        return false;
    }
    let folder = format!("{path}/");
    let is_near_code = CODE_FOLDERS
        .iter()
        .any(|code| code.starts_with(&folder) || folder.starts_with(code));
    is_in_src(path) || (is_near_code && !folder.contains("/data/"))
}
