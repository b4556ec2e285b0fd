//! The folder in which the authors' commands build their workspaces.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use toml_edit::DocumentMut;

use crate::course::Tree;
use crate::workspace::{disk, settle_lock_file};

pub struct Scratch {
    pub root: PathBuf,
    _lock: File,
    _temporary: TempDir,
}

impl Scratch {
    /// Takes `kept`, or else a temporary folder. It will be overwritten, so it must be ours already.
    pub fn claim(kept: Option<&Path>) -> Result<Self> {
        let temporary = tempfile::Builder::new().prefix("minitorch-dev").tempdir()?;
        let root = std::path::absolute(kept.unwrap_or(temporary.path()))?;
        let lock = root.join(".dev-check");
        ensure!(
            lock.exists() || !disk::has_entries(&root),
            "{} holds files that `minitorch dev` did not write.\nPass `--keep` a new or empty folder.",
            root.display()
        );
        Ok(Self {
            _lock: disk::lock(&lock)?,
            root,
            _temporary: temporary,
        })
    }
}

/// Writes `tree` to `root` for the first time, and takes in the lock file as cargo wants it.
pub fn lay_out(tree: &mut Tree, root: &Path) -> Result<()> {
    tree.mirror(root)?;
    settle_lock_file(root);
    tree.insert("Cargo.lock", fs::read(root.join("Cargo.lock"))?);
    Ok(())
}

pub fn edit_manifest(
    tree: &mut Tree,
    path: &str,
    edit: impl FnOnce(&mut DocumentMut),
) -> Result<()> {
    let mut manifest = tree.text(path)?.parse().with_context(|| path.to_owned())?;
    edit(&mut manifest);
    tree.insert(path, manifest.to_string());
    Ok(())
}
