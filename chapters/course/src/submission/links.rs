//! Symbolic links in handed-in work.
//!
//! They are followed in the [`Index`] and never on the disk, so none can lead to another
//! student's work or to the instructor's files.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use super::index::{Entry, Index, under};
use super::{MAX_ENTRIES, Refused};

/// As many links in one path as Linux follows.
const MAX_HOPS: usize = 40;

/// A workspace's files, by their paths from its root.
#[derive(Default)]
pub struct Followed {
    pub files: BTreeMap<String, Entry>,
    /// The links that lead to nothing in the submission.
    pub broken: Vec<String>,
}

/// Lists what is under `root`, with each link replaced by what it points to.
pub fn follow(index: &Index, root: &str) -> Result<Followed> {
    let mut followed = Followed::default();
    let mut count = 0;
    // Each is a path in the workspace, and the real folders that were entered to reach it.
    let mut pending = vec![(String::new(), vec![root.to_owned()])];
    while let Some((shown, entered)) = pending.pop() {
        let folder = &entered[entered.len() - 1];
        for (rest, &entry) in under(&index.files, folder) {
            followed.files.insert(format!("{shown}{rest}"), entry);
            count += 1;
        }
        for (rest, _) in under(&index.links, folder) {
            count += entered.len();
            let link = format!("{folder}{rest}");
            let shown = format!("{shown}{rest}");
            let Some(target) = resolve(index, &link) else {
                followed.broken.push(shown);
                continue;
            };
            let inside = if target.is_empty() {
                String::new()
            } else {
                format!("{target}/")
            };
            if let Some(&entry) = index.files.get(&target) {
                followed.files.insert(shown, entry);
            } else if entered
                .iter()
                .chain([&link])
                .any(|it| it.starts_with(&inside))
            {
                // A loop leads only to files that are listed already.
            } else if under(&index.files, &inside).next().is_some()
                || under(&index.links, &inside).next().is_some()
            {
                pending.push((format!("{shown}/"), [&entered[..], &[inside]].concat()));
            } else {
                followed.broken.push(shown);
            }
        }
        ensure!(count <= MAX_ENTRIES, Refused::too_many_files());
    }
    Ok(followed)
}

/// The path that `link` leads to, unless it leaves the submission or never ends.
fn resolve(index: &Index, link: &str) -> Option<String> {
    let mut reached = Vec::new();
    let mut ahead: Vec<_> = link.rsplit('/').collect();
    let mut hops = 0;
    while let Some(part) = ahead.pop() {
        match part {
            "" | "." => {}
            ".." => drop(reached.pop()?),
            _ => {
                reached.push(part);
                let Some(target) = index.links.get(&reached.join("/")) else {
                    continue;
                };
                hops += 1;
                if hops > MAX_HOPS || target.starts_with('/') {
                    return None;
                }
                reached.pop();
                ahead.extend(target.rsplit('/'));
            }
        }
    }
    Some(reached.join("/"))
}

/// Writes the links of a class's download into `folder`, after its files. A link that leaves its
/// workspace is made to point at itself: nothing can follow it, and grading still finds it.
#[cfg(unix)]
pub fn unpack(index: &Index, folder: &Path) -> Result<()> {
    use anyhow::Context;

    use super::index::folders_above;
    use crate::course::paths;

    for link in index.links.keys().filter(|link| !super::is_hidden(link)) {
        let path = folder.join(link);
        let is_behind_a_link = folders_above(link).any(|it| folder.join(it).is_symlink());
        if is_behind_a_link || path.symlink_metadata().is_ok() {
            continue;
        }
        let workspace = super::workspace_of(link);
        let target = match (workspace, resolve(index, link)) {
            (Some(root), Some(target)) if target.starts_with(root) => {
                "../".repeat(link[root.len()..].matches('/').count()) + &target[root.len()..]
            }
            _ => paths::name(link).to_owned(),
        };
        std::fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| std::os::unix::fs::symlink(target, &path))
            .with_context(|| format!("cannot unpack {link} into {}", folder.display()))?;
    }
    Ok(())
}

/// Grading needs Linux, so nothing here would read the links.
#[cfg(not(unix))]
pub fn unpack(_: &Index, _: &Path) -> Result<()> {
    Ok(())
}
