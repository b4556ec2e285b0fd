//! The work folder, and what may be reached from inside it.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use minitorch_coursework::course::Tree;
use minitorch_coursework::verdict::Monitor;
use minitorch_coursework::verdict::cargo::{self, Build};
use minitorch_process::sandbox::{Protection, Sandbox};
use minitorch_process::{Limits, memory};
use walkdir::WalkDir;

use super::toolchain::Toolchain;
use super::{python, snapshot};

const LOCK_FILE: &str = "Cargo.lock";
const SNAPSHOT: &str = "snapshot";

const BUILD_LIMITS: Limits = Limits {
    time: Duration::from_secs(600),
    memory: 6 << 30,
    output: 64 << 20,
};

pub struct Site {
    pub work: PathBuf,
    /// The root of the cargo workspace.
    pub root: PathBuf,
    pub protection: Protection,
    pub toolchain: Toolchain,
    /// The interpreter, if tests need one and there is one.
    pub python: Option<PathBuf>,
    /// When all work on the submission must be over.
    pub end: Option<Instant>,
}

impl Site {
    pub fn open(work: &Path, protection: Protection, needs_python: bool) -> Result<Self> {
        let made = ["build/target", "scratch"]
            .iter()
            .try_for_each(|it| fs::create_dir_all(work.join(it)));
        let work = (made.and_then(|()| work.canonicalize()))
            .with_context(|| format!("cannot make the folder {}", work.display()))?;
        let toolchain = Toolchain::find()?;
        let python = needs_python.then(python::find).flatten();
        Ok(Self {
            root: work.join("build"),
            work,
            protection,
            toolchain,
            python,
            end: None,
        })
    }

    /// Makes `tree` the only source there is, but for the lock file, which [`Self::fetch`] settled.
    pub fn write(&self, tree: &Tree) -> Result<()> {
        for path in self.sources() {
            let name = self.name_of(&path)?;
            if path.is_file() && name != LOCK_FILE && tree.get(&name).is_none() {
                remove(&path)?;
            } else if path.is_dir() {
                // It goes only if it is empty: even its name is someone's.
                let _ = fs::remove_dir(&path);
            }
        }
        let mut tree = tree.clone();
        tree.retain(|path| path != LOCK_FILE);
        tree.write(&self.root)
    }

    /// Writes all of `tree` anew, so that cargo trusts no earlier build, and downloads its crates.
    pub fn fetch(&self, tree: &Tree) -> Result<()> {
        self.write(&Tree::default())?;
        tree.write(&self.root)?;
        let fetch = |options: &[&str]| {
            let mut cargo = Command::new("cargo");
            cargo
                .current_dir(&self.root)
                .args(["fetch", "--target=host-tuple"])
                .args(options)
                .output()
        };
        if !fetch(&["--offline"]).is_ok_and(|it| it.status.success()) {
            let online = fetch(&[]).context("cannot start `cargo`")?;
            let said = String::from_utf8_lossy(&online.stderr);
            ensure!(
                online.status.success(),
                "cargo cannot download the course's crates:\n{said}"
            );
        }
        Ok(())
    }

    /// Leaves nothing of the last submission, and lays out `tree` on the build of `starter`.
    pub fn begin_afresh(&self, tree: &Tree, starter: &Tree) -> Result<()> {
        self.forget()?;
        self.write(tree)?;
        // Cargo goes by dates, so each says only whether the file is the one that the snapshot built.
        for path in self.sources() {
            let name = self.name_of(&path)?;
            snapshot::date(&path, tree.get(&name) != starter.get(&name))?;
        }
        Ok(())
    }

    /// Deletes the snapshot, and all that was ever built here.
    pub fn discard_builds(&self) -> Result<()> {
        remove(&self.work.join(SNAPSHOT))?;
        remove(&self.root.join("target"))?;
        fs::create_dir(self.root.join("target"))?;
        self.empty_scratch()
    }

    /// Keeps `target/` as it is now, for [`Self::forget`] to return to.
    pub fn take_snapshot(&self) -> Result<()> {
        snapshot::take(&self.root.join("target"), &self.work.join(SNAPSHOT))
    }

    /// Returns `target/` to the snapshot, and empties the scratch folder.
    pub fn forget(&self) -> Result<()> {
        snapshot::restore(&self.work.join(SNAPSHOT), &self.root.join("target"))?;
        self.empty_scratch()
    }

    pub fn empty_scratch(&self) -> Result<()> {
        remove(&self.scratch())?;
        Ok(fs::create_dir(self.scratch())?)
    }

    pub fn cargo(&self, targets: &[String], is_limited: bool, monitor: &Monitor) -> Result<Build> {
        let sandbox = self
            .sandbox()
            .read(&self.root)
            .write(self.root.join("target"));
        let mut cargo = self.toolchain.cargo(sandbox, &self.root)?;
        // One build serves every Python, so PyO3 need not look for one.
        cargo.env("PYO3_NO_PYTHON", "1");
        cargo
            .args([
                "build",
                "--release",
                "--frozen",
                "--keep-going",
                "--color=never",
            ])
            .args(targets);
        let mut limits = BUILD_LIMITS;
        limits.memory = memory::limit(limits.memory, 1);
        if let Some(end) = self.end {
            // The rest is for a build without whatever holds the compiler up.
            limits.time = limits
                .time
                .min(end.saturating_duration_since(Instant::now()) / 2);
        }
        cargo::run(
            &mut cargo,
            &self.root,
            is_limited.then_some(limits),
            monitor,
        )
    }

    /// Where tests run: they read the sources' data, and write nothing that a later build uses.
    /// `programs` is the folder with their Python extension.
    pub fn sandbox_for_tests(&self, programs: &Path) -> Sandbox {
        let packages = ["exercises", "kernels", "minitorch"].map(|it| self.root.join(it));
        let sandbox = self.sandbox().with_gpus();
        let sandbox = packages.into_iter().fold(sandbox, Sandbox::read);
        match &self.python {
            Some(interpreter) => python::allow(sandbox, interpreter, &python::extension(programs)),
            None => sandbox,
        }
    }

    /// Where cargo leaves what it last built.
    pub fn products(&self) -> PathBuf {
        self.root.join("target/release")
    }

    /// Where the reference's test programs are kept, by target name.
    pub fn controls(&self) -> PathBuf {
        self.work.join("controls")
    }

    fn sandbox(&self) -> Sandbox {
        Sandbox::new(self.protection, &self.scratch()).within(&self.work)
    }

    fn scratch(&self) -> PathBuf {
        self.work.join("scratch")
    }

    /// What a [`Tree`] calls the source at `path`.
    fn name_of(&self, path: &Path) -> Result<String> {
        Ok(path
            .strip_prefix(&self.root)?
            .to_string_lossy()
            .replace('\\', "/"))
    }

    /// Every file and folder outside `target/`, each before the folder that holds it.
    fn sources(&self) -> Vec<PathBuf> {
        let entries = WalkDir::new(&self.root).min_depth(1).into_iter();
        let entries = entries.filter_entry(|it| it.depth() > 1 || it.file_name() != "target");
        let mut paths: Vec<_> = entries.flatten().map(|it| it.into_path()).collect();
        paths.reverse();
        paths
    }
}

/// Removes a file or a folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    let removed = match fs::symlink_metadata(path) {
        Ok(it) if it.is_dir() => fs::remove_dir_all(path).or_else(|_| unlock_and_remove(path)),
        Ok(_) => fs::remove_file(path),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error),
    };
    removed.with_context(|| format!("cannot remove {}", path.display()))
}

/// A test may have left a folder that its owner may not list.
fn unlock_and_remove(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    for entry in fs::read_dir(folder)?
        .flatten()
        .filter(|it| it.file_type().is_ok_and(|it| it.is_dir()))
    {
        unlock_and_remove(&entry.path())?;
    }
    fs::remove_dir_all(folder)
}
