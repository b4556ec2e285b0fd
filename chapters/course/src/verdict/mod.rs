//! Building a chapter, running its tests, and judging each exercise by them.

pub mod cargo;
mod freshness;
pub mod harness;
pub mod hunt;
pub mod isolate;
mod monitor;
pub mod recap;
pub mod report;
pub mod sentinel;
mod transcript;

use anyhow::{Context, Result};
use harness::{Harness, Outcome, Run};
pub use minitorch_process::Cancelled;
pub use monitor::Monitor;

use crate::course::hunt::is_regression_test;
use crate::course::{Chapter, Course, Exercise, Kind, Role};
use crate::workspace::Workspace;

/// What a chapter came to.
pub struct Verdict<'a> {
    pub chapter: &'a Chapter,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    /// One for each exercise, then one for the tests of no exercise. None if it did not compile.
    pub parts: Vec<Part<'a>>,
}

/// The tests of one exercise, or those that take the chapter's exercises together.
pub struct Part<'a> {
    chapter: &'a Chapter,
    pub exercise: Option<&'a Exercise>,
    /// Whether the exercise is still as it was handed out.
    pub untouched: bool,
    tests: usize,
    runs: Vec<Run>,
    /// Why the regression test of a bug hunt does not count, though it passes.
    objection: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Passed,
    /// None of its tests can run on this machine.
    Skipped,
    Failed,
    NoTests,
    /// An earlier failure kept it from being run.
    NotRun,
}

/// Builds `chapter` and runs its tests.
pub fn judge<'a>(
    workspace: Workspace<'a>,
    chapter: &'a Chapter,
    monitor: &Monitor,
) -> Result<Verdict<'a>> {
    judge_some(workspace, chapter, None, monitor)
}

/// Like [`judge`], with the tests of the `only` exercise if one is given.
pub fn judge_some<'a>(
    workspace: Workspace<'a>,
    chapter: &'a Chapter,
    only: Option<&'a Exercise>,
    monitor: &Monitor,
) -> Result<Verdict<'a>> {
    let exercises = match only {
        Some(exercise) => vec![exercise],
        None => workspace.exercises(chapter)?,
    };
    // A broken marker is better named now than after a long build.
    exercises
        .iter()
        .try_for_each(|exercise| workspace.code(exercise).map(drop))?;
    let build = cargo::build(workspace.root, &[chapter], chapter.python, monitor)?;
    let (errors, warnings) = (build.errors, build.warnings);
    let mut verdict = Verdict {
        chapter,
        errors,
        warnings,
        parts: Vec::new(),
    };
    if !verdict.errors.is_empty() {
        return Ok(verdict);
    }
    let target = chapter.test_target();
    let binary = build
        .tests
        .get(&target)
        .with_context(|| format!("cargo did not build {target}"))?;
    let harness = Harness::new(binary, workspace.root, monitor)?;
    let tests = in_source_order(harness.list()?, workspace.course, chapter);

    let mut together: Vec<&str> = tests.iter().map(String::as_str).collect();
    let groups: Vec<Vec<&str>> = (exercises.iter())
        .map(|exercise| {
            together
                .extract_if(.., |test| exercise.owns_test(test))
                .collect()
        })
        .collect();
    for ((exercise, tests), runs) in exercises
        .into_iter()
        .zip(&groups)
        .zip(harness.run(&groups)?)
    {
        let untouched = workspace.is_untouched(exercise)?;
        let objection = match exercise.kind {
            Kind::Hunt => hunt::objection(workspace, chapter, exercise, &runs, monitor)?,
            _ => None,
        };
        verdict.parts.push(Part {
            chapter,
            exercise: Some(exercise),
            untouched,
            tests: tests.len(),
            runs,
            objection,
        });
    }
    // What is left of other exercises' tests is beyond the learner's depth.
    together.retain(|test| !chapter.exercises.iter().any(|it| it.owns_test(test)));
    // In a class these earn nothing, and may need exercises that are not assigned.
    let is_whole = workspace.course.class.is_none() && !chapter.is_for_hunting();
    if only.is_none() && !together.is_empty() && is_whole {
        let tests = together.len();
        let runs = if verdict.passed() {
            harness.run(&[together])?.remove(0)
        } else {
            Vec::new()
        };
        verdict.parts.push(Part {
            chapter,
            exercise: None,
            untouched: false,
            tests,
            runs,
            objection: None,
        });
    }
    Ok(verdict)
}

/// The harness lists tests by name, but their author wrote the simplest first.
pub fn in_source_order(mut tests: Vec<String>, course: &Course, chapter: &Chapter) -> Vec<String> {
    let prefix = format!("exercises/tests/{}", chapter.test_target());
    let files: Vec<_> = course
        .sources
        .texts()
        .filter(|(path, _)| path.starts_with(&prefix))
        .collect();
    tests.sort_by_cached_key(|test| {
        let module = test.split("::").next().unwrap_or_default();
        let function = format!("fn {}(", test.rsplit("::").next().unwrap_or_default());
        let position = files.iter().find_map(|(path, text)| {
            let own_file = path.ends_with(&format!("/{}.rs", module.trim_start_matches("r#")));
            let start = if own_file {
                0
            } else {
                text.find(&format!("mod {module} {{"))?
            };
            text[start..].find(&function)
        });
        // A hunt begins with the learner's own test.
        (!is_regression_test(test), position.unwrap_or(usize::MAX))
    });
    tests
}

impl<'a> Verdict<'a> {
    pub fn passed(&self) -> bool {
        self.errors.is_empty() && self.obstacle().is_none()
    }

    /// The first part that keeps the chapter from passing.
    pub fn obstacle(&self) -> Option<&Part<'a>> {
        let first = self
            .parts
            .iter()
            .find(|part| !part.is_optional() && !part.is_done())?;
        // If it was not run, an optional exercise hung before it.
        let hung = |part: &&Part| {
            part.runs
                .iter()
                .any(|it| matches!(it.outcome, Outcome::Hung(_)))
        };
        self.parts
            .iter()
            .find(hung)
            .filter(|_| first.mark() == Mark::NotRun)
            .or(Some(first))
    }

    /// The part that the learner is working on: the obstacle, or an optional one that they began.
    pub fn focus(&self) -> Option<&Part<'a>> {
        self.obstacle().or_else(|| {
            self.parts
                .iter()
                .find(|part| !part.is_done() && !part.untouched)
        })
    }

    /// Each skipped test, with its reason.
    pub fn skipped(&self) -> impl Iterator<Item = (&str, &str)> {
        self.runs().filter_map(|run| match &run.outcome {
            Outcome::Skipped(reason) => Some((run.test.as_str(), reason.as_str())),
            _ => None,
        })
    }

    /// The CUDA backend that the tests said they ran on.
    pub fn backend(&self) -> Option<&str> {
        self.runs()
            .find_map(|run| run.transcript.backend.as_deref())
    }

    fn runs(&self) -> impl Iterator<Item = &Run> {
        self.parts.iter().flat_map(|part| &part.runs)
    }
}

impl<'a> Part<'a> {
    /// The exercise to work on next: the stub that this part reached, if that is the learner's.
    pub fn to_edit(&self, course: &'a Course) -> Option<&'a Exercise> {
        let stub = self
            .unsolved()
            .and_then(|id| course.exercise(id))
            .map(|(_, it)| it);
        stub.filter(|it| it.role != Role::Withheld && !self.comes_before(it, course))
            .or(self.exercise)
    }

    /// Whether `other` is solved after this part, whose tests then have no need of it.
    fn comes_before(&self, other: &Exercise, course: &Course) -> bool {
        let last = self.exercise.or(self.chapter.exercises.last());
        let ids = course.exercises().map(|(_, exercise)| &exercise.id);
        let mut from_here = ids.skip_while(|id| last.is_some_and(|last| last.id != **id));
        from_here.next();
        from_here.any(|id| *id == other.id)
    }

    /// Whether another answer may be at fault. It is not if the tests only met a stub that they need.
    pub fn may_have_a_culprit(&self, course: &Course) -> bool {
        let stub = self.unsolved().and_then(|id| course.exercise(id));
        stub.is_none_or(|(_, exercise)| self.comes_before(exercise, course))
    }

    /// Whether the tests use no other answer: those of the course's first exercise, and those of a
    /// test that the learner writes in the first chapter, which is given the code that it checks.
    pub fn stands_alone(&self, course: &Course) -> bool {
        let (Some(exercise), Some((chapter, first))) = (self.exercise, course.exercises().next())
        else {
            return false;
        };
        let is_own_test = exercise.file.ends_with("/my_test.rs");
        exercise.id == first.id || is_own_test && self.chapter.number == chapter.number
    }

    pub fn name(&self) -> &str {
        self.exercise.map_or("together", |exercise| &exercise.id)
    }

    pub fn mark(&self) -> Mark {
        if self.tests == 0 {
            Mark::NoTests
        } else if self.failure().is_some() || self.objection.is_some() {
            Mark::Failed
        } else if self.runs.len() < self.tests {
            Mark::NotRun
        } else if self.runs.iter().any(|run| run.outcome == Outcome::Passed) {
            Mark::Passed
        } else {
            Mark::Skipped
        }
    }

    pub fn is_done(&self) -> bool {
        matches!(self.mark(), Mark::Passed | Mark::Skipped)
    }

    pub fn is_optional(&self) -> bool {
        self.exercise
            .is_some_and(|exercise| exercise.optional && exercise.role != Role::Given)
    }

    /// The unsolved exercise that made this part fail, which may be its own.
    pub fn unsolved(&self) -> Option<&str> {
        self.failure()?.transcript.unsolved.as_deref()
    }

    fn failure(&self) -> Option<&Run> {
        self.runs.iter().find(|run| run.failed())
    }
}
