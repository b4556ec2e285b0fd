//! Writing files for an instructor without replacing any of theirs.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use minitorch_coursework::workspace::disk;

/// Writes a file that does not exist yet: one that does may hold the instructor's edits.
pub fn write_new(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let created =
        fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| File::create_new(path));
    if created
        .as_ref()
        .is_err_and(|error| error.kind() == ErrorKind::AlreadyExists)
    {
        bail!(
            "{} exists, so nothing was written.\nDelete it, or give another name.",
            path.display()
        );
    }
    let written = created.and_then(|mut file| file.write_all(contents.as_ref()));
    written.with_context(|| format!("cannot write {}", path.display()))
}

pub fn require_empty(folder: &Path) -> Result<()> {
    ensure!(
        !disk::has_entries(folder),
        "{} is not empty, so nothing was written.\nGive `--out` a new or empty folder.",
        folder.display()
    );
    Ok(())
}
