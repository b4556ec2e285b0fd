//! A copy of cargo's `target/` from before any submission was built in it.
//!
//! Going back to it keeps the dependencies and the compiler's incremental state, which make a build
//! quick, and drops all that one student's build could pass on to the next.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::site::remove;

/// A snapshot is dated this much earlier, so that even a coarse clock calls the next write newer.
const AGE: Duration = Duration::from_secs(5);

/// Saves `target`.
pub fn take(target: &Path, snapshot: &Path) -> Result<()> {
    let draft = snapshot.with_extension("draft");
    remove(&draft)?;
    for entry in WalkDir::new(target) {
        let entry = entry?;
        let to = draft.join(entry.path().strip_prefix(target)?);
        if entry.file_type().is_dir() {
            fs::create_dir(&to)?;
        } else {
            copy(entry.path(), &to, entry.metadata()?.modified()? - AGE)?;
        }
    }
    remove(snapshot)?;
    Ok(fs::rename(draft, snapshot)?)
}

/// Makes `target` the same as `snapshot`, copying only what differs. With none, it is left alone.
pub fn restore(snapshot: &Path, target: &Path) -> Result<()> {
    if !snapshot.is_dir() {
        return Ok(());
    }
    let stamp = |path: &Path| {
        let it = fs::symlink_metadata(path).ok()?;
        Some((!it.is_dir()).then(|| (it.len(), it.modified().ok())))
    };
    for entry in WalkDir::new(target).min_depth(1).contents_first(true) {
        let path = entry?.into_path();
        if stamp(&path) != stamp(&snapshot.join(path.strip_prefix(target)?)) {
            remove(&path)?;
        }
    }
    for entry in WalkDir::new(snapshot) {
        let entry = entry?;
        let to = target.join(entry.path().strip_prefix(snapshot)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(&to)?;
        } else if !to.exists() {
            copy(entry.path(), &to, entry.metadata()?.modified()?)?;
        }
    }
    Ok(())
}

/// Dates a source to now, or else to before any snapshot.
pub fn date(path: &Path, is_changed: bool) -> Result<()> {
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    // Windows dates no folder, which costs only a build script's run.
    match open(path).and_then(|it| {
        it.set_modified(if is_changed {
            SystemTime::now()
        } else {
            long_ago
        })
    }) {
        Err(error) if !path.is_dir() => {
            Err(error).context(format!("cannot date {}", path.display()))
        }
        _ => Ok(()),
    }
}

fn copy(from: &Path, to: &Path, modified: SystemTime) -> Result<()> {
    (fs::copy(from, to).and_then(|_| open(to)?.set_modified(modified)))
        .with_context(|| format!("cannot write {}", to.display()))
}

fn open(path: &Path) -> std::io::Result<File> {
    File::options().read(true).write(cfg!(windows)).open(path)
}
