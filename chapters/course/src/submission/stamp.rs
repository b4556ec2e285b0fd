//! Packing a submission, with a stamp that gives its format and its time.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};
use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Files, Refused, archive, is_graded};

/// Where the stamp is in a submission.
pub const PATH: &str = ".minitorch/submission.json";
/// In format 1 a folder named `target` is build output. In format 2 it may be a module.
const FORMAT: u32 = 2;
pub(crate) const MAX_BYTES: u64 = 1 << 16;

#[derive(Deserialize, Serialize)]
struct Stamp {
    format: u32,
    /// Milliseconds since 1970, by the student's clock: it orders their own attempts, and no more.
    #[serde(default)]
    packed_at: u64,
}

/// Returns the zip of a submission.
pub fn pack(files: &Files) -> Result<Vec<u8>> {
    pack_with(files, &BTreeSet::new())
}

/// The same, with these files marked as executable.
pub fn pack_with(files: &Files, executable: &BTreeSet<String>) -> Result<Vec<u8>> {
    let is_in_target = |path: &String| is_graded(path) && path.split('/').any(|it| it == "target");
    let format = if files.keys().any(is_in_target) {
        FORMAT
    } else {
        1
    };
    let packed_at = UNIX_EPOCH.elapsed()?.as_millis().try_into()?;
    let stamp = serde_json::to_vec(&Stamp { format, packed_at })?;
    let sources = files.iter().map(|(path, bytes)| (path.as_str(), bytes));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in sources
        .filter(|&(path, _)| path != PATH)
        .chain([(PATH, &stamp)])
    {
        let mode = if executable.contains(path) {
            0o755
        } else {
            0o644
        };
        zip.start_file(path, SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// When the zip at `path` was packed, if it is a stamped submission.
pub fn of_zip(path: &Path) -> Option<u64> {
    let mut zip = archive::open(path).ok()?;
    let &(_, index) = zip.files.iter().find(|(name, _)| name == PATH)?;
    packed_at(Some(&zip.read(index, MAX_BYTES).ok()?)).ok()?
}

/// Work that was zipped by hand has no stamp, and is none the worse.
pub(super) fn packed_at(stamp: Option<&Vec<u8>>) -> Result<Option<u64>> {
    let Some(Ok(Stamp { format, packed_at })) = stamp.map(|it| serde_json::from_slice(it)) else {
        return Ok(None);
    };
    ensure!(
        format <= FORMAT,
        Refused(format!(
            "a newer runner packed it (format {format}; this one reads up to {FORMAT}). \
             Install the newest runner."
        ))
    );
    Ok(Some(packed_at))
}
