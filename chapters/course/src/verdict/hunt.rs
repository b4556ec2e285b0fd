//! Judging a bug hunt: the regression test must pass on the learner's library, and fail on the
//! library as it was handed out.

use std::fs;

use anyhow::{Context, Result};
use console::style;

use super::harness::{Harness, Outcome, Run};
use super::{Monitor, Part, cargo, report};
use crate::course::hunt::is_regression_test;
use crate::course::{Chapter, Course, Exercise, Tree};
use crate::workspace::{Workspace, disk, handout};

pub const PASSES_WITH_THE_BUG: &str = "Your regression test passes on the library as it was handed \
    out, which has the bug.\nMake the report's calls, and assert what the report expects of them.";
pub const NEEDS_THE_FIX: &str = "Your regression test does not compile with the library as it was \
    handed out.\nIt must show the bug there, so use only what that library offers.";

/// The workspace of an edition for hunting, with the course's own code up to `chapter`.
pub fn library(course: &Course, chapter: &Chapter) -> Result<Tree> {
    let mut tree = handout::starter(course)?;
    handout::solve(&mut tree, course.before(chapter).iter().chain([chapter]))?;
    handout::open(&mut tree, chapter)?;
    Ok(tree)
}

/// Why the regression test among `runs`, though it passed, does not show the bug.
pub(super) fn objection(
    workspace: Workspace,
    chapter: &Chapter,
    hunt: &Exercise,
    runs: &[Run],
    monitor: &Monitor,
) -> Result<Option<&'static str>> {
    let mut passed = runs.iter().filter(|run| run.outcome == Outcome::Passed);
    let Some(regression) = passed.find(|run| is_regression_test(&run.test)) else {
        return Ok(None);
    };

    let mut tree = library(workspace.course, workspace.unlocked()?)?;
    for file in [&hunt.file, "Cargo.lock"] {
        tree.insert(file, fs::read(workspace.root.join(file))?);
    }
    let root = workspace.root.join("target/as-handed-out");
    let _lock = disk::lock(&root.join("lock"))?;
    tree.mirror(&root)?;
    let build = cargo::build(&root, &[chapter], chapter.python, monitor)?;
    if !build.errors.is_empty() {
        return Ok(Some(NEEDS_THE_FIX));
    }
    let binary = build.tests.get(&chapter.test_target());
    let binary = binary.context("cargo did not build the hunt's tests")?;
    let run = Harness::new(binary, &root, monitor)?.run_one(&regression.test)?;
    Ok((!run.failed()).then_some(PASSES_WITH_THE_BUG))
}

/// What the learner has still to do in the hunt of `part`. It never says where the bug is.
pub(super) fn explain(workspace: Workspace, part: &Part, hunt: &Exercise) -> Result<String> {
    let edit = format!("Edit  {}", style(workspace.place(hunt)?).bold());
    if part.untouched {
        return Ok(format!(
            "The library has a bug, and the report is at the top of the file below.\n\
             First write a regression test there, which fails because of the bug.\n\n{edit}"
        ));
    }
    if let Some(objection) = part.objection {
        return Ok(format!("{objection}\n\n{edit}"));
    }
    let Some(run) = part.failure() else {
        return Ok(format!(
            "{} has no tests. `git restore exercises/tests` brings them back.",
            hunt.id
        ));
    };
    let next_step = if is_regression_test(&run.test) {
        "Your regression test fails. If that is for the reason in the report, find the bug in the \
         library and fix it."
    } else {
        "Your regression test shows the bug and passes now, but the library still fails the case \
         above.\nHave you fixed the cause, or only the report's example?"
    };
    Ok(format!(
        "{}\n\n{next_step}",
        report::describe(run, &hunt.id)
    ))
}

/// What a learner is told when the hunts of a chapter pass.
pub(super) fn success(workspace: Workspace, parts: &[Part]) -> String {
    let headline = style("The bug is fixed, and your test would notice if it came back.");
    let mut text = headline.green().bold().to_string();
    let hunts = parts.iter().filter_map(|part| part.exercise);
    for hunt in hunts.filter(|_| workspace.course.class.is_none()) {
        text += &format!(
            "\n\nTo compare your fix with the course's, run `minitorch solution {}`.",
            hunt.id
        );
    }
    text
}
