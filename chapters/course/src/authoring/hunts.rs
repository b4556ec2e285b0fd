//! Proving the bug hunts sound. Each bug is in the library's own code, so each needs its own build.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::findings::Findings;
use super::{lint, scratch};
use crate::course::hunt::{Hunt, is_regression_test};
use crate::course::{Chapter, Course, Tree, essence};
use crate::verdict::harness::{Harness, Outcome, Run};
use crate::verdict::{cargo, hunt, report};

/// What can be found wrong with `hunts` by reading them.
pub fn lint(course: &Course, hunts: &[&Hunt]) -> Vec<String> {
    let problem = |hunt: &&Hunt| {
        let error = read(course, hunt).err()?;
        Some(format!("the hunt {}: {error:#}", hunt.name))
    };
    hunts.iter().filter_map(problem).collect()
}

fn read(course: &Course, hunt: &Hunt) -> Result<()> {
    let edition = course.with_hunts(&[hunt])?;
    for ((_, exercise), (_, planted)) in course
        .exercises()
        .filter_map(|it| Some((it, edition.exercise(&it.1.id)?)))
    {
        ensure!(
            essence(&exercise.solution) == essence(&planted.solution),
            "its bug is inside {}, where a student's own answer would replace it",
            exercise.id
        );
    }
    hunt.bug.revert(&mut edition.sources.clone())?;
    ensure!(!hunt.poor_fixes.is_empty(), "it needs a [[poor_fix]]");
    for poor_fix in &hunt.poor_fixes {
        poor_fix.patch.apply(&mut edition.sources.clone())?;
    }
    let faults = lint::exercise_of_a_hunt(&edition, &hunt.id())?;
    ensure!(faults.is_empty(), "{}", faults.join("; "));

    let (_, exercise) = edition.exercise(&hunt.id()).context("it has no exercise")?;
    let told = [
        edition.sources.text(&exercise.file)?,
        &exercise.hints.concat(),
    ]
    .concat();
    let file = hunt.bug.file.rsplit('/').next().unwrap_or_default();
    ensure!(!told.contains(file), "its report or a hint names {file}");
    Ok(())
}

/// Tries each of `hunts` in a workspace in `root`, with the bugs of all the others in it.
pub fn prove(
    course: &Course,
    hunts: &[&Hunt],
    quick: bool,
    root: &Path,
    findings: &Findings,
) -> Result<()> {
    let edition = course.with_hunts(hunts)?;
    let Some((last, _)) = edition.set_hunts().last() else {
        return Ok(());
    };
    let mut with_bugs = hunt::library(&edition, last)?;
    scratch::lay_out(&mut with_bugs, root)?;
    let bench = Bench { root, findings };

    // A bug that a chapter's own test finds would need no hunting.
    let unlocked = &edition.chapters[..=edition.before(last).len()];
    let is_judged = |chapter: &&Chapter| !quick || chapter.is_for_hunting();
    let judged: Vec<_> = unlocked.iter().filter(is_judged).collect();
    let when = "with the hunts' bugs in the library";
    let is_ordinary = |test: &str| !test.starts_with("hunt_");
    for run in bench.run(&with_bugs, &judged, is_ordinary, when)? {
        bench.expect_pass(&run, when);
    }

    for &hunt in hunts {
        let (chapter, exercise) = edition.exercise(&hunt.id()).context("it is set")?;
        let run = |tree: &Tree, when: &str| {
            bench.run(tree, &[chapter], |test| exercise.owns_test(test), when)
        };

        let when = &format!("with the bug of {}", hunt.name);
        let runs = run(&with_bugs, when)?;
        bench.expect(&runs, Regression::Fails, when);

        let when = &format!("with only the bug of {} fixed", hunt.name);
        let mut fixed = with_bugs.clone();
        hunt.bug.revert(&mut fixed)?;
        for run in run(&fixed, when)? {
            bench.expect_pass(&run, when);
        }

        for poor_fix in &hunt.poor_fixes {
            let when = &format!("with a fix of {} that {}", hunt.name, poor_fix.mistake);
            let mut tree = with_bugs.clone();
            poor_fix.patch.apply(&mut tree)?;
            bench.expect(&run(&tree, when)?, Regression::Passes, when);
        }
        let tested = format!("Tested the hunt {}", hunt.name);
        findings.monitor.println(tested);
    }
    Ok(())
}

#[derive(PartialEq)]
enum Regression {
    Fails,
    Passes,
}

struct Bench<'a> {
    root: &'a Path,
    findings: &'a Findings<'a>,
}

impl Bench<'_> {
    /// Builds `tree`, and runs the chosen tests of `chapters`. It runs none if the build fails.
    fn run(
        &self,
        tree: &Tree,
        chapters: &[&Chapter],
        is_chosen: impl Fn(&str) -> bool,
        when: &str,
    ) -> Result<Vec<Run>> {
        tree.mirror(self.root)?;
        let monitor = self.findings.monitor;
        let bindings = chapters.iter().any(|chapter| chapter.python);
        let build = cargo::build(self.root, chapters, bindings, monitor)?;
        // A warning would point at the bug.
        for diagnostic in build.errors.iter().take(3).chain(&build.warnings) {
            self.findings.compiler_says(when, diagnostic);
        }
        let mut runs = Vec::new();
        for chapter in chapters.iter().filter(|_| build.errors.is_empty()) {
            let binary = build.tests.get(&chapter.test_target());
            let binary = binary.context("cargo did not build a chapter's tests")?;
            let harness = Harness::new(binary, self.root, monitor)?;
            let tests = harness.list()?;
            let chosen = tests.iter().filter(|test| is_chosen(test));
            let alone: Vec<_> = chosen.map(|test| vec![test.as_str()]).collect();
            runs.extend(harness.run(&alone)?.into_iter().flatten());
        }
        Ok(runs)
    }

    fn expect_pass(&self, run: &Run, when: &str) {
        if run.failed() {
            let message = report::describe(run, "it");
            let message = console::strip_ansi_codes(&message);
            let problem = format!("{} fails:\n{message}", run.test);
            self.findings.problem(when, &problem);
        }
    }

    /// Some of the bug is there, so a test of behaviour must fail.
    fn expect(&self, runs: &[Run], expected: Regression, when: &str) {
        let is_skipped = |run: &Run| matches!(run.outcome, Outcome::Skipped(_));
        if runs.iter().any(is_skipped) {
            return self.findings.note(&format!("skipped: a hunt {when}"));
        }
        let (regression, behaviour): (Vec<_>, Vec<_>) =
            runs.iter().partition(|run| is_regression_test(&run.test));
        if expected == Regression::Passes {
            regression.iter().for_each(|it| self.expect_pass(it, when));
        } else if !regression.iter().any(|run| run.failed()) {
            let problem = format!("`reproduces_the_report` does not fail {when}");
            self.findings.problem("in a hunt", &problem);
        }
        if !behaviour.iter().any(|run| run.failed()) {
            let problem = format!("no test of behaviour fails {when}");
            self.findings.problem("in a hunt", &problem);
        }
    }
}
