//! Reading and writing a learner's files, so that a crash or a full disk loses nothing.

use std::fmt;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The version of every JSON file under `.minitorch/`.
const FORMAT: u32 = 1;

#[derive(Deserialize, Serialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    contents: T,
}

/// The error for a file that a newer runner wrote, with what shows that.
#[derive(Debug)]
pub struct TooNew(pub String);

impl fmt::Display for TooNew {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}.", self.0)?;
        f.write_str("Install the newest runner, or carry on with `cargo test`, which needs none.")
    }
}

impl std::error::Error for TooNew {}

/// Reads a file, or returns `None` if there is none.
pub fn read_bytes(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read
            .map(Some)
            .with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Reads a text file, or returns `None` if there is none.
pub fn read(path: &Path) -> Result<Option<String>> {
    let text = read_bytes(path)?.map(String::from_utf8).transpose();
    text.map_err(|_| {
        anyhow!(
            "{} is not UTF-8. Save it as UTF-8 in your editor.",
            path.display()
        )
    })
}

/// Whether `folder` exists and holds anything.
pub fn has_entries(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some())
}

#[cfg(unix)]
pub fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

#[cfg(not(unix))]
pub fn is_executable(_: &Metadata) -> bool {
    false
}

/// Lets whoever may read the file run it.
#[cfg(unix)]
pub fn make_executable(path: &Path) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let mode = fs::metadata(path)?.permissions().mode();
    fs::set_permissions(
        path,
        fs::Permissions::from_mode(mode | ((mode & 0o444) >> 2)),
    )
    .with_context(|| format!("cannot make {} executable", path.display()))
}

#[cfg(not(unix))]
pub fn make_executable(_: &Path) -> Result<()> {
    Ok(())
}

/// Removes a file, and the folders that this leaves empty.
pub fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
    let _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
    Ok(())
}

/// Replaces a file in one step: whatever happens, it holds the old contents or the new.
///
/// The draft has a fixed name, so that one left by a crash is reused. Hold the workspace's lock.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    // Renaming over a symbolic link would cut it.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let replace = || -> io::Result<()> {
        let folder = target.parent().ok_or(ErrorKind::InvalidInput)?;
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new()
            .prefix(".minitorch-draft")
            .rand_bytes(0)
            .make_in(folder, |path| File::create(path))?;
        if let Ok(old) = fs::metadata(&target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(contents.as_ref())?;
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        // An undo record must outlast a power cut if the edits after it do. Not all systems can.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}, which is unchanged", path.display()))
}

/// Reads one of the runner's own files, or returns `None` if there is none.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    read(path)?.map(|text| from_json(&text, path)).transpose()
}

/// Parses `text`, which is the runner's own file `path`.
pub fn from_json<T: DeserializeOwned>(text: &str, path: impl AsRef<Path>) -> Result<T> {
    let path = path.as_ref().display();
    let text = text.trim_start_matches('\u{feff}');
    let damaged =
        || format!("{path} is damaged. Restore it with git, or delete it: your code stays");
    let Versioned::<()> { format, .. } = serde_json::from_str(text).with_context(damaged)?;
    ensure!(
        format <= FORMAT,
        TooNew(format!(
            "{path} was written by a newer runner (format {format}; this one reads up to {FORMAT})"
        ))
    );
    let file: Versioned<T> = serde_json::from_str(text).with_context(damaged)?;
    Ok(file.contents)
}

/// Replaces one of the runner's own files.
pub fn write_json(path: &Path, contents: &impl Serialize) -> Result<()> {
    write(path, to_json(contents)?)
}

pub fn to_json(contents: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(&Versioned {
        format: FORMAT,
        contents,
    })? + "\n")
}

/// Waits until no other runner holds the lock at `path`, and holds it until the file is dropped.
/// The system releases it if the process dies.
pub fn lock(path: &Path) -> Result<File> {
    let take = || -> io::Result<File> {
        fs::create_dir_all(path.parent().ok_or(ErrorKind::InvalidInput)?)?;
        let file = File::create(path)?;
        match file.lock() {
            // Some clusters' network file systems have no locks. Cargo carries on there too.
            Err(error) if error.kind() != ErrorKind::Unsupported => Err(error),
            _ => Ok(file),
        }
    };
    take().with_context(|| format!("cannot lock {}", path.display()))
}
