//! Finding which other exercise causes a failure, by swapping in the reference for it.

use anyhow::{Result, ensure};

use super::{Monitor, Part, judge_some, report};
use crate::course::{Chapter, Exercise, Tree, essence};
use crate::workspace::{Workspace, disk, handout};

/// The earliest of the learner's other exercises that makes `failing` fail, or `None` if it fails
/// even with the reference for them all. The learner's files are only read.
pub fn culprit<'a>(
    workspace: Workspace<'a>,
    chapter: &'a Chapter,
    failing: &Part,
    monitor: &Monitor,
) -> Result<Option<&'a Exercise>> {
    let suspects = suspects(workspace, chapter, failing)?;
    if suspects.is_empty() {
        return Ok(None);
    }

    let root = workspace.root.join("target/isolate");
    let _lock = disk::lock(&root.join("lock"))?;
    let learners = Tree::read(workspace.root)?;
    let passes_keeping = |kept: usize| -> Result<bool> {
        let mut tree = learners.clone();
        suspects[kept..]
            .iter()
            .try_for_each(|it| handout::put(&mut tree, it, &it.solution))?;
        tree.mirror(&root)?;
        let verdict = judge_some(
            Workspace {
                root: &root,
                ..workspace
            },
            chapter,
            failing.exercise,
            monitor,
        )?;
        ensure!(
            verdict.errors.is_empty(),
            "the reference does not compile among your files; you may have removed an import or \
             a helper that it needs.\n\n{}",
            report::compile_errors(&verdict.errors)
        );
        Ok(verdict
            .parts
            .iter()
            .any(|part| part.name() == failing.name() && part.is_done()))
    };

    if !passes_keeping(0)? {
        return Ok(None);
    }
    // It passes with the learner's first `good` suspects kept, and fails with their first `bad`.
    let (mut good, mut bad) = (0, suspects.len());
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        if passes_keeping(middle)? {
            good = middle
        } else {
            bad = middle
        }
    }
    Ok(Some(suspects[good]))
}

/// The unlocked exercises that differ from the reference. A later one counts only once it has been
/// edited: a fix exercise changes code that earlier tests run.
fn suspects<'a>(
    workspace: Workspace<'a>,
    chapter: &Chapter,
    failing: &Part,
) -> Result<Vec<&'a Exercise>> {
    let (current, mut is_later, mut suspects) = (workspace.current()?, false, Vec::new());
    for (owner, exercise) in workspace.course.exercises() {
        let is_itself = exercise.id == failing.name();
        is_later |= is_itself || owner.number > chapter.number;
        if is_itself || owner.number > current.number {
            continue;
        }
        let is_reference = essence(&workspace.code(exercise)?) == essence(&exercise.solution);
        if !(is_reference || is_later && workspace.is_untouched(exercise)?) {
            suspects.push(exercise);
        }
    }
    Ok(suspects)
}
