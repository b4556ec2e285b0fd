//! Building someone's source on the course's own tests and manifests, and testing it.
//!
//! [`Taken`] is the part of a submission that counts, and `screen` reads it before it is compiled.
//! A `mix` lays it on the starter, `mend` sets aside what does not compile, and `examine` tests it.
//!
//! | In the work folder | Holds |
//! |---|---|
//! | `build/` | The one submission that is being built, and cargo's `target/`. |
//! | `snapshot/` | `target/` after a build of the starter. Every submission begins from it. |
//! | `scratch/` | Temporary files and compiled kernels, emptied for each submission. |
//! | `snapshot.json` | Which starter that was. |
//! | `prepared.json`, `worker`, `controls/` | What the reference came to, and for which plan. |

pub mod checked;
mod examine;
mod items;
mod layout;
mod learner;
mod mend;
mod mix;
mod prepare;
mod python;
mod screen;
mod site;
mod snapshot;
mod taken;
mod testing;
mod toolchain;

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use layout::Layout;
use minitorch_coursework::course::{Course, Exercise, Tree};
use minitorch_coursework::submission::Files;
use minitorch_coursework::verdict::Monitor;
use minitorch_coursework::verdict::cargo::{self, Build};
use minitorch_coursework::verdict::sentinel::Sentinel;
use minitorch_grader::problem::Problem;
use site::Site;
pub use taken::Taken;
use testing::Proof;

use crate::assignment::Assignment;

/// Later compile errors often follow from the first few.
const MAX_ERRORS: usize = 5;
const MAX_ERROR_CHARS: usize = 4000;

/// What a build and its tests may take on half of a slow processor.
const LEAST_ROUND: Duration = Duration::from_secs(90);

/// What is built.
#[derive(Clone, Default)]
pub struct Plan {
    /// The ids of the exercises for which the submission's code is used.
    pub exercises: Vec<String>,
    pub problems: Vec<&'static Problem>,
    /// By path within their folder. Each `.rs` file at the top is a test target.
    pub private_tests: Files,
}

/// Returns a sentence for each thing in `files` that grading would hold, refuse or leave out.
pub fn preview(course: &Course, assigned: &[&Exercise], files: &Files) -> Vec<String> {
    let Taken {
        objections,
        borrowings,
        notes,
        ..
    } = Taken::from(course, assigned, files);
    let held = objections
        .iter()
        .map(|it| format!("Your instructor would have to review this: {it}."));
    let refused = borrowings
        .values()
        .map(|it| format!("This would earn no points: {it}."));
    held.chain(refused).chain(notes).collect()
}

/// Returns the workspace that a class's work is built in, whose manifests name every crate it needs.
pub fn sources(course: &Course, assignment: &Assignment) -> Result<Tree> {
    Ok(Layout::for_class(assignment.course(course), assignment)?.starter)
}

/// Builds one submission at a time. No two builders may use one work folder at once.
pub struct Builder<'a> {
    layout: Layout<'a>,
    site: Site,
    proof: Proof,
}

impl<'a> Builder<'a> {
    /// Builds the reference into the folder `reference`, and proves that it passes the tests. That
    /// is done only once for a plan, while `work` is kept.
    pub fn for_class(
        course: &'a Course,
        assignment: &Assignment,
        work: &Path,
        reference: &Path,
        monitor: &Monitor,
    ) -> Result<Self> {
        Self::prepare(
            Layout::for_class(course, assignment)?,
            work,
            reference,
            monitor,
        )
    }

    /// Does the same for one learner's kernels: no test is run, and each build starts from the last.
    pub fn for_learner(
        course: &'a Course,
        plan: &Plan,
        work: &Path,
        reference: &Path,
        monitor: &Monitor,
    ) -> Result<Self> {
        Self::prepare(Layout::for_learner(course, plan)?, work, reference, monitor)
    }

    /// Shares the time until `end` among the builds and the tests that are still to run.
    pub fn finish_by(&mut self, end: Option<Instant>) {
        self.site.end = end;
    }

    /// Whether there is time for one more build and its tests.
    fn has_time(&self) -> bool {
        self.site
            .end
            .is_none_or(|end| Instant::now() + LEAST_ROUND < end)
    }

    fn compile(
        &self,
        tree: &Tree,
        targets: &[String],
        sentinel: &Sentinel,
        monitor: &Monitor,
    ) -> Result<Build> {
        let tree = self.layout.with_sentinel(tree, sentinel)?;
        if self.layout.is_for_class {
            self.site.begin_afresh(&tree, &self.layout.starter)?;
        } else {
            self.site.write(&tree)?;
        }
        let build = self
            .site
            .cargo(targets, self.layout.is_for_class, monitor)?;
        // An error that points at a line may only be quoting it.
        let is_disk = |error: &String| {
            cargo::place(error).is_none()
                && ["No space left on device", "quota exceeded"]
                    .iter()
                    .any(|it| error.contains(it))
        };
        ensure!(
            !build.errors.iter().any(is_disk),
            "the disk is full. Make room for {}.",
            self.site.root.display()
        );
        Ok(build)
    }

    /// Their source is on disk only after the submission's is compiled, and is gone before they run.
    fn compile_private_tests(&self, sentinel: &Sentinel, monitor: &Monitor) -> Result<Build> {
        let mut targets: Vec<_> = self
            .layout
            .private_targets()
            .map(|it| format!("--test={it}"))
            .collect();
        if targets.is_empty() {
            return Ok(Build::default());
        }
        // With other features, the submission would be compiled again.
        targets.extend(self.layout.has_python.then(|| python::FEATURE.to_owned()));
        let private = self.layout.private_files(sentinel)?;
        private.write(&self.site.root)?;
        let build = self.site.cargo(&targets, true, monitor);
        let mut sources = private.files().filter(|(path, _)| path.ends_with(".rs"));
        sources.try_for_each(|(path, _)| site::remove(&self.site.root.join(path)))?;
        build
    }
}

fn plain_errors(errors: &[String]) -> Vec<String> {
    let plain = |error: &String| {
        let error = console::strip_ansi_codes(error);
        error
            .chars()
            .filter(|&it| it == '\n' || !it.is_control())
            .take(MAX_ERROR_CHARS)
            .collect()
    };
    errors.iter().take(MAX_ERRORS).map(plain).collect()
}
