//! Giving each exercise of a submission the mark that its own code earns.
//!
//! Only the first build's messages reach the student, since only it is sure to hold no solution
//! that their starter lacks. Later builds can turn a failure into a pass, and say nothing else.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use minitorch_coursework::course::hunt::is_regression_test;
use minitorch_coursework::course::{Exercise, Kind, Tree};
use minitorch_coursework::verdict::cargo::Build;
use minitorch_coursework::verdict::sentinel::Sentinel;
use minitorch_coursework::verdict::{Monitor, hunt};
use minitorch_grader::timer::{Lock, WORKER};

use super::checked::{Checked, Mark};
use super::mend::{Mended, mend};
use super::mix::{Mix, StandIn, Surround};
use super::taken::Taken;
use super::testing::{self, Group, Results};
use super::{Builder, screen, site};

struct Exam<'a> {
    builder: &'a Builder<'a>,
    monitor: &'a Monitor,
    sentinel: Sentinel,
    /// The student's work, less what does not compile.
    own: Mix<'a>,
    checked: Checked,
    /// The unsolved exercises that its tests ran into.
    stubs_met: BTreeSet<String>,
}

impl Builder<'_> {
    /// Builds and tests what was taken, and leaves in the folder `built` what a timer needs. An
    /// error is the machine's fault, never the submission's.
    pub fn examine(&self, taken: &Taken, built: &Path, monitor: &Monitor) -> Result<Checked> {
        fs::create_dir_all(built)?;
        site::remove(&built.join(WORKER))?;
        let checked = Checked {
            notes: taken.notes.clone(),
            protection: self.site.protection,
            ..Checked::default()
        };
        let own = Mix::new(&self.layout, taken);
        let mut exam = Exam {
            builder: self,
            monitor,
            sentinel: Sentinel::new(),
            own,
            checked,
            stubs_met: BTreeSet::new(),
        };
        let last_failure = exam.test_own_work(built)?;
        if self.layout.course.is_for_hunting() {
            exam.try_regression_tests_on_the_bugs()?;
        } else {
            exam.retry_failures()?;
        }
        exam.finish_with_stand_ins(built)?;
        exam.try_edits_elsewhere()?;
        if let Some(failure) = last_failure {
            let _turn = self.proof.uses_gpu.then(Lock::gpu).transpose()?;
            self.proof
                .rule_out_machine(&self.layout, &self.site, &failure, monitor)?;
        }
        Ok(exam.checked)
    }
}

impl<'a> Exam<'a> {
    /// Returns the target and the name of the last test that failed.
    fn test_own_work(&mut self, built: &Path) -> Result<Option<(String, String)>> {
        let mut own = self.own.clone();
        let Mended {
            build,
            exercises,
            files,
        } = mend(&mut own, |tree| self.compile(tree))?;
        self.own = own;
        keep_worker(&build, built)?;
        let public = self.run(&build, |group| !group.is_private())?;
        let private = self.run_private(|_| true)?;

        self.stubs_met = public.stubs_met;
        let checked = &mut self.checked;
        checked.tests = [public.tests, private.tests].concat();
        checked.backend = public.backend.or(private.backend);
        for test in &mut checked.tests {
            if let Some(errors) = exercises.get(&test.id) {
                test.fail(format!(
                    "It does not compile, so it got its starter back.\n\n{errors}"
                ));
                checked.uncompiled.push(test.id.clone());
            } else if let Some(sentence) = self.own.taken.borrowings.get(&test.id) {
                test.fail(format!("{sentence}."));
                checked.barred.push(test.id.clone());
            }
        }
        for (path, errors) in files {
            checked.uncompiled.push(path.clone());
            checked.notes.push(format!(
                "Something in {path}, outside any exercise, does not compile and was left out.\n{errors}"
            ));
        }
        Ok(public.last_failure.or(private.last_failure))
    }

    /// Tries each exercise that failed again, with the reference in all that come before it. The
    /// course proves that a right answer then passes.
    fn retry_failures(&mut self) -> Result<()> {
        let layout = &self.builder.layout;
        let all: Vec<_> = layout
            .course
            .exercises()
            .map(|(_, exercise)| exercise)
            .collect();
        let own_tree = self.own.tree();
        for (index, &exercise) in all.iter().enumerate() {
            if !self.may_be_right(exercise) {
                continue;
            }
            let mut mix = self.own.clone();
            for &earlier in all[..index]
                .iter()
                .filter(|it| layout.is_unsolved_in_starter(it))
            {
                mix.replace(earlier, StandIn::Reference);
            }
            // Earlier tests never reach a later Rust function, but they do run a flaw that was to be
            // fixed, and they compile whole CUDA and Python files.
            for &later in all[index + 1..]
                .iter()
                .filter(|it| self.has(it, Mark::Failed))
            {
                if later.kind == Kind::Fix || !later.file.ends_with(".rs") {
                    mix.replace(later, StandIn::Starter);
                }
            }
            if mix.tree() == own_tree {
                continue;
            }
            if !self.builder.has_time() {
                let note = "Time ran out before each failing exercise could be tried alone.";
                self.checked.notes.push(note.to_owned());
                return Ok(());
            }
            let build = mend(&mut mix, |tree| self.compile_tests(tree))?.build;
            let open: Vec<_> = mix.own().filter(|it| self.may_be_right(it)).collect();
            let results = self.run(&build, |group| open.iter().any(|it| it.id == group.id))?;
            self.take_passes(
                &results,
                "It fails in your build because of another exercise, and passes with the \
                 course's code in that one's place.",
            );
        }
        Ok(())
    }

    /// Fails each hunt whose regression test would not notice its bug. The library has only that
    /// bug then, so that one test cannot serve for several hunts.
    fn try_regression_tests_on_the_bugs(&mut self) -> Result<()> {
        let Builder {
            layout,
            site,
            proof,
        } = self.builder;
        let own_tree = self.own.tree();
        for (_, exercise) in &layout.assigned {
            let Some(group) = proof.groups.iter().find(|it| it.id == exercise.id) else {
                continue;
            };
            if !self.has(exercise, Mark::Passed) {
                continue;
            }
            let mut tree = layout.reference.clone();
            layout.course.hunt(&exercise.id)?.bug.apply(&mut tree)?;
            tree.insert(&exercise.file, own_tree.text(&exercise.file)?);
            let build = self.compile_tests(&tree)?;
            let _turn = proof.uses_gpu.then(Lock::gpu).transpose()?;
            let regression = group.only(is_regression_test);
            let results = testing::run(site, &[&regression], &build, &self.sentinel, self.monitor)?;
            let objection = if !build.errors.is_empty() {
                hunt::NEEDS_THE_FIX
            } else if results.tests.iter().any(|it| it.mark == Mark::Passed) {
                hunt::PASSES_WITH_THE_BUG
            } else {
                continue;
            };
            let tests = self.checked.tests.iter_mut();
            for test in tests.filter(|test| test.id == exercise.id) {
                test.fail(objection.to_owned());
            }
        }
        Ok(())
    }

    /// Builds the exercises that passed on the reference for the others, for the timer and for the
    /// private tests of those exercises.
    fn finish_with_stand_ins(&mut self, built: &Path) -> Result<()> {
        let layout = &self.builder.layout;
        let all: Vec<_> = layout
            .course
            .exercises()
            .map(|(_, exercise)| exercise)
            .collect();
        let passed: Vec<_> = all.iter().filter(|it| self.has(it, Mark::Passed)).collect();
        let Some(last) = all.iter().rposition(|it| self.has(it, Mark::Passed)) else {
            return Ok(());
        };
        let timed: Vec<_> = layout
            .problems
            .iter()
            .filter(|it| self.checked.forfeit(it).is_none())
            .collect();

        let mut mix = self.own.clone();
        let mut lent = Vec::new();
        for (index, &exercise) in all.iter().enumerate() {
            let is_lacking = self.has(exercise, Mark::Failed) || layout.is_withheld(exercise);
            let is_timed = timed
                .iter()
                .any(|it| it.exercises.contains(&exercise.id.as_str()));
            if is_lacking && (index < last || is_timed) {
                mix.replace(exercise, StandIn::Reference);
                lent.push(exercise);
            }
        }
        let all_passed = passed.len() == layout.assigned.len();
        let retried: Vec<_> = (self.builder.proof.groups.iter())
            .filter(|group| {
                group.is_private() && self.checked.mark(&group.id) == Some(Mark::Failed)
            })
            .filter(|group| all_passed || passed.iter().any(|it| group.is_private_test_of(it)))
            .map(|group| &group.id)
            .collect();
        let needs_worker =
            !timed.is_empty() && lent.iter().any(|it| it.file.starts_with("kernels/"));
        if lent.is_empty() || !(needs_worker || !retried.is_empty() && self.builder.has_time()) {
            return Ok(());
        }

        let build = mend(&mut mix, |tree| self.compile(tree))?.build;
        if needs_worker {
            keep_worker(&build, built)?;
            self.checked.lent = lent.iter().map(|it| it.id.clone()).collect();
        }
        let results = self.run_private(|group| retried.contains(&&group.id))?;
        self.take_passes(&results, "");
        Ok(())
    }

    /// Code outside what is assigned breaks a rule, but the work may be right. That is for
    /// the instructor to weigh.
    fn try_edits_elsewhere(&mut self) -> Result<()> {
        let (layout, taken) = (&self.builder.layout, self.own.taken);
        let mut mix = Mix::new(layout, taken);
        let failed = mix
            .own()
            .filter(|it| self.has(it, Mark::Failed) && mix.is_attempted(it));
        let failed: Vec<_> = failed.map(|it| &it.id).collect();
        mix.edits = taken.edited.clone();
        // They may have solved an exercise that was not assigned, and built on it.
        for (_, exercise) in self
            .stubs_met
            .iter()
            .filter_map(|id| layout.course.exercise(id))
        {
            let kinds = [&taken.code, &taken.edited, &taken.others];
            if let Some(text) = kinds.iter().find_map(|files| files.get(&exercise.file))
                && !layout.is_unsolved_in_starter(exercise)
            {
                mix.edits.insert(exercise.file.clone(), text.clone());
                mix.surrounds.insert(&exercise.file, Surround::AllTheirs);
            }
        }
        let files = taken
            .code
            .iter()
            .chain(&mix.edits)
            .map(|(a, b)| (a.as_str(), b.as_str()));
        if failed.is_empty()
            || mix.edits.is_empty()
            || !self.builder.has_time()
            || !screen::objections(layout.course, files).is_empty()
        {
            return Ok(());
        }
        let build = self.compile_tests(&mix.tree())?;
        if !build.errors.is_empty() {
            return Ok(());
        }
        let results = self.run(&build, |group| failed.contains(&&group.id))?;
        let edited = mix.edits.keys().cloned().collect::<Vec<_>>().join(", ");
        for test in results
            .tests
            .iter()
            .filter(|test| test.mark == Mark::Passed)
        {
            let id = &test.id;
            let reason = format!("{id} passes only with code in {edited} that is not assigned");
            self.checked.holds.push(reason);
        }
        Ok(())
    }

    fn has(&self, exercise: &Exercise, mark: Mark) -> bool {
        self.checked.mark(&exercise.id) == Some(mark)
    }

    /// Whether `exercise` failed with code of the student's in it.
    fn may_be_right(&self, exercise: &Exercise) -> bool {
        self.has(exercise, Mark::Failed)
            && self.own.own().any(|it| it.id == exercise.id)
            && self.own.is_attempted(exercise)
    }

    fn take_passes(&mut self, results: &Results, message: &str) {
        for passed in results
            .tests
            .iter()
            .filter(|test| test.mark == Mark::Passed)
        {
            for test in self
                .checked
                .tests
                .iter_mut()
                .filter(|test| test.id == passed.id)
            {
                test.mark = Mark::Passed;
                test.message = message.to_owned();
            }
        }
    }

    fn compile(&self, tree: &Tree) -> Result<Build> {
        self.builder.compile(
            tree,
            &self.builder.layout.targets(),
            &self.sentinel,
            self.monitor,
        )
    }

    fn compile_tests(&self, tree: &Tree) -> Result<Build> {
        let mut targets = self.builder.layout.targets();
        targets.retain(|target| !target.starts_with("--bin"));
        self.builder
            .compile(tree, &targets, &self.sentinel, self.monitor)
    }

    fn run(&self, build: &Build, is_wanted: impl Fn(&Group) -> bool) -> Result<Results> {
        let Builder { site, proof, .. } = self.builder;
        let groups: Vec<_> = proof
            .groups
            .iter()
            .filter(|group| is_wanted(group))
            .collect();
        let _turn = proof.uses_gpu.then(Lock::gpu).transpose()?;
        testing::run(site, &groups, build, &self.sentinel, self.monitor)
    }

    /// They come to the disk only now, when the tests whose output a student sees are over.
    fn run_private(&self, is_wanted: impl Fn(&Group) -> bool) -> Result<Results> {
        let is_wanted = |group: &Group| group.is_private() && is_wanted(group);
        if !self.builder.proof.groups.iter().any(is_wanted) {
            return Ok(Results::default());
        }
        self.run(
            &self
                .builder
                .compile_private_tests(&self.sentinel, self.monitor)?,
            is_wanted,
        )
    }
}

pub(super) fn keep_worker(build: &Build, folder: &Path) -> Result<()> {
    if let Some(worker) = build.tests.get(WORKER) {
        fs::copy(worker, folder.join(WORKER))?;
    }
    Ok(())
}
