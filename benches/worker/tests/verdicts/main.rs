//! Real workers, honest and not, before the real judge.

#![cfg(unix)]

mod cpu;
mod cuda;
#[path = "../../../../exercises/src/skip.rs"]
mod skip;

use std::path::PathBuf;
use std::{env, fs};

use minitorch_grader::outcome::{Cause, Outcome, Timing};
use minitorch_grader::problem::{self, Problem, Work};
use minitorch_grader::timer::{Timer, WORKER};
use tempfile::TempDir;

/// A problem at a size that a build without optimisation gets through.
fn resized(id: &str, work: Work) -> &'static Problem {
    let mut problem = *problem::select(id).unwrap()[0];
    problem.work = work;
    Box::leak(Box::new(problem))
}

/// Built folders, and a timer for them.
struct Class {
    timer: Timer,
    folder: TempDir,
}

impl Class {
    fn new(problems: &[&'static Problem]) -> Self {
        let folder = tempfile::tempdir_in(programs()).unwrap();
        let reference = link(&folder, "reference", WORKER);
        Self {
            timer: Timer::new(&reference, problems).unwrap(),
            folder,
        }
    }

    /// Returns the folder of the submission that plays `trick`. An unknown one is honest.
    fn built(&self, trick: &str) -> PathBuf {
        link(&self.folder, trick, "tricks")
    }

    fn judge(&mut self, trick: &str, problem: &'static Problem) -> Outcome {
        self.timer
            .time(&self.built(trick), &[problem])
            .unwrap()
            .remove(0)
    }

    #[track_caller]
    fn timed(&mut self, trick: &str, problem: &'static Problem) -> Timing {
        match self.judge(trick, problem) {
            Outcome::Timed(timing) => timing,
            other => panic!("{trick} has no time for {}: {other:?}", problem.id),
        }
    }

    #[track_caller]
    fn expect(&mut self, problem: &'static Problem, verdicts: &[(&str, Cause)]) {
        let judge = |&(trick, cause): &(&str, Cause)| match self.judge(trick, problem) {
            Outcome::Failed(failure) if failure.cause == cause => None,
            other => Some(format!("{trick} should be {cause:?}, but is {other:?}")),
        };
        let wrong: Vec<_> = verdicts.iter().filter_map(judge).collect();
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}

/// Found from this program's own place, so that all three can be carried to a machine with a GPU.
fn programs() -> PathBuf {
    env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .to_owned()
}

fn link(folder: &TempDir, name: &str, program: &str) -> PathBuf {
    let built = folder.path().join(name);
    if fs::create_dir(&built).is_ok() {
        fs::hard_link(programs().join(program), built.join(WORKER)).unwrap();
    }
    built
}
