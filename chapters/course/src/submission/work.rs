//! One student's work: finding the workspace in a folder or a zip, and reading its sources.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::archive::{self, Archive, is_zip};
use super::index::{Entry, Index, under};
use super::room::{Priority, Room};
use super::{Refused, is_graded, is_hidden, links, stamp, workspace_of};
use crate::course::paths;

/// A zip in a zip, as a student makes by packing their submission again, is read in memory.
const MAX_INNER_ZIP_MIB: u64 = 128;
const SUBMIT: &str = "Hand in the file that `minitorch submit` writes.";

/// Contents by path from the workspace's root, with forward slashes.
pub type Files = BTreeMap<String, Vec<u8>>;

/// A folder or a zip that holds one workspace, at any depth.
#[derive(Clone, Debug)]
pub struct Work(PathBuf);

/// What was read of a workspace.
#[derive(Default)]
pub struct Contents {
    pub files: Files,
    pub executable: BTreeSet<String>,
    /// Data that is too large or damaged, and broken links. None of it is a source.
    pub left_out: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Graded,
    Everything,
}

impl Work {
    /// Nothing is read until [`Work::files`].
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// Reads what a grader needs: every source, and as much of the data beside them as fits. An
    /// error that is [`Refused`] is the submission's fault, and any other the machine's.
    pub fn files(&self) -> Result<Files> {
        Ok(self.read(Wanted::Graded)?.files)
    }

    /// Reads the learner's own files too.
    pub fn everything(&self) -> Result<Contents> {
        self.read(Wanted::Everything)
    }

    fn read(&self, wanted: Wanted) -> Result<Contents> {
        let contents = match self.0.is_dir() {
            true => from_folder(&self.0, wanted),
            false => from_zip(archive::open(&self.0)?, wanted, true),
        }?;
        stamp::packed_at(contents.files.get(stamp::PATH))?;
        Ok(contents)
    }
}

/// The plain files under `folder` that are neither hidden nor a tool's.
pub fn list(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let (index, places) = Index::of_folder(folder, false)?;
    Ok(index
        .files
        .into_iter()
        .map(|(path, it)| (path, places[it.number].clone()))
        .collect())
}

fn from_folder(folder: &Path, wanted: Wanted) -> Result<Contents> {
    let (index, places) = Index::of_folder(folder, wanted == Wanted::Everything)?;
    let root = find_root(&index)?;
    for (path, error) in under(&index.unreadable, root.as_deref().unwrap_or_default()) {
        let is_needed = paths::may_be_source(path) && paths::is_in_the_courses_crates(path);
        ensure!(root.is_some() && !is_needed, "cannot list {path}: {error}");
    }
    let Some(root) = root else {
        return from_zip(
            archive::open(&places[only_zip(&index)?.number])?,
            wanted,
            true,
        );
    };
    read_workspace(&index, &root, wanted, |number, limit| {
        let path = &places[number];
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
        read.map(|_| bytes)
            .with_context(|| format!("cannot read {}", path.display()))
    })
}

fn from_zip(
    mut zip: Archive<impl Read + Seek>,
    wanted: Wanted,
    may_nest: bool,
) -> Result<Contents> {
    let index = std::mem::take(&mut zip.index);
    if let Some(root) = find_root(&index)? {
        return read_workspace(&index, &root, wanted, |number, limit| {
            zip.read(number, limit)
        });
    }
    let inner = zip.read(only_zip(&index)?.number, (MAX_INNER_ZIP_MIB << 20) + 1)?;
    ensure!(
        may_nest && inner.len() as u64 <= MAX_INNER_ZIP_MIB << 20,
        Refused(format!(
            "a zip inside a zip must hold the workspace itself, in at most {MAX_INNER_ZIP_MIB} MiB. \
             {SUBMIT}"
        ))
    );
    from_zip(Archive::new(Cursor::new(inner))?, wanted, false)
}

fn find_root(index: &Index) -> Result<Option<String>> {
    // A link may stand for the folder `minitorch`, or for its `src`.
    let linked: Vec<_> = index
        .links
        .keys()
        .map(|link| format!("{link}/src/"))
        .collect();
    let shown = index
        .files
        .keys()
        .chain(&linked)
        .filter(|path| !is_hidden(path));
    let roots: BTreeSet<_> = shown.filter_map(|path| workspace_of(path)).collect();
    // A clone of the course has the finished library at its root, and the learner's further in.
    // What `submit` packed may hold a copy of the workspace, but only its root has the stamp.
    let rank = |root: &str| {
        let has = |file: &str| index.files.contains_key(&format!("{root}{file}"));
        (
            !has(".minitorch/state.json") && !has(stamp::PATH),
            root.matches('/').count(),
        )
    };
    let best = roots.iter().map(|root| rank(root)).min();
    match roots
        .into_iter()
        .filter(|root| Some(rank(root)) == best)
        .collect::<Vec<_>>()[..]
    {
        [] => Ok(None),
        [root] => Ok(Some(root.to_owned())),
        [one, other, ..] => {
            bail!(Refused(format!(
                "it holds two workspaces, {one} and {other}. {SUBMIT}"
            )))
        }
    }
}

fn only_zip(index: &Index) -> Result<Entry> {
    let zips = index
        .files
        .iter()
        .filter(|(path, _)| is_zip(path) && !is_hidden(path));
    match (&zips.collect::<Vec<_>>()[..], index.links.keys().next()) {
        ([(_, only)], _) => Ok(**only),
        ([], Some(link)) => bail!(Refused(format!(
            "it has no folder minitorch/src or kernels/src, and {link} is only a symbolic link. \
             {SUBMIT}"
        ))),
        ([], None) => {
            bail!(Refused(format!(
                "it has no folder minitorch/src or kernels/src. {SUBMIT}"
            )))
        }
        ([(one, _), (other, _), ..], _) => {
            bail!(Refused(format!(
                "it holds two zips, {one} and {other}. Hand in one."
            )))
        }
    }
}

/// `read` takes a file's number and the most bytes to read.
fn read_workspace(
    index: &Index,
    root: &str,
    wanted: Wanted,
    mut read: impl FnMut(usize, u64) -> Result<Vec<u8>>,
) -> Result<Contents> {
    let followed = links::follow(index, root)?;
    for link in &followed.broken {
        ensure!(
            !(paths::may_be_source(link) && paths::is_in_the_courses_crates(link)),
            Refused(format!(
                "{link} is a symbolic link, and what it points to was not handed in. {SUBMIT}"
            ))
        );
    }

    let mut listed: Vec<_> = followed.files.into_iter().collect();
    listed.retain(|(path, _)| wanted == Wanted::Everything || is_graded(path));
    listed.sort_by_cached_key(|(path, entry)| (Priority::of(path), entry.size));
    let limit = if wanted == Wanted::Graded {
        Room::GRADED
    } else {
        Room::RESTORED
    };
    let mut room = limit;
    let mut read_whole = |path: &str, entry: Entry| {
        ensure!(
            room.take(entry.size),
            Refused(format!(
                "{path} takes the sources over {limit}. Keep data out of source files."
            ))
        );
        let bytes = read(entry.number, entry.size + 1)?;
        ensure!(
            bytes.len() as u64 <= entry.size,
            Refused(format!(
                "{path} is longer than its listed size. Pack it again."
            ))
        );
        Ok(bytes)
    };

    let mut contents = Contents {
        left_out: followed.broken,
        ..Contents::default()
    };
    for (path, entry) in listed {
        match read_whole(&path, entry) {
            Ok(bytes) => {
                if entry.is_executable {
                    contents.executable.insert(path.clone());
                }
                contents.files.insert(path, bytes);
            }
            Err(error) if Priority::of(&path) == Priority::Source => return Err(error),
            Err(_) => contents.left_out.push(path),
        }
    }
    Ok(contents)
}
