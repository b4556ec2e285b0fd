//! Replacing a file in one step: write a draft beside it, and rename that.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::{Error, ErrorKind, Result};

/// A draft of `model.safetensors` is called `model.safetensors.RANDOM.partial`.
const DRAFT: &str = "partial";
/// Linux follows no more than this.
const MAX_LINKS: usize = 40;

/// Gives `path` what `write` writes, or leaves it as it was.
pub fn replace(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    replace_file(&behind_links(path), write)
        .map_err(|error| error.context(format_args!("cannot save {}", path.display())))
}

fn replace_file(target: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let target = std::path::absolute(target).map_err(unwritable)?;
    let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else {
        return Err(unwritable(io::ErrorKind::IsADirectory.into()));
    };
    remove_abandoned_drafts(folder, name);

    let mut prefix = name.to_owned();
    prefix.push(".");
    let mut draft = tempfile::Builder::new()
        .prefix(&prefix)
        .suffix(&format!(".{DRAFT}"))
        .make_in(folder, |path| File::create_new(path))
        .map_err(unwritable)?;
    let file = draft.as_file_mut();
    let _unless_the_system_has_no_locks = file.lock();
    // Before any byte is written, so that a private file's contents are never open to others.
    if let Ok(old) = fs::metadata(&target) {
        file.set_permissions(old.permissions())
            .map_err(unwritable)?;
    }
    write(file)?;
    // After a power cut, the new name could otherwise stand for bytes that never arrived.
    file.sync_all().map_err(unwritable)?;
    draft
        .persist(&target)
        .map_err(|failure| unwritable(failure.error))?;
    Ok(())
}

/// Where `path` leads, even if no file is there yet. Renaming over a link would cut the link.
fn behind_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(next) = fs::read_link(&path) else {
            break;
        };
        path.set_file_name(next);
    }
    path
}

pub fn unwritable(error: io::Error) -> Error {
    let advice = "Any earlier file is unchanged. Check that the folder exists and has room.";
    Error::new(ErrorKind::Io, format!("{error}.\n{advice}")).caused_by(error)
}

fn remove_abandoned_drafts(folder: &Path, name: &OsStr) {
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    for entry in entries.flatten() {
        let path = entry.path();
        let is_draft = path.extension() == Some(DRAFT.as_ref())
            && path.with_extension("").file_stem() == Some(name);
        if is_draft && File::open(&path).is_ok_and(is_abandoned) {
            let _only_litter = fs::remove_file(path);
        }
    }
}

/// A killed writer leaves its draft, but no lock on it. An empty one may be about to be locked.
fn is_abandoned(draft: File) -> bool {
    draft.metadata().is_ok_and(|it| it.len() > 0) && draft.try_lock().is_ok()
}
