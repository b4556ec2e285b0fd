//! Listing what was handed in, whoever it came from.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use minitorch_coursework::submission::archive::is_zip;
use minitorch_coursework::submission::{self, is_litter, work};

use super::downloads::{self, GRADESCOPE_METADATA, Label, Source};
use super::kinds;
use crate::roster::matching::{is_known_as, same_name};
use crate::student::Student;

/// One file or folder that someone handed in.
pub struct HandIn {
    pub label: Label,
    pub path: PathBuf,
    /// Its path in the download.
    pub shown: String,
}

impl HandIn {
    /// Whether it may be the instructor's own file, such as the roster.
    pub fn may_be_nobodys(&self) -> bool {
        let is_loose = self.label.source == Source::Plain && !self.shown.contains('/');
        is_loose && !self.path.is_dir() && !kinds::is_code_or_archive(&self.shown)
    }
}

/// The hand-ins in a class's folder.
pub fn survey(folder: &Path, roster: &[Student]) -> Result<Vec<HandIn>> {
    let listed = children(folder)?;
    if let [(name, only)] = &listed[..]
        && only.is_dir()
        && downloads::from_a_service(name, roster).is_none()
        && !roster
            .iter()
            .any(|it| is_known_as(it, name) || same_name(&it.name, name))
        && holds_a_class(only)?
    {
        return survey(only, roster);
    }

    let mut labels = downloads::gradescope(folder)?;
    let mut hand_ins = Vec::new();
    for (name, path) in listed {
        let label = labels.remove(&name);
        let label = label.unwrap_or_else(|| downloads::label(&name, path.is_dir(), roster));
        if path.is_dir() {
            hand_ins.extend(attempts(label, path, name));
        } else if name != GRADESCOPE_METADATA {
            hand_ins.push(HandIn {
                label,
                path,
                shown: name,
            });
        }
    }
    // These students did hand something in, though the export lacks it.
    for (name, label) in labels {
        if Path::new(&name)
            .file_name()
            .is_some_and(|last| *last == *name)
        {
            hand_ins.push(HandIn {
                label,
                path: folder.join(&name),
                shown: name,
            });
        }
    }
    Ok(hand_ins)
}

/// Whether `folder` is itself a workspace.
pub fn is_workspace(folder: &Path) -> bool {
    ["minitorch/src", "kernels/src"]
        .iter()
        .any(|library| folder.join(library).is_dir())
}

/// Whether the only folder of a download is a wrapper around it, and not its only student.
fn holds_a_class(folder: &Path) -> Result<bool> {
    if is_workspace(folder) || folder.join(".git").exists() {
        return Ok(false);
    }
    let listed = children(folder)?;
    let may_be_work = |(name, path): &&(String, PathBuf)| is_zip(name) || path.is_dir();
    let is_telling =
        |name: &str| name == GRADESCOPE_METADATA || downloads::from_a_service(name, &[]).is_some();
    Ok(listed.iter().any(|(name, _)| is_telling(name))
        || listed.iter().filter(may_be_work).count() > 1)
}

/// A student's folder is one attempt, unless it holds zips and no workspace. Then each file is one.
fn attempts(label: Label, folder: PathBuf, name: String) -> Vec<HandIn> {
    // A folder that cannot be listed is reported when it is graded.
    let listed = work::list(&folder).unwrap_or_default();
    let has_sources = listed
        .iter()
        .any(|(path, _)| submission::workspace_of(path).is_some());
    if has_sources || !listed.iter().any(|(path, _)| is_zip(path)) {
        return vec![HandIn {
            label,
            path: folder,
            shown: name,
        }];
    }
    let attempt = |(file, path)| HandIn {
        label: label.clone(),
        path,
        shown: format!("{name}/{file}"),
    };
    listed.into_iter().map(attempt).collect()
}

/// An instructor may link to work here. Inside a submission, links are never followed.
fn children(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.with_context(|| format!("cannot list {}", folder.display()))?;
    let named = entries
        .iter()
        .map(|it| (it.file_name().to_string_lossy().into_owned(), it.path()));
    let mut children: Vec<_> = named.filter(|(name, _)| !is_litter(name)).collect();
    children.sort();
    Ok(children)
}
