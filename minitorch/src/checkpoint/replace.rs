//! Replacing a file in one step: write a draft beside it, and rename that.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{io, iter, process};

use crate::{Error, ErrorKind, Result};

const DRAFT: &str = "partial";
/// Linux follows no more than this.
const MAX_LINKS: usize = 40;

/// Gives `path` what `write` writes, or leaves it as it was.
pub fn replace(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let target = &behind_links(path);
    remove_abandoned_drafts(target);
    // Two writers never share a draft, so the later one wins, whole.
    let number = COUNT.fetch_add(1, Relaxed);
    let draft = target.with_added_extension(format!("{}-{number}.{DRAFT}", process::id()));
    let replaced = File::create(&draft)
        .map_err(unwritable)
        .and_then(|mut file| {
            let _unless_the_system_has_no_locks = file.lock();
            // Before any byte is written, so that a private file's contents are never open to others.
            if let Ok(old) = fs::metadata(target) {
                file.set_permissions(old.permissions())
                    .map_err(unwritable)?;
            }
            write(&mut file)?;
            // After a power cut, the new name could otherwise stand for bytes that never arrived.
            file.sync_all()
                .and_then(|()| fs::rename(&draft, target))
                .map_err(unwritable)
        });
    replaced.map_err(|error| {
        let _if_it_was_made = fs::remove_file(&draft);
        Error::new(
            error.kind(),
            format!("cannot save {}: {error}", path.display()),
        )
    })
}

/// Where `path` leads, even if no file is there yet. Renaming over a link would cut the link.
fn behind_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    iter::successors(Some(path.to_owned()), follow)
        .take(MAX_LINKS)
        .last()
        .unwrap_or_default()
}

pub fn unwritable(error: io::Error) -> Error {
    let advice = "Any earlier file is unchanged. Check that the folder exists and has room.";
    Error::new(ErrorKind::Io, format!("{error}.\n{advice}"))
}

/// A killed writer leaves its draft, but no lock on it. An empty one may be about to be locked.
fn remove_abandoned_drafts(path: &Path) {
    let folder = path
        .parent()
        .filter(|it| *it != Path::new(""))
        .unwrap_or(Path::new("."));
    let neighbours = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path());
    let is_draft = |other: &Path| {
        other.extension().is_some_and(|it| it == DRAFT)
            && other.with_extension("").file_stem() == path.file_name()
    };
    let is_abandoned =
        |file: File| file.metadata().is_ok_and(|it| it.len() > 0) && file.try_lock().is_ok();
    for draft in neighbours.filter(|it| is_draft(it) && File::open(it).is_ok_and(is_abandoned)) {
        let _only_litter = fs::remove_file(draft);
    }
}
