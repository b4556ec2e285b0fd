//! Writing out a zipped download, with the histories of its clones.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Result, ensure};
use zip::ZipArchive;

const MAX_HISTORY_GIB: u64 = 4;

/// Adds to `folder` the `.git` folders of the zip at `path`, which unpacking leaves out as hidden.
pub fn histories(path: &Path, folder: &Path) -> Result<()> {
    let mut zip = ZipArchive::new(BufReader::new(File::open(path)?))?;
    let mut left = MAX_HISTORY_GIB << 30;
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index)?;
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let is_inside = !name.starts_with('/') && !name.contains(':') && !name.contains("..");
        let is_history = name.split('/').any(|part| part == ".git") && !name.contains("__MACOSX");
        if !(entry.is_file() && is_inside && is_history) {
            continue;
        }
        drop(entry);
        let copy = folder.join(name);
        fs::create_dir_all(copy.parent().unwrap_or(folder))?;
        left -= io::copy(
            &mut zip.by_index(index)?.take(left),
            &mut File::create(copy)?,
        )?;
        ensure!(
            left > 0,
            "its git histories hold over {MAX_HISTORY_GIB} GiB. Unpack it yourself."
        );
    }
    Ok(())
}
