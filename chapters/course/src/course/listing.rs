//! Which files make up a course or a workspace. The build script uses this module too.

// With its path given, the build script finds it too.
#[path = "paths.rs"]
pub mod paths;

use std::io;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

/// The top-level files and folders that count.
pub const PARTS: &[&str] = &[
    ".cargo",
    "Cargo.lock",
    "Cargo.toml",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "benches",
    "book",
    "chapters",
    "clippy.toml",
    "exercises",
    "kernels",
    "minitorch",
];

/// The crates that make up the runner. They are among the chapters, but are no part of the course.
pub const TOOLS: [&str; 3] = ["chapters/classroom", "chapters/course", "chapters/runner"];

/// In the source of a class's runner, the folder with the course that it embeds.
pub const CLASS_EDITION: &str = "class-edition";

const RENDERED_BOOK: &str = "book/html";

/// Lists the files under `root`, as relative paths with forward slashes.
pub fn list(root: &Path) -> io::Result<Vec<String>> {
    list_parts(root, PARTS)
}

/// The same, for these files and folders under `root`.
pub fn list_parts(root: &Path, parts: &[&str]) -> io::Result<Vec<String>> {
    let relative = |path: &Path| {
        let parts = path.strip_prefix(root).unwrap_or(path).iter();
        parts
            .map(|part| part.to_string_lossy())
            .collect::<Vec<_>>()
            .join("/")
    };
    let mut files = Vec::new();
    for part in parts
        .iter()
        .map(|part| root.join(part))
        .filter(|part| part.exists())
    {
        let entries = WalkDir::new(part)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        let entries =
            entries.filter_entry(|it| it.depth() == 0 || counts(root, &relative(it.path()), it));
        for entry in entries {
            match entry {
                Ok(entry) if entry.file_type().is_file() => files.push(relative(entry.path())),
                Ok(_) => {}
                Err(error) => {
                    // The compiler names a broken link, if it needs what was behind it.
                    let Some(path) = error.path().filter(|it| !it.is_symlink()) else {
                        continue;
                    };
                    let path = relative(path);
                    if paths::may_be_source(&path) || !paths::is_in_the_courses_crates(&path) {
                        return Err(error.into());
                    }
                }
            }
        }
    }
    Ok(files)
}

fn counts(root: &Path, path: &str, entry: &DirEntry) -> bool {
    let name = paths::name(path);
    let is_editors = name.starts_with(['.', '#']) || name.ends_with('~');
    if is_editors || paths::is_tools_own(name) || path == RENDERED_BOOK || TOOLS.contains(&path) {
        return false;
    }
    if !entry.file_type().is_dir() {
        return true;
    }
    // What is listed is read on every save, and any other link may lead to a whole data set.
    if entry.path_is_symlink() && (!paths::may_be_source(path) || leads_up(entry.path())) {
        return false;
    }
    paths::generated(path, |file| root.join(file).exists()).is_none()
}

/// Whether `link` points to a folder that holds it.
fn leads_up(link: &Path) -> bool {
    match (link.canonicalize(), link.parent().map(Path::canonicalize)) {
        (Ok(target), Some(Ok(parent))) => parent.starts_with(target),
        _ => false,
    }
}
