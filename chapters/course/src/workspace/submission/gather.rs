//! Reading a learner's whole workspace, through their own symbolic links.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::omission::{Omission, Reason, area, is_secret};
use crate::course::paths::{self, Generated};
use crate::submission::archive::is_zip;
use crate::submission::room::{Priority, Room};
use crate::submission::{Files, MAX_ENTRIES, is_graded, stamp};
use crate::workspace::edition::HandedOut;
use crate::workspace::{LOCAL, LOCK_FILE, disk, git};

/// A folder with more files than this is taken for a data set, and gets room last.
const DATA_SET_FILES: usize = 1000;

#[derive(Default)]
pub struct Gathered {
    pub files: Files,
    pub executable: BTreeSet<String>,
    pub left_out: Vec<Omission>,
}

/// Reads all of the workspace at `root` that belongs in the zip `out`.
pub fn gather(root: &Path, out: &Path, starter: &HandedOut) -> Result<Gathered> {
    let cannot_list = || format!("cannot list {}", root.display());
    let mut walk = Walk {
        root,
        out: out.canonicalize().ok(),
        starter,
        ignored: git::ignored(root),
        entered: vec![root.canonicalize().with_context(cannot_list)?],
        found: Vec::new(),
        gathered: Gathered::default(),
    };
    walk.list("", false).with_context(cannot_list)?;
    walk.read_what_fits();
    walk.gathered.left_out.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(walk.gathered)
}

struct Walk<'a> {
    root: &'a Path,
    out: Option<PathBuf>,
    starter: &'a HandedOut,
    ignored: BTreeSet<String>,
    /// The real places of the folders that are being listed, outermost first.
    entered: Vec<PathBuf>,
    found: Vec<(String, Metadata)>,
    gathered: Gathered,
}

impl Walk<'_> {
    /// `folder` is empty or ends with a slash.
    fn list(&mut self, folder: &str, is_ignored: bool) -> io::Result<()> {
        for entry in fs::read_dir(self.root.join(folder))? {
            let name = entry?.file_name();
            let path = format!("{folder}{}", name.to_string_lossy());
            // A reader takes a backslash for a slash, and `a:` for a drive.
            let is_odd = path.contains('\\') || path.as_bytes().get(1) == Some(&b':');
            let is_ignored = is_ignored || self.ignored.contains(&path);
            if is_odd || name.to_str().is_none() {
                self.lose(path, Reason::OddName);
            } else if let Err(error) = self.visit(&path, is_ignored) {
                let is_broken = self.root.join(&path).is_symlink()
                    && error.kind() != ErrorKind::PermissionDenied;
                let unreadable = Reason::Unreadable(error.to_string());
                self.lose(
                    path,
                    if is_broken {
                        Reason::BrokenLink
                    } else {
                        unreadable
                    },
                );
            }
        }
        Ok(())
    }

    fn visit(&mut self, path: &str, is_ignored: bool) -> io::Result<()> {
        if paths::is_tools_own(paths::name(path)) || path == stamp::PATH {
            return Ok(());
        }
        let real = self.root.join(path).canonicalize()?;
        let metadata = real.metadata()?;
        if self.out.as_ref() == Some(&real) {
            return Ok(());
        }
        // Whatever its name, and whatever git is told, the zip would not build without it.
        let is_needed = paths::may_be_source(path)
            || self.starter.files.contains_key(path)
            || path == LOCK_FILE
            || path.split('/').next() == Some(".minitorch");
        let generated = paths::generated(path, |file| self.root.join(file).exists());
        let real_name = real.file_name().unwrap_or_default().to_string_lossy();

        let reason = match generated.filter(|_| metadata.is_dir()) {
            Some(Generated::Output) => return Ok(()),
            Some(Generated::Environment) => Reason::Environment,
            None if path == LOCAL => {
                if !["undo", "rescued"]
                    .iter()
                    .any(|it| disk::has_entries(&real.join(it)))
                {
                    return Ok(());
                }
                Reason::History
            }
            None if !is_needed && (is_secret(path) || is_secret(&real_name)) => Reason::Secret,
            None if metadata.is_dir() => {
                let may_hold_sources = is_needed || paths::is_in_the_courses_crates(path);
                if self.entered.iter().any(|folder| folder.starts_with(&real)) {
                    if is_needed && real.join("mod.rs").exists() && !self.entered.contains(&real) {
                        self.lose(path.to_owned(), Reason::Loop);
                        return Ok(());
                    }
                    Reason::Loop
                } else if is_ignored && !may_hold_sources {
                    Reason::Ignored
                } else if self.found.len() > MAX_ENTRIES && !is_needed {
                    Reason::TooLarge(Room::OTHER.to_string())
                } else {
                    self.entered.push(real);
                    let listed = self.list(&format!("{path}/"), is_ignored);
                    self.entered.pop();
                    return listed;
                }
            }
            None if !metadata.is_file() => {
                self.lose(path.to_owned(), Reason::NotAFile);
                return Ok(());
            }
            None if is_zip(path) && stamp::of_zip(&real).is_some() => Reason::EarlierSubmission,
            None if is_ignored && !is_needed => Reason::Ignored,
            None => {
                self.found.push((path.to_owned(), metadata));
                return Ok(());
            }
        };
        self.gathered.left_out.push(Omission {
            path: path.to_owned(),
            reason,
            is_source: false,
        });
        Ok(())
    }

    /// Notes something that should have been packed, and cannot be.
    fn lose(&mut self, path: String, reason: Reason) {
        let is_data = self.root.join(&path).is_file() && !paths::is_code(&path);
        let is_source = paths::may_be_source(&path) && !is_data;
        self.gathered.left_out.push(Omission {
            path,
            reason,
            is_source,
        });
    }

    fn read_what_fits(&mut self) {
        let mut found = std::mem::take(&mut self.found);
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for (path, _) in &found {
            *counts.entry(area(path).to_owned()).or_default() += 1;
        }
        found.sort_by_cached_key(|(path, metadata)| {
            let is_own = !self.starter.files.contains_key(path);
            let is_in_a_data_set = counts[area(path)] > DATA_SET_FILES;
            // A copy of another project has sources too, but they come after the learner's files.
            let is_a_copy = is_in_a_data_set && !is_graded(path);
            (
                is_a_copy,
                Priority::of(path),
                is_own,
                is_in_a_data_set,
                metadata.len(),
                path.clone(),
            )
        });

        let mut graded = Room::GRADED;
        let mut other = Room::OTHER;
        graded.take(stamp::MAX_BYTES);
        for (path, metadata) in found {
            let (room, limit) = match is_graded(&path) {
                true => (&mut graded, Room::GRADED),
                false => (&mut other, Room::OTHER),
            };
            if !room.take(metadata.len()) {
                self.lose(path, Reason::TooLarge(limit.to_string()));
                continue;
            }
            match read(&self.root.join(&path), metadata.len()) {
                Ok(bytes) => {
                    if disk::is_executable(&metadata) {
                        self.gathered.executable.insert(path.clone());
                    }
                    self.gathered.files.insert(path, bytes);
                }
                Err(error) => self.lose(path, Reason::Unreadable(error.to_string())),
            }
        }
    }
}

/// Reads a file for which `size` bytes of room were taken.
fn read(path: &Path, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(size + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > size {
        return Err(io::Error::other("a program is writing to it"));
    }
    Ok(bytes)
}
