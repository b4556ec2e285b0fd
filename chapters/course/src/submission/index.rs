//! What a handed-in folder or zip holds, listed without following any link.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use super::{MAX_ENTRIES, Refused, is_hidden};
use crate::course::paths;
use crate::workspace::disk;

/// A plain file.
#[derive(Clone, Copy)]
pub struct Entry {
    /// Its place in the zip, or among the folder's files.
    pub number: usize,
    pub size: u64,
    pub is_executable: bool,
}

/// Each map is by path, with forward slashes.
#[derive(Default)]
pub struct Index {
    pub files: BTreeMap<String, Entry>,
    /// Where each symbolic link points.
    pub links: BTreeMap<String, String>,
    /// Why each of these could not be listed.
    pub unreadable: BTreeMap<String, String>,
}

impl Index {
    /// Also returns where each file is, by its number.
    pub fn of_folder(folder: &Path, with_hidden: bool) -> Result<(Self, Vec<PathBuf>)> {
        let relative = |path: &Path| {
            let parts = path.strip_prefix(folder).unwrap_or(path).iter();
            parts
                .map(|part| part.to_string_lossy())
                .collect::<Vec<_>>()
                .join("/")
        };
        let counts = |entry: &DirEntry| {
            let path = relative(entry.path());
            let is_generated = !entry.file_type().is_file()
                && paths::generated(&path, |file| folder.join(file).is_file()).is_some();
            !is_generated
                && !paths::is_tools_own(paths::name(&path))
                && (with_hidden || !is_hidden(&path))
        };
        let cannot_list = || format!("cannot list {}", folder.display());

        let mut index = Self::default();
        let mut places = Vec::new();
        let entries = WalkDir::new(folder).into_iter();
        for (count, entry) in entries
            .filter_entry(|it| it.depth() == 0 || counts(it))
            .enumerate()
        {
            ensure!(count <= MAX_ENTRIES, Refused::too_many_files());
            let (metadata, entry) = match entry.and_then(|it| Ok((it.metadata()?, it))) {
                Ok(found) => found,
                Err(error) => {
                    let Some(path) = error.path().filter(|_| error.depth() > 0) else {
                        return Err(error).with_context(cannot_list);
                    };
                    index.unreadable.insert(relative(path), error.to_string());
                    continue;
                }
            };
            let path = relative(entry.path());
            if metadata.is_symlink() && entry.depth() > 0 {
                let target = entry.path().read_link().with_context(cannot_list)?;
                index
                    .links
                    .insert(path, target.to_string_lossy().into_owned());
            } else if metadata.is_file() {
                let is_executable = disk::is_executable(&metadata);
                let file = Entry {
                    number: places.len(),
                    size: metadata.len(),
                    is_executable,
                };
                index.files.insert(path, file);
                places.push(entry.into_path());
            }
        }
        Ok((index, places))
    }

    /// Forgets build output, caches, environments and version control's folders.
    pub fn drop_what_tools_made(&mut self) {
        let mut folders = BTreeSet::new();
        for path in self.files.keys().chain(self.links.keys()) {
            folders.extend(folders_above(path));
        }
        folders.extend(self.links.keys().map(String::as_str));
        folders.retain(|it| paths::generated(it, |file| self.files.contains_key(file)).is_some());
        let generated: BTreeSet<_> = folders.into_iter().map(str::to_owned).collect();

        let counts = |path: &str| {
            !path.split('/').any(paths::is_tools_own)
                && !folders_above(path)
                    .chain([path])
                    .any(|it| generated.contains(it))
        };
        self.files.retain(|path, _| counts(path));
        self.links.retain(|path, _| counts(path));
    }
}

/// `a` and `a/b`, for `a/b/c`.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

/// The entries of `map` whose paths begin with `prefix`, and the rest of each path.
pub fn under<'a, T>(
    map: &'a BTreeMap<String, T>,
    prefix: &'a str,
) -> impl Iterator<Item = (&'a str, &'a T)> {
    let later = map.range(prefix.to_owned()..);
    later.map_while(move |(path, value)| Some((path.strip_prefix(prefix)?, value)))
}
