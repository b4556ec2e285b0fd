//! Reading zips that anyone may have made.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::index::{Entry, Index};
use super::{MAX_ENTRIES, Refused, is_hidden, links};

const MAX_DOWNLOAD_GIB: u64 = 16;
const MAX_LINK_BYTES: u64 = 4096;

/// A zip whose every path stays inside its folder.
pub struct Archive<R> {
    zip: ZipArchive<R>,
    /// The path and the index of each plain file that is neither hidden nor a tool's.
    pub files: Vec<(String, usize)>,
    pub(super) index: Index,
}

pub fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

pub fn open(path: &Path) -> Result<Archive<BufReader<File>>> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    Archive::new(BufReader::new(file))
}

impl<R: Read + Seek> Archive<R> {
    pub fn new(reader: R) -> Result<Self> {
        let mut zip = ZipArchive::new(reader).map_err(damaged)?;
        ensure!(zip.len() <= MAX_ENTRIES, Refused::too_many_files());
        let mut index = Index::default();
        let mut links = Vec::new();
        for number in 0..zip.len() {
            let entry = zip.by_index_raw(number).map_err(damaged)?;
            // Some Windows tools write backslashes.
            let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
            let parts: Vec<_> = name
                .split('/')
                .filter(|part| !matches!(*part, "" | "."))
                .collect();
            let has_drive = name.as_bytes().get(1) == Some(&b':');
            ensure!(
                !name.starts_with('/') && !has_drive && !parts.contains(&".."),
                Refused(format!(
                    "the zip has the path {name:?}, which points outside its folder. Pack it again."
                ))
            );
            if entry.is_dir() || parts.is_empty() {
                continue;
            }
            if entry.is_symlink() {
                links.push((parts.join("/"), number));
            } else {
                let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
                let entry = Entry {
                    number,
                    size: entry.size(),
                    is_executable,
                };
                index.files.insert(parts.join("/"), entry);
            }
        }

        let mut archive = Self {
            zip,
            files: Vec::new(),
            index,
        };
        for (path, number) in links {
            let target = archive.read(number, MAX_LINK_BYTES)?;
            archive
                .index
                .links
                .insert(path, String::from_utf8_lossy(&target).into_owned());
        }
        archive.index.drop_what_tools_made();
        let shown = archive
            .index
            .files
            .iter()
            .filter(|(path, _)| !is_hidden(path));
        archive.files = shown
            .map(|(path, entry)| (path.clone(), entry.number))
            .collect();
        Ok(archive)
    }

    /// Reads a file up to `limit` bytes, whatever size the zip claims for it.
    pub fn read(&mut self, index: usize, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let entry = self.zip.by_index(index).map_err(damaged)?;
        entry.take(limit).read_to_end(&mut bytes).map_err(damaged)?;
        Ok(bytes)
    }

    /// Writes out a whole class's download.
    pub fn unpack(&mut self, folder: &Path) -> Result<()> {
        let too_large = format!("it holds more than {MAX_DOWNLOAD_GIB} GiB. Unpack it yourself.");
        let mut left = MAX_DOWNLOAD_GIB << 30;
        for (name, index) in &self.files {
            let path = folder.join(name);
            let entry = self.zip.by_index(*index).map_err(damaged)?;
            ensure!(entry.size() < left, Refused(too_large));
            left -= fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| io::copy(&mut entry.take(left), &mut File::create(&path)?))
                .with_context(|| format!("cannot unpack {name} into {}", folder.display()))?;
            ensure!(left > 0, Refused(too_large));
        }
        links::unpack(&self.index, folder)
    }
}

fn damaged(error: impl std::fmt::Display) -> Refused {
    Refused(format!(
        "the zip cannot be read ({error}). Pack or download it again."
    ))
}
