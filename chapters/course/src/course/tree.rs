//! A folder's files, held in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::listing;

/// Contents by relative path.
#[derive(Clone, Default, PartialEq)]
pub struct Tree(BTreeMap<String, Cow<'static, [u8]>>);

impl Tree {
    /// Files that are part of the program, as path and contents.
    pub fn embedded(files: &[(&str, &'static [u8])]) -> Self {
        Self(
            files
                .iter()
                .map(|&(path, bytes)| (path.to_owned(), bytes.into()))
                .collect(),
        )
    }

    /// Reads a checkout of the course, or a workspace.
    pub fn read(root: &Path) -> Result<Self> {
        let mut tree = Self::default();
        let paths = listing::list(root);
        for path in paths.with_context(|| format!("cannot list {}", root.display()))? {
            let bytes = fs::read(root.join(&path));
            tree.insert(&path, bytes.with_context(|| format!("cannot read {path}"))?);
        }
        Ok(tree)
    }

    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.0.get(path).map(AsRef::as_ref)
    }

    pub fn text(&self, path: &str) -> Result<&str> {
        let bytes = self
            .get(path)
            .with_context(|| format!("{path} is missing"))?;
        str::from_utf8(bytes).with_context(|| format!("{path} is not saved as UTF-8"))
    }

    pub fn insert(&mut self, path: &str, contents: impl Into<Vec<u8>>) {
        self.0.insert(path.to_owned(), contents.into().into());
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|path, _| keep(path));
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0
            .iter()
            .map(|(path, bytes)| (path.as_str(), bytes.as_ref()))
    }

    /// The files that are text.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files()
            .filter_map(|(path, bytes)| Some((path, str::from_utf8(bytes).ok()?)))
    }

    /// Writes the files under `root`. One that is already right is left alone, so that cargo does
    /// not rebuild it.
    pub fn write(&self, root: &Path) -> Result<()> {
        for (path, bytes) in self.files() {
            let path = root.join(path);
            if fs::read(&path).is_ok_and(|present| present == bytes) {
                continue;
            }
            fs::create_dir_all(path.parent().unwrap_or(root))
                .and_then(|()| fs::write(&path, bytes))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }

    /// Writes the files under `root` and deletes all other sources there. For scratch folders only.
    pub fn mirror(&self, root: &Path) -> Result<()> {
        for stale in listing::list(root)?
            .iter()
            .filter(|path| self.get(path).is_none())
        {
            fs::remove_file(root.join(stale))?;
        }
        self.write(root)
    }
}
