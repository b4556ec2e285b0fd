//! Compiled kernels on disk, a folder each, named by what went into them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs, io};

use tempfile::TempDir;

use crate::{Error, Result};

/// An entry that nothing has used for this long is removed.
const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 60 * 60);

/// A name that differs whenever `content` does.
pub(super) fn key(content: impl Hash) -> String {
    let half = |salt: u8| {
        let mut hasher = DefaultHasher::new();
        (salt, &content).hash(&mut hasher);
        hasher.finish()
    };
    format!("{:016x}{:016x}", half(0), half(1))
}

/// Returns the folder of `key`, which `build` fills if it is new.
///
/// It is built under another name and renamed, so no process ever sees half of an entry.
pub(super) fn entry(key: &str, build: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let root = root()?;
    let folder = root.join(key);
    if let Ok(existing) = fs::File::open(&folder) {
        // If this fails, the entry is merely rebuilt sooner.
        let _ = existing.set_modified(std::time::SystemTime::now());
        return Ok(folder);
    }
    let draft = fs::create_dir_all(root)
        .and_then(|()| TempDir::with_prefix_in(format!("{key}.draft-"), root))
        .map_err(|error| cannot_write(root, &error))?;
    build(draft.path())?;
    match fs::rename(draft.path(), &folder) {
        Err(error) if !folder.is_dir() => Err(cannot_write(&folder, &error)),
        // Another process may have finished the same entry first.
        _ => Ok(folder),
    }
}

pub(super) fn write(folder: &Path, name: &str, text: &str) -> Result<()> {
    fs::write(folder.join(name), text).map_err(|error| cannot_write(folder, &error))
}

fn root() -> Result<&'static Path> {
    static ROOT: OnceLock<Option<PathBuf>> = OnceLock::new();
    let root = ROOT.get_or_init(|| {
        let set = |name| {
            env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        let ours = set("MINITORCH_CACHE")
            .or_else(|| Some(set("XDG_CACHE_HOME")?.join("minitorch")))
            .or_else(|| Some(env::home_dir()?.join(".cache/minitorch")))?;
        let root = std::path::absolute(ours.join("sim")).ok()?;
        remove_stale_entries(&root);
        Some(root)
    });
    root.as_deref().ok_or_else(|| {
        Error::Unavailable(format!(
            "the simulator found no folder for its cache.\n{ADVICE}"
        ))
    })
}

fn remove_stale_entries(root: &Path) {
    for entry in fs::read_dir(root).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let key = name.as_encoded_bytes().get(..32);
        let is_ours = key.is_some_and(|key| key.iter().all(u8::is_ascii_hexdigit));
        let age = entry
            .metadata()
            .and_then(|it| it.modified())
            .ok()
            .and_then(|it| it.elapsed().ok());
        if is_ours && age.is_some_and(|age| age > KEPT_FOR) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

const ADVICE: &str = "Set MINITORCH_CACHE to a folder of your own that has room.";

fn cannot_write(folder: &Path, error: &io::Error) -> Error {
    let folder = folder.display();
    Error::Unavailable(format!(
        "the simulator cannot write to {folder}: {error}.\n{ADVICE}"
    ))
}
