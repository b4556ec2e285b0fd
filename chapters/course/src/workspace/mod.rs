//! A learner's workspace: their code, their progress, and the changes that they can undo.
//!
//! | Under `.minitorch/` | Holds |
//! |---|---|
//! | `state.json` | Chapters passed or skipped, their depths, hints shown, and any bug hunt. |
//! | `handed-out.json` | The starter as it was given: the base for merging in a newer course. |
//! | `edition.json` | Which runner and which course that was. |
//! | `local/` | The lock, the undo history, rescued edits and earlier submissions. Git ignores it. |

mod class;
mod create;
mod depth;
pub mod disk;
mod edit;
mod edition;
mod git;
pub mod handout;
mod history;
mod hunt;
mod order;
pub mod stage;
mod state;
mod submission;
mod update;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
pub use create::{Start, settle_lock_file};
pub use history::Change;
pub use hunt::edition_for;
pub use state::{Standing, State};
pub use submission::{Omission, Packed, Reason};
pub use update::Note;
pub use update::submission::updated;

use crate::course::{Chapter, Course, Exercise, essence, without_spacing};

const STATE: &str = ".minitorch/state.json";
const HANDED_OUT: &str = ".minitorch/handed-out.json";
const EDITION: &str = ".minitorch/edition.json";
const LOCK_FILE: &str = "Cargo.lock";
const LOCAL: &str = ".minitorch/local";

/// Where `minitorch` makes a workspace when it is started outside one.
pub const DEFAULT_FOLDER: &str = "my-minitorch";

#[derive(Clone, Copy)]
pub struct Workspace<'a> {
    pub course: &'a Course,
    pub root: &'a Path,
}

/// The workspace that the current folder is in, or else `./my-minitorch` if that is one.
pub fn find_root() -> Result<Option<PathBuf>> {
    let here = std::env::current_dir().context("cannot tell which folder this is")?;
    let mut candidates = here
        .ancestors()
        .map(Path::to_owned)
        .chain([here.join(DEFAULT_FOLDER)]);
    Ok(candidates.find(|root| {
        [STATE, HANDED_OUT]
            .iter()
            .any(|file| root.join(file).is_file())
    }))
}

impl<'a> Workspace<'a> {
    /// Opens a workspace, unless it is from a newer runner.
    pub fn open(course: &'a Course, root: &'a Path) -> Result<Self> {
        let workspace = Self { course, root };
        workspace.state()?;
        workspace.edition()?;
        Ok(workspace)
    }

    /// The same, for work that needs none of the runner's own files, as after a merge conflict.
    pub fn open_even_if_damaged(course: &'a Course, root: &'a Path) -> Result<Self> {
        match Self::open(course, root) {
            Err(error) if error.is::<disk::TooNew>() => Err(error),
            _ => Ok(Self { course, root }),
        }
    }

    pub fn state(&self) -> Result<State> {
        Ok(disk::read_json(&self.root.join(STATE))?.unwrap_or_default())
    }

    /// The chapter that the learner is on. Outside a class, that is the last one unlocked.
    pub fn current(&self) -> Result<&'a Chapter> {
        let unlocked = self.unlocked()?;
        Ok(self.assigned_chapter(unlocked)?.unwrap_or(unlocked))
    }

    /// The last chapter unlocked.
    pub fn unlocked(&self) -> Result<&'a Chapter> {
        stage::get(&self.read(stage::MANIFEST)?, self.course)
    }

    /// The chapter called `name`, which must be unlocked, or else the current one.
    pub fn chapter(&self, name: Option<&str>) -> Result<&'a Chapter> {
        let Some(name) = name else {
            return self.current();
        };
        let (chapter, current) = (self.course.chapter(name)?, self.unlocked()?);
        ensure!(
            chapter.number <= current.number || self.course.class.is_none(),
            "{chapter} is not open in this workspace.\n\
             ASSIGNMENT.md lists your exercises. For a new assignment, install its runner and run \
             `minitorch update`."
        );
        ensure!(
            chapter.number <= current.number,
            "{chapter} is locked: you are on {current}.\n\
             Pass that with `minitorch check`, or jump ahead with `minitorch skip {}`.",
            self.course
                .before(chapter)
                .last()
                .map_or(0, |previous| previous.number)
        );
        Ok(chapter)
    }

    /// Every chapter, with where the learner stands.
    pub fn standings(&self) -> Result<Vec<(&'a Chapter, Standing)>> {
        let (state, current) = (self.state()?, self.unlocked()?);
        let standing = |chapter: &Chapter| match state.chapters.get(&chapter.id) {
            _ if chapter.number > current.number => Standing::Locked,
            Some(&standing) => standing,
            None => Standing::Open,
        };
        Ok(self
            .course
            .chapters
            .iter()
            .map(|chapter| (chapter, standing(chapter)))
            .collect())
    }

    /// The chapter to do after `chapter`. Those that a track filled in are passed over.
    pub fn next(&self, chapter: &Chapter) -> Result<Option<&'a Chapter>> {
        if chapter.is_for_hunting() && self.course.class.is_none() {
            return Ok(None);
        }
        let state = self.state()?;
        let mut later = self
            .course
            .chapters
            .iter()
            .filter(|it| it.number > chapter.number);
        Ok(later.find(|it| state.chapters.get(&it.id) != Some(&Standing::Skipped)))
    }

    /// Records that `chapter` passed, and unlocks the next if it was the current one.
    pub fn pass(&self, chapter: &Chapter) -> Result<()> {
        let _lock = self.lock()?;
        // The reference passes too, but that is no work of the learner's.
        let is_skipped = self.state()?.chapters.get(&chapter.id) == Some(&Standing::Skipped);
        if !(is_skipped && self.holds_only_references(chapter)?) {
            self.edit_state(|state| state.chapters.insert(chapter.id.clone(), Standing::Passed))?;
        }
        match self.next(chapter)? {
            Some(_) if self.course.class.is_some() => Ok(()),
            Some(next) if self.current()?.number == chapter.number => self.set_stage(&next.id),
            _ => Ok(()),
        }
    }

    fn holds_only_references(&self, chapter: &Chapter) -> Result<bool> {
        for exercise in chapter.exercises.iter().filter(|it| !it.optional) {
            if without_spacing(&self.code(exercise)?) != without_spacing(&exercise.solution) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Counts one more hint as shown, and returns how many now are.
    pub fn take_hint(&self, exercise: &Exercise) -> Result<usize> {
        let _lock = self.lock()?;
        self.edit_state(|state| {
            let shown = state.hints.entry(exercise.id.clone()).or_default();
            *shown = exercise.hints.len().min(shown.saturating_add(1));
            *shown
        })
    }

    /// The learner's code for `exercise`.
    pub fn code(&self, exercise: &Exercise) -> Result<String> {
        Ok(exercise.region(&self.read_file_of(exercise)?)?.code())
    }

    /// Whether `exercise` is still as it was handed out.
    pub fn is_untouched(&self, exercise: &Exercise) -> Result<bool> {
        Ok(essence(&self.code(exercise)?) == essence(&exercise.starter))
    }

    /// `file:line` of the learner's code for `exercise`, as seen from the current folder.
    pub fn place(&self, exercise: &Exercise) -> Result<String> {
        let line = exercise.region(&self.read_file_of(exercise)?)?.line;
        Ok(format!("{}:{line}", self.display(&exercise.file)))
    }

    /// A path in the workspace, as seen from the current folder.
    pub fn display(&self, file: &str) -> String {
        let (path, here) = (
            self.root.join(file),
            std::env::current_dir().unwrap_or_default(),
        );
        path.strip_prefix(here)
            .unwrap_or(&path)
            .display()
            .to_string()
    }

    fn read_file_of(&self, exercise: &Exercise) -> Result<String> {
        let Exercise { file, id, .. } = exercise;
        disk::read(&self.root.join(file))?.with_context(|| {
            format!(
                "{file} is missing.\n\
                 Bring it back with `git restore {file}`, or start it afresh with `minitorch reset {id}`."
            )
        })
    }

    fn read(&self, file: &str) -> Result<String> {
        disk::read(&self.root.join(file))?
            .with_context(|| format!("{file} is missing. Bring it back with `git restore {file}`."))
    }

    /// Keeps other runners from changing the workspace. Take it before reading what you will write.
    fn lock(&self) -> Result<File> {
        disk::lock(&self.root.join(LOCAL).join("lock"))
    }

    fn edit_state<T>(&self, edit: impl FnOnce(&mut State) -> T) -> Result<T> {
        let before = self.state()?;
        let mut state = before.clone();
        let result = edit(&mut state);
        if state != before {
            disk::write_json(&self.root.join(STATE), &state)?;
        }
        Ok(result)
    }

    fn set_stage(&self, feature: &str) -> Result<()> {
        let manifest = stage::set(&self.read(stage::MANIFEST)?, feature)?;
        disk::write(&self.root.join(stage::MANIFEST), &manifest)
    }
}
