//! What building a submission and running its tests came to.

use minitorch_grader::problem::Problem;
use minitorch_process::sandbox::Protection;
use serde::{Deserialize, Serialize};

/// The result of building one submission and running its tests.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Checked {
    /// Why none of it could be built, as plain text. If there is any, `tests` is empty.
    pub errors: Vec<String>,
    /// The assigned exercises, in the course's order, then the private tests.
    pub tests: Vec<Tested>,
    /// The exercises and the files that did not compile, and were set aside.
    pub uncompiled: Vec<String>,
    /// The exercises that failed because they had another rung do their work.
    pub barred: Vec<String>,
    /// The exercises that hold the reference in the program that is timed.
    pub lent: Vec<String>,
    /// Why the instructor must look before there is a score.
    pub holds: Vec<String>,
    /// What the student should know: edits that were set aside, files that were missing.
    pub notes: Vec<String>,
    /// The CUDA backend that the tests ran on, if any used one.
    pub backend: Option<String>,
    /// What confined the build and the tests.
    pub protection: Protection,
}

/// The tests of one exercise, or one private test.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Tested {
    /// An exercise's id, or `private/FILE::TEST`.
    pub id: String,
    /// How they went.
    pub mark: Mark,
    /// The first failure or the reason for skipping, or a remark on a pass, as plain text.
    pub message: String,
}

/// How a group of tests went.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// All that can run here passed.
    Passed,
    /// One failed, crashed or met a limit.
    Failed,
    /// This machine can run none of them, even with the reference. That is not the student's fault.
    Skipped,
}

impl Checked {
    pub fn mark(&self, id: &str) -> Option<Mark> {
        self.tests
            .iter()
            .find(|test| test.id == id)
            .map(|test| test.mark)
    }

    /// Returns the failed exercise that costs the points of `problem`. That is the exercise of its
    /// name, if it is assigned, and otherwise any of those that it times.
    pub fn forfeit(&self, problem: &Problem) -> Option<&'static str> {
        let has_own = self.mark(problem.id).is_some();
        self.failures_in(problem)
            .find(|&id| id == problem.id || !has_own)
    }

    /// Returns a failed exercise that keeps `problem` from being timed.
    pub fn obstacle(&self, problem: &Problem) -> Option<&'static str> {
        let is_still_there = |id: &&str| !self.lent.iter().any(|lent| lent == id);
        self.forfeit(problem)
            .or(self.failures_in(problem).find(is_still_there))
    }

    fn failures_in(&self, problem: &Problem) -> impl Iterator<Item = &'static str> {
        problem
            .exercises
            .iter()
            .copied()
            .filter(|id| self.mark(id) == Some(Mark::Failed))
    }
}

impl Tested {
    pub fn fail(&mut self, message: String) {
        self.mark = Mark::Failed;
        self.message = message;
    }
}
