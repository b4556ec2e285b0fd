//! From one student's files to their record.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use anyhow::{Context, Result};
use minitorch_coursework::course::Course;
use minitorch_coursework::submission::{Files, Refused, Work};
use minitorch_coursework::verdict::{Cancelled, Monitor};
use minitorch_coursework::workspace::handout;
use sha2::{Digest, Sha256};

use super::scratch::Scratch;
use super::stop_if_interrupted;
use crate::assignment::Assignment;
use crate::build::checked::Checked;
use crate::build::{Builder, Taken};
use crate::class::{Evidence, Examined, Folder, Given, Record};
use crate::handout::Groundwork;
use crate::likeness;

const CRATES: [&str; 3] = ["exercises/", "kernels/", "minitorch/"];

/// Builds and tests submissions for one assignment.
pub struct Examiner<'a> {
    course: &'a Course,
    assignment: &'a Assignment,
    folder: &'a Folder,
    /// The digest of all that decides a verdict, besides the submission.
    pub plan: String,
    /// The codes of the held submissions that the instructor has read and accepted.
    pub accepted: BTreeSet<String>,
    /// Whether to grade again what has not changed.
    pub is_afresh: bool,
    end: Option<Instant>,
    /// Made when first needed, so that a run with nothing to build needs no compiler.
    builder: Option<(Builder<'a>, Scratch)>,
}

impl<'a> Examiner<'a> {
    pub fn new(course: &'a Course, assignment: &'a Assignment, folder: &'a Folder) -> Self {
        let Assignment {
            rubric,
            private_tests,
            ..
        } = assignment;
        let sources = course
            .sources
            .files()
            .filter(|(path, _)| !path.starts_with("book/"));
        let exercises = rubric.exercises().map(|id| ("exercise", id.as_bytes()));
        let problems = rubric
            .problems()
            .into_iter()
            .map(|it| ("problem", it.id.as_bytes()));
        Self {
            course,
            assignment,
            folder,
            plan: digest(
                sources
                    .chain(exercises)
                    .chain(problems)
                    .chain(borrowed(private_tests)),
            ),
            accepted: BTreeSet::new(),
            is_afresh: false,
            end: None,
            builder: None,
        }
    }

    /// Shares the time until `end` among the builds and the tests that are still to run.
    pub fn finish_by(&mut self, end: Instant) {
        self.end = Some(end);
    }

    /// Returns the assigned files as students got them, and as the reference has them.
    pub fn given(&self) -> Result<BTreeMap<String, Given>> {
        let mut starter = handout::starter(self.course)?;
        Groundwork::of(self.course, &self.assignment.rubric).fill(&mut starter)?;
        let mut reference = starter.clone();
        let mut files = Vec::new();
        for (_, exercise) in self.assignment.exercises(self.course) {
            handout::put(&mut reference, exercise, &exercise.solution)?;
            files.push(exercise.file.as_str());
        }
        if self.course.is_for_hunting() {
            // A student's fix may be in any of these.
            let paths = starter.files().map(|(path, _)| path);
            files.extend(paths.filter(|path| Taken::is_library_source(path)));
        }
        let mut given = BTreeMap::new();
        for file in files {
            let starter = starter.text(file)?.to_owned();
            let reference = reference.text(file)?.to_owned();
            given.insert(file.to_owned(), Given { starter, reference });
        }
        Ok(given)
    }

    /// Returns whether the record under `key` is of these very files.
    pub fn has_record_of(&self, key: &str, work: &Work) -> Result<bool> {
        let record = self.folder.record(key, &self.plan)?;
        Ok(record.is_some_and(|it| {
            work.files()
                .is_ok_and(|files| source_of(&files) == it.source)
        }))
    }

    /// Returns the record of `work`, and whether it is new. One that still holds is not made again.
    pub fn examine(&mut self, key: &str, work: &Work, monitor: &Monitor) -> Result<(Record, bool)> {
        let (source, evidence) = match work.files() {
            Err(error) if error.is::<Refused>() => {
                (String::new(), Evidence::Refused(format!("{error:#}")))
            }
            Err(error) => (String::new(), Evidence::Fault(format!("{error:#}"))),
            Ok(files) => {
                let source = source_of(&files);
                let earlier = self
                    .folder
                    .record(key, &self.plan)?
                    .filter(|it| it.source == source);
                if let Some(record) = earlier.as_ref().filter(|it| self.holds(key, it)) {
                    return Ok((record.clone(), false));
                }
                let mut evidence = self.build(key, &files, &source, monitor)?;
                if let Some(Evidence::Examined(earlier)) = earlier.map(|it| it.evidence)
                    && let Evidence::Examined(examined) = &mut evidence
                {
                    examined.earlier_trials = earlier.earlier_trials;
                    examined.earlier_trials.extend(earlier.trials);
                }
                (source, evidence)
            }
        };
        // A child that the same Ctrl-C killed would look like the student's failure.
        stop_if_interrupted()?;
        let record = Record {
            plan: self.plan.clone(),
            source,
            evidence,
        };
        self.folder.set_record(key, &record)?;
        Ok((record, true))
    }

    /// Whether a record of the same files needs nothing more than timing.
    fn holds(&self, key: &str, record: &Record) -> bool {
        let Evidence::Examined(examined) = &record.evidence else {
            return false;
        };
        let rubric = &self.assignment.rubric;
        !self.is_afresh
            && (examined.was_built() || !self.accepted.contains(&Record::code_of(&record.source)))
            && !examined.is_short_of_tests(rubric)
            && (examined.untimed(rubric).is_empty() || self.folder.can_time(key))
    }

    fn build(
        &mut self,
        key: &str,
        files: &Files,
        source: &str,
        monitor: &Monitor,
    ) -> Result<Evidence> {
        self.folder.remove_build(key)?;
        let assigned = self.assignment.exercises(self.course);
        let assigned: Vec<_> = assigned.into_iter().map(|(_, exercise)| exercise).collect();
        let taken = Taken::from(self.course, &assigned, files);
        if taken.code.is_empty() {
            let reason = format!(
                "it has none of the assigned files, such as {}.",
                assigned[0].file
            );
            return Ok(Evidence::Refused(reason));
        }
        let mut checked = Checked {
            notes: taken.notes.clone(),
            ..Checked::default()
        };
        if taken.objections.is_empty() || self.accepted.contains(&Record::code_of(source)) {
            let built = self.folder.build(key);
            checked = match self.builder(monitor)?.examine(&taken, &built, monitor) {
                Ok(checked) => checked,
                Err(error) => {
                    self.folder.remove_build(key)?;
                    let fault = Evidence::Fault(format!("{error:#}"));
                    return if error.is::<Cancelled>() {
                        Err(error)
                    } else {
                        Ok(fault)
                    };
                }
            };
        }
        checked.holds.extend(taken.objections);
        let like_reference = likeness::like_reference(&taken.code, &assigned);
        let examined = Examined {
            checked,
            like_reference,
            code: taken.code,
            ..Examined::default()
        };
        Ok(Evidence::Examined(examined))
    }

    fn builder(&mut self, monitor: &Monitor) -> Result<&Builder<'a>> {
        let (builder, _) = match &mut self.builder {
            Some(ready) => ready,
            none => {
                monitor.println(
                    "Building and testing the reference. The first time takes a few minutes.",
                );
                let (scratch, reference) = (Scratch::take()?, self.folder.reference_build());
                let builder = Builder::for_class(
                    self.course,
                    self.assignment,
                    &scratch.path,
                    &reference,
                    monitor,
                );
                none.insert((builder.context("cannot grade on this machine")?, scratch))
            }
        };
        builder.finish_by(self.end);
        Ok(builder)
    }
}

/// A digest of a submission's code. Its progress, notes and data decide nothing.
pub(super) fn source_of(files: &Files) -> String {
    digest(borrowed(files).filter(|(path, _)| CRATES.iter().any(|it| path.starts_with(it))))
}

fn borrowed(files: &Files) -> impl Iterator<Item = (&str, &[u8])> {
    files
        .iter()
        .map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
}

fn digest<'a>(files: impl Iterator<Item = (&'a str, &'a [u8])>) -> String {
    let mut hasher = Sha256::new();
    for field in files.flat_map(|(path, bytes)| [path.as_bytes(), bytes]) {
        hasher.update((field.len() as u64).to_le_bytes());
        hasher.update(field);
    }
    hasher
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
