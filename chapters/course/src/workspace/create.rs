//! Writing a new workspace.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::{STATE, Standing, State, Workspace, disk, edition, git, handout};
use crate::course::{Chapter, Course, Depth, Tree};

/// Where in the course a new workspace begins.
pub struct Start<'a> {
    /// The chapters that come with their solutions in.
    pub filled: Vec<&'a Chapter>,
    pub current: &'a Chapter,
    pub depth: Depth,
    /// The name of the bug hunt that the workspace is for.
    pub hunt: Option<String>,
}

impl<'a> Start<'a> {
    /// At `chapter`, with all earlier ones filled in.
    pub fn at(course: &'a Course, chapter: &'a Chapter) -> Self {
        Self {
            filled: course.before(chapter).iter().collect(),
            current: chapter,
            depth: Depth::Build,
            hunt: None,
        }
    }
}

impl<'a> Workspace<'a> {
    /// Writes a workspace into `root`, which must be empty or absent.
    pub fn create(course: &'a Course, root: &'a Path, start: &Start) -> Result<Self> {
        Self::create_with(course, root, start, |_| Ok(()))
    }

    /// The same, with `edit` made to the files before they are written and committed.
    pub fn create_with(
        course: &'a Course,
        root: &'a Path,
        start: &Start,
        edit: impl FnOnce(&mut Tree) -> Result<()>,
    ) -> Result<Self> {
        require_empty(root)?;
        let mut tree = handout::starter(course)?;
        let records = edition::records(course, &tree)?;
        handout::provide(&mut tree, course, |_| start.depth)?;
        handout::solve(&mut tree, start.filled.iter().copied())?;
        handout::open(&mut tree, start.current)?;
        edit(&mut tree)?;
        tree.write(root)?;
        settle_lock_file(root);

        // These files are what make a folder a workspace, so a half-written one is never opened.
        let skipped = start
            .filled
            .iter()
            .map(|chapter| (chapter.id.clone(), Standing::Skipped));
        let depths = course
            .chapters
            .iter()
            .map(|it| (it.id.clone(), start.depth));
        let state = State {
            depths: depths.collect(),
            chapters: skipped.collect(),
            hunt: start.hunt.clone(),
            ..State::default()
        };
        records
            .iter()
            .try_for_each(|(file, text)| disk::write(&root.join(file), text))?;
        disk::write_json(&root.join(STATE), &state)?;
        git::start_repository(root);
        Ok(Self { course, root })
    }
}

pub(super) fn require_empty(root: &Path) -> Result<()> {
    match fs::read_dir(root).map(|mut entries| entries.next()) {
        Ok(None) => Ok(()),
        Ok(Some(_)) => bail!(
            "{} is not empty, so nothing was written.\n\
             Run `minitorch new DIR` with a new or empty folder.",
            root.display()
        ),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => {
            Err(error).with_context(|| format!("cannot use {} as a folder", root.display()))
        }
    }
}

/// Has cargo drop the runner's packages from the lock file, keeping the others' versions.
/// If it cannot now, the first build does the same.
pub fn settle_lock_file(root: &Path) {
    let update = |network| {
        succeeds(
            Command::new("cargo")
                .args(["update", "--workspace"])
                .args(network),
            root,
        )
    };
    let _ = update(["--offline"]) || update(["--config=net.retry=0"]);
}

fn succeeds(command: &mut Command, folder: &Path) -> bool {
    command
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .is_ok_and(|it| it.status.success())
}
