//! Running a submission's tests, an exercise at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use minitorch_coursework::course::Exercise;
use minitorch_coursework::verdict::cargo::Build;
use minitorch_coursework::verdict::harness::{Harness, Outcome, Run};
use minitorch_coursework::verdict::sentinel::{self, Sentinel};
use minitorch_coursework::verdict::{Monitor, in_source_order, report};
use serde::{Deserialize, Serialize};

use super::layout::{Layout, PRIVATE};
use super::site::Site;
use crate::build::checked::{Mark, Tested};

/// The tests behind one mark.
#[derive(Clone, Deserialize, Serialize)]
pub struct Group {
    pub id: String,
    target: String,
    /// Those that the reference passes here. A submission has no say in which they are.
    tests: Vec<String>,
    /// Why the others cannot run here.
    reason: String,
}

/// How the reference's tests went on this machine.
#[derive(Default, Deserialize, Serialize)]
pub struct Proof {
    pub groups: Vec<Group>,
    /// The one in the programs of [`Site::controls`].
    pub sentinel: Sentinel,
    pub uses_gpu: bool,
}

#[derive(Default)]
pub struct Results {
    pub tests: Vec<Tested>,
    pub backend: Option<String>,
    /// The unsolved exercises that a test ran into.
    pub stubs_met: BTreeSet<String>,
    /// The reason for each test that was skipped, by its target and its name.
    pub skipped: BTreeMap<(String, String), String>,
    /// The target and the name of the last test that failed, unless a stub explains it.
    pub last_failure: Option<(String, String)>,
}

impl Proof {
    /// A machine can fail a test too, as when its GPU is lost or full. Then the reference fails it.
    pub fn rule_out_machine(
        &self,
        layout: &Layout,
        site: &Site,
        (target, test): &(String, String),
        monitor: &Monitor,
    ) -> Result<()> {
        // The submission could write there.
        site.empty_scratch()?;
        // Python's sources are read as a test runs.
        site.write(&layout.reference)?;
        let (binary, sandbox) = (
            site.controls().join(target),
            site.sandbox_for_tests(&site.controls()),
        );
        let harness = Harness::new(&binary, &site.root, monitor)?.guarded(&sandbox, &self.sentinel);
        for run in harness.run(&[vec![test]])?.iter().flatten() {
            let how = match &run.outcome {
                Outcome::Passed => continue,
                Outcome::Skipped(reason) => reason.clone(),
                _ => describe(run, target),
            };
            bail!("this machine no longer passes the test {test}, even with the reference:\n{how}");
        }
        Ok(())
    }
}

impl Group {
    pub fn is_private(&self) -> bool {
        self.target.starts_with(PRIVATE)
    }

    /// Whether this private test is in a file or a module that is named after `exercise`.
    pub fn is_private_test_of(&self, exercise: &Exercise) -> bool {
        let (file, test) = self
            .id
            .trim_start_matches("private/")
            .split_once("::")
            .unwrap_or_default();
        file.replace('-', "_") == exercise.test_module() || exercise.owns_test(test)
    }

    /// The same mark, from only some of its tests.
    pub fn only(&self, is_kept: fn(&str) -> bool) -> Self {
        let mut part = self.clone();
        part.tests.retain(|test| is_kept(test));
        part
    }

    /// Drops the tests that the reference skipped. After this, skipping one is failing it.
    pub fn leave_out(&mut self, skipped: &BTreeMap<(String, String), String>) {
        self.reason = "it has no tests".to_owned();
        for ((_, test), reason) in skipped
            .iter()
            .filter(|((target, _), _)| *target == self.target)
        {
            if self.tests.extract_if(.., |it| it == test).count() > 0 {
                self.reason.clone_from(reason);
            }
        }
    }

    fn judge(&self, runs: &[Run]) -> Tested {
        // Only the reference is run before `leave_out` has given a reason.
        let is_reference = self.reason.is_empty();
        let first_fault =
            runs.iter()
                .find_map(|run| match (&run.outcome, &run.transcript.unsolved) {
                    (Outcome::Passed, _) => None,
                    (Outcome::Skipped(_), _) if is_reference => None,
                    (Outcome::Skipped(reason), _) => Some(format!(
                        "Test {} gave up, though the reference passes it: {reason}",
                        run.test
                    )),
                    (_, Some(exercise)) if *exercise == self.id => {
                        Some("It is not solved.".to_owned())
                    }
                    (_, Some(exercise)) => {
                        Some(format!("It needs {exercise}, which is not solved."))
                    }
                    _ => Some(describe(run, &self.id)),
                });
        let (mark, message) = match first_fault {
            Some(message) => (Mark::Failed, message),
            None if self.tests.is_empty() => (Mark::Skipped, self.reason.clone()),
            None => (Mark::Passed, String::new()),
        };
        Tested {
            id: self.id.clone(),
            mark,
            message,
        }
    }
}

/// The limit on time is not the student's to change.
fn describe(run: &Run, name: &str) -> String {
    let text = console::strip_ansi_codes(&report::describe(run, name)).into_owned();
    text.lines()
        .filter(|line| !line.contains("MINITORCH_TIMEOUT"))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Sorts the tests of the reference's build into groups.
pub fn list(
    layout: &Layout,
    site: &Site,
    build: &Build,
    sentinel: &Sentinel,
    monitor: &Monitor,
) -> Result<Vec<Group>> {
    let sandbox = site.sandbox_for_tests(&site.products());
    let tests_of = |target: &str| {
        let binary = build
            .tests
            .get(target)
            .with_context(|| format!("cargo did not build {target}"))?;
        Harness::new(binary, &site.root, monitor)?
            .guarded(&sandbox, sentinel)
            .list()
    };
    let group = |id, target: &str, tests| Group {
        id,
        target: target.into(),
        tests,
        reason: String::new(),
    };
    let mut groups = Vec::new();
    for chapter in layout.tested_chapters() {
        let target = chapter.test_target();
        let tests = in_source_order(tests_of(&target)?, layout.course, chapter);
        for (_, exercise) in layout
            .assigned
            .iter()
            .filter(|(it, _)| it.number == chapter.number)
        {
            let own = tests
                .iter()
                .filter(|test| exercise.owns_test(test))
                .cloned()
                .collect();
            groups.push(group(exercise.id.clone(), &target, own));
        }
    }
    for target in layout.private_targets() {
        for test in tests_of(&target)?
            .into_iter()
            .filter(|test| test != sentinel::TEST)
        {
            let id = format!("private/{}::{test}", &target[PRIVATE.len()..]);
            groups.push(group(id, &target, vec![test]));
        }
    }
    Ok(groups)
}

pub fn run(
    site: &Site,
    groups: &[&Group],
    build: &Build,
    sentinel: &Sentinel,
    monitor: &Monitor,
) -> Result<Results> {
    let (sandbox, mut results) = (site.sandbox_for_tests(&site.products()), Results::default());
    let mut left = groups.len() as u32;
    for groups in groups.chunk_by(|a, b| a.target == b.target) {
        // A third of the time is kept for what follows these tests.
        let share = |end: Instant| {
            end.saturating_duration_since(Instant::now()) * 2 / 3 * groups.len() as u32 / left
        };
        let end = site.end.map(|end| Instant::now() + share(end));
        left -= groups.len() as u32;
        let target = &groups[0].target;
        let Some(binary) = build.tests.get(target) else {
            // The compiler's words would show a private test's source.
            let message = "It does not compile with this code. Was a signature changed?";
            let failed = |it: &&Group| Tested {
                id: it.id.clone(),
                mark: Mark::Failed,
                message: message.into(),
            };
            results.tests.extend(groups.iter().map(failed));
            continue;
        };
        let names: Vec<Vec<_>> = groups
            .iter()
            .map(|group| group.tests.iter().map(String::as_str).collect())
            .collect();
        let harness = Harness::new(binary, &site.root, monitor)?
            .guarded(&sandbox, sentinel)
            .until(end);
        for (group, runs) in groups.iter().zip(harness.run(&names)?) {
            results.tests.push(group.judge(&runs));
            for run in runs {
                if run.outcome != Outcome::Passed && run.transcript.unsolved.is_none() {
                    results.last_failure = Some((target.clone(), run.test.clone()));
                }
                results.stubs_met.extend(run.transcript.unsolved);
                results.backend = results.backend.or(run.transcript.backend);
                if let Outcome::Skipped(reason) = run.outcome {
                    results.skipped.insert((target.clone(), run.test), reason);
                }
            }
        }
    }
    Ok(results)
}
