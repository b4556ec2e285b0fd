//! Putting claims to the test in the switched workspace.
//!
//! A test notes which switches it consults. In another setting that agrees on all of those it would
//! run the very same code, so it is not run again.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use anyhow::{Context, Result};

use super::claims::Claim;
use super::findings::Findings;
use super::switches::{Positions, Setting, Switches};
use crate::course::{Chapter, Course, Exercise};
use crate::verdict::harness::{Harness, MAX_PARALLEL_TESTS, Outcome, Run};
use crate::verdict::{cargo, in_source_order};

struct Test {
    name: String,
    /// Each run so far, with what it consulted.
    runs: Mutex<Vec<(Positions, Arc<Run>)>>,
}

pub struct Trials<'a> {
    course: &'a Course,
    switches: &'a Switches<'a>,
    root: &'a Path,
    findings: &'a Findings<'a>,
    deny_skips: bool,
    /// Each chapter's binary and tests, by its number.
    targets: BTreeMap<u32, (PathBuf, Vec<Test>)>,
}

impl<'a> Trials<'a> {
    pub fn new(
        course: &'a Course,
        switches: &'a Switches<'a>,
        root: &'a Path,
        findings: &'a Findings<'a>,
        deny_skips: bool,
    ) -> Self {
        Self {
            course,
            switches,
            root,
            findings,
            deny_skips,
            targets: BTreeMap::new(),
        }
    }

    /// Reports each of `claims` that is false. Those that need the same files share one build.
    pub fn settle(&mut self, mut claims: Vec<Claim>) -> Result<()> {
        while let Some(first) = claims.first() {
            let on_disk = self.switches.on_disk(&first.setting);
            let batch: Vec<_> = claims
                .extract_if(.., |it| it.setting.has(&on_disk))
                .collect();
            let is_needed = |chapter: &&Chapter| batch.iter().any(|it| it.chapter.id == chapter.id);
            let chapters: Vec<_> = self.course.chapters.iter().filter(is_needed).collect();
            let errors = self.build(&on_disk, &chapters)?;
            for error in errors.iter().take(3) {
                self.findings
                    .compiler_says("with the wrong answers built in", error);
            }
            if errors.is_empty() {
                self.in_parallel(&batch, |claim| &claim.when, |claim| self.try_one(claim))?;
            }
        }
        Ok(())
    }

    /// Builds the tests of `chapters` with the answers that `on_disk` chooses, and returns the errors.
    pub fn build(&mut self, on_disk: &Positions, chapters: &[&Chapter]) -> Result<Vec<String>> {
        self.switches.write(on_disk, self.root)?;
        let build = cargo::build(
            self.root,
            chapters,
            self.switches.has_bindings,
            self.findings.monitor,
        )?;
        for chapter in chapters.iter().filter(|_| build.errors.is_empty()) {
            let target = chapter.test_target();
            let binary = build
                .tests
                .get(&target)
                .context(format!("cargo did not build {target}"))?;
            let (known, tests) = self.targets.entry(chapter.number).or_default();
            known.clone_from(binary);
            if tests.is_empty() {
                let names = Harness::new(binary, self.root, self.findings.monitor)?.list()?;
                let names = in_source_order(names, self.course, chapter).into_iter();
                tests.extend(names.map(|name| Test {
                    name,
                    runs: Mutex::default(),
                }));
            }
        }
        Ok(build.errors)
    }

    /// Calls `attempt` on each of `cases`, as many at once as tests may run.
    pub fn in_parallel<T: Sync>(
        &self,
        cases: &[T],
        caption: fn(&T) -> &str,
        attempt: impl Fn(&T) -> Result<()> + Sync,
    ) -> Result<()> {
        let queue = Mutex::new(cases.iter().enumerate());
        let take = || queue.lock().ok()?.next();
        let work = || {
            while let Some((done, case)) = take() {
                self.findings
                    .monitor
                    .progress("Testing", done, cases.len(), caption(case));
                attempt(case)?;
            }
            Ok(())
        };
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        thread::scope(|scope| {
            let workers = (0..cores.min(MAX_PARALLEL_TESTS)).map(|_| scope.spawn(work));
            let workers: Vec<_> = workers.collect();
            workers
                .into_iter()
                .try_for_each(|it| it.join().expect("a worker does not panic"))
        })
    }

    /// Whether any test of `chapter` fails in `setting`. Those of `suspect` are tried first.
    pub fn any_fails(
        &self,
        chapter: &Chapter,
        suspect: &Exercise,
        setting: &Setting,
    ) -> Result<bool> {
        let (binary, tests) = &self.targets[&chapter.number];
        let mut tests: Vec<_> = tests.iter().collect();
        tests.sort_by_key(|test| !suspect.owns_test(&test.name));
        for test in tests {
            if self.run(setting, chapter, binary, test)?.failed() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Runs the claim's tests in order, as far as the failure that a learner would be shown.
    fn try_one(&self, claim: &Claim) -> Result<()> {
        let Claim {
            setting,
            when,
            chapter,
            exercise,
            ..
        } = claim;
        let ((binary, tests), target) = (&self.targets[&chapter.number], chapter.test_target());
        let tests: Vec<_> = tests
            .iter()
            .filter(|test| claim.covers(&test.name))
            .collect();
        if let (Some(exercise), []) = (exercise, &tests[..]) {
            let id = &exercise.id;
            let problem = format!("{id} has no tests: no module of {target} is named after it");
            self.findings.problem(when, &problem);
            return Ok(());
        }
        let (mut failure, mut skipped) = (None, false);
        for test in tests {
            let run = self.run(setting, chapter, binary, test)?;
            if let Some(backend) = &run.transcript.backend {
                self.findings.note(&format!("backend: {backend}"));
            }
            if let Outcome::Skipped(reason) = &run.outcome {
                let skip = format!("skipped: {target}::{}: {reason}", test.name);
                // No set-up gives a GPU to a machine that has only the simulator.
                let is_excused = run.transcript.backend.is_some() && reason.contains("a GPU");
                match self.deny_skips && !is_excused {
                    true => self.findings.problem(when, &skip),
                    false => self.findings.note(&skip),
                }
                skipped = true;
            } else if run.failed() {
                failure = Some(run);
                break;
            }
        }
        // The skipped test may be the one that would have failed.
        if failure.is_some() || !skipped {
            claim
                .problem(failure.as_deref())
                .inspect(|it| self.findings.problem(when, it));
        }
        Ok(())
    }

    fn run(
        &self,
        setting: &Setting,
        chapter: &Chapter,
        binary: &Path,
        test: &Test,
    ) -> Result<Arc<Run>> {
        // Held throughout, so that another worker waits for this run and does not repeat it.
        let mut runs = test.runs.lock().expect("a worker does not panic");
        if let Some((_, run)) = runs.iter().find(|(consulted, _)| setting.has(consulted)) {
            return Ok(run.clone());
        }
        let log = tempfile::NamedTempFile::new()?;
        let harness = Harness::new(binary, self.root, self.findings.monitor)?;
        let harness = harness.with(setting.environment(log.path()));
        let mut run = harness.run_one(&test.name)?;
        if matches!(run.outcome, Outcome::Hung(_)) {
            // The other workspace's build may have starved it. Kernels compiled so far are cached.
            run = harness.run_one(&test.name)?;
        }
        let run = Arc::new(run);
        runs.push((
            self.switches
                .consulted(setting, chapter, &fs::read(log.path())?),
            run.clone(),
        ));
        Ok(run)
    }
}
