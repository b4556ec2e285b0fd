//! Choosing the commit of a clone to grade.

mod repository;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use minitorch_coursework::course::{Exercise, Kind, essence};
use minitorch_coursework::submission::{self, work};
use repository::{Commit, Repository};

use super::downloads::Source;
use super::survey::HandIn;
use super::{kinds, remedy};
use crate::class::deadline::DAY;
use crate::class::{Deadline, Member};

/// Fewer clones than this may share all their commits, as the members of one team do.
const MIN_CLONES_TO_COMPARE: usize = 3;

/// The clones of a class.
pub struct Clones<'a> {
    assigned: &'a [&'a Exercise],
    /// The commits that most of them have, and that therefore came with the starter.
    handed_out: Vec<String>,
}

/// The folder at or under a hand-in that holds its `.git`. A service's times outrank git's, so
/// nothing from a service counts as a clone.
pub fn root(hand_in: &HandIn) -> Option<PathBuf> {
    if hand_in.label.source != Source::Plain || !hand_in.path.is_dir() {
        return None;
    }
    let is_clone =
        |path: &Path| fs::symlink_metadata(path.join(".git")).is_ok_and(|it| it.is_dir());
    if is_clone(&hand_in.path) {
        return Some(hand_in.path.clone());
    }
    let listed = work::list(&hand_in.path).ok()?;
    let workspace = hand_in.path.join(
        listed
            .iter()
            .find_map(|(path, _)| submission::workspace_of(path))?,
    );
    let mut inside = workspace
        .ancestors()
        .take_while(|path| path.starts_with(&hand_in.path));
    inside.find(|path| is_clone(path)).map(Path::to_owned)
}

impl<'a> Clones<'a> {
    pub fn of(hand_ins: &[HandIn], assigned: &'a [&'a Exercise]) -> Self {
        let roots: Vec<_> = hand_ins.iter().filter_map(root).collect();
        let mut counts = HashMap::new();
        for root in &roots {
            // A clone that cannot be read is reported with its student.
            let history = Repository::open(&root.join(".git")).and_then(|it| it.history("HEAD"));
            for commit in history.unwrap_or_default() {
                *counts.entry(commit.id).or_insert(0) += 1;
            }
        }
        counts.retain(|_, count| *count >= MIN_CLONES_TO_COMPARE && *count * 2 > roots.len());
        Self {
            assigned,
            handed_out: counts.into_keys().collect(),
        }
    }

    /// Returns the folder to grade for `member`, and records its time. The `deadline` includes their
    /// extension. A commit is written out under `exports`.
    pub fn at_deadline(
        &self,
        root: &Path,
        member: &mut Member,
        deadline: Deadline,
        exports: &Path,
    ) -> Result<PathBuf> {
        let repository = Repository::open(&root.join(".git"))?;
        let history = repository.history("HEAD")?;
        let head = &history[history.len() - 1];
        let limit = deadline.due + deadline.grace;
        if has_uncommitted_work(&repository, root, head)? {
            member
                .notes
                .push("it has uncommitted work, so it was read as it is".to_owned());
            // It cannot be older than its last commit.
            if head.time > limit {
                member.handed_in_at.get_or_insert(head.time);
            }
            return Ok(root.to_owned());
        }

        let starter = history.iter().rfind(|it| self.handed_out.contains(&it.id));
        let starter = starter.unwrap_or(&history[0]);
        let work_by = |limit: i64| -> Result<Option<usize>> {
            let Some(index) = history.iter().rposition(|it| it.time <= limit) else {
                return Ok(None);
            };
            let commit = &history[index];
            let is_work = repository.is_shallow()
                || (commit.time >= starter.time
                    && differ(&repository, &starter.id, &commit.id)?
                    && self.has_an_answer(&repository, starter, commit)?);
            Ok(is_work.then_some(index))
        };
        let mut chosen = work_by(limit)?;
        if chosen.is_none() {
            ensure!(
                !repository.is_shallow(),
                "it lacks the commits before the deadline"
            );
            let last_chance = deadline
                .max_days
                .map(|days| deadline.due + i64::from(days) * DAY);
            chosen = work_by(last_chance.unwrap_or(i64::MAX))?;
        }
        let index = chosen.unwrap_or(history.len() - 1);
        let commit = &history[index];
        if chosen.is_none() && !differ(&repository, &starter.id, &commit.id)? {
            member.doubt = member
                .doubt
                .take()
                .or(on_another_branch(&repository, starter, member)?);
        }

        member.handed_in_at = Some(commit.time);
        let graded = format!(
            "graded commit {:.8} of {}",
            commit.id,
            deadline.show(commit.time)
        );
        member.notes.push(match history.len() - 1 - index {
            0 if commit.time > limit => format!("{graded}; no work was committed by the deadline"),
            0 => graded,
            1 => format!("{graded}; 1 later commit is not graded"),
            later => format!("{graded}; {later} later commits are not graded"),
        });
        export(&repository, commit, exports)
    }

    /// An instructor's correction to the starter changes code too, and one clone alone does not show
    /// whose commit that was.
    fn has_an_answer(
        &self,
        repository: &Repository,
        starter: &Commit,
        commit: &Commit,
    ) -> Result<bool> {
        let changed = repository.changes(&starter.id, &commit.id)?;
        let files = repository.files(&commit.id, |path| changed.iter().any(|it| it == path))?;
        let answers = |exercise: &Exercise, text: &str| match exercise.region(text) {
            Ok(region) if matches!(exercise.kind, Kind::Write | Kind::Hunt) => {
                essence(&region.code()) != essence(&exercise.starter)
            }
            _ => true,
        };
        let is_answered = |exercise: &&Exercise| {
            let mut theirs = files
                .iter()
                .filter(|(path, _)| path.ends_with(&exercise.file));
            theirs.any(|(_, bytes)| answers(exercise, &String::from_utf8_lossy(bytes)))
        };
        Ok(self.assigned.is_empty() || self.assigned.iter().any(is_answered))
    }
}

/// Returns the folder of the commit that the instructor chose, and records its time.
pub fn at_commit(
    root: Option<&Path>,
    member: &mut Member,
    revision: &str,
    exports: &Path,
) -> Result<PathBuf> {
    let Some(root) = root else {
        bail!("it is not a git clone, so it has no commit {revision}")
    };
    let repository = Repository::open(&root.join(".git"))?;
    let commit = repository
        .history(revision)?
        .pop()
        .context("it has no such commit")?;
    member.handed_in_at = Some(commit.time);
    member.notes.push(format!(
        "graded commit {:.8}, which the instructor chose",
        commit.id
    ));
    export(&repository, &commit, exports)
}

/// Whether the code differs. GitHub Classroom's own commits change only the README and workflows.
fn differ(repository: &Repository, one: &str, other: &str) -> Result<bool> {
    Ok(repository
        .changes(one, other)?
        .iter()
        .any(|path| kinds::is_code(path)))
}

fn on_another_branch(
    repository: &Repository,
    starter: &Commit,
    member: &Member,
) -> Result<Option<String>> {
    for tip in repository.other_branches()? {
        if differ(repository, &starter.id, &tip)? {
            let row = remedy::upload(&member.key, &format!("{}@{tip:.8}", member.upload));
            return Ok(Some(format!(
                "the branch that is checked out holds only the starter, but another has work. \
                 Add {row} to adjustments.csv to grade that one."
            )));
        }
    }
    Ok(None)
}

fn has_uncommitted_work(repository: &Repository, root: &Path, head: &Commit) -> Result<bool> {
    let is_library = |path: &str| kinds::is_code(path) && submission::workspace_of(path).is_some();
    let committed = repository.files(&head.id, kinds::is_code)?;
    // Git may have changed the line endings in checking out.
    let lines = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    for (name, path) in work::list(root)? {
        let is_changed = match committed.get(&name) {
            Some(bytes) if fs::metadata(&path)?.len() > 2 * bytes.len() as u64 => true,
            Some(bytes) => lines(bytes) != lines(&fs::read(path)?),
            None => is_library(&name),
        };
        if is_changed {
            return Ok(true);
        }
    }
    Ok(false)
}

fn export(repository: &Repository, commit: &Commit, exports: &Path) -> Result<PathBuf> {
    let folder = tempfile::tempdir_in(exports)?.keep();
    for (name, bytes) in repository.files(&commit.id, |path| !path.starts_with("target/"))? {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&folder))?;
        fs::write(path, bytes)?;
    }
    Ok(folder)
}
