//! What is stored of each submission.

use std::collections::BTreeMap;

use minitorch_grader::outcome::{Flag, Hardware, Outcome};
use minitorch_grader::problem::Problem;
use minitorch_process::sandbox::Protection;
use serde::{Deserialize, Serialize};

use super::Rubric;
use crate::build::checked::{Checked, Mark};

/// What happened to one submission.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Record {
    /// The [`Register::plan`] that it was examined under.
    pub plan: String,
    /// A digest of its files. Empty if they could not be read.
    pub source: String,
    /// What was found.
    pub evidence: Evidence,
}

/// How far a submission got.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(
    clippy::large_enum_variant,
    reason = "nearly every record is the large one"
)]
pub enum Evidence {
    /// It could not be read, for this fault of its own.
    Refused(String),
    /// It could not be examined, for this fault of the machine.
    Fault(String),
    /// Its code was read.
    Examined(Examined),
}

/// The tests and times of a submission.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Examined {
    /// The build and the tests.
    pub checked: Checked,
    /// The exercises whose code is much like the reference.
    pub like_reference: Vec<String>,
    /// The assigned files and the modules that the student added, by path.
    #[serde(default)]
    pub code: BTreeMap<String, String>,
    /// The problems tried so far, by id.
    pub trials: BTreeMap<String, Trial>,
    /// What the same files came to before a regrade.
    #[serde(default)]
    pub earlier_trials: BTreeMap<String, Trial>,
}

/// One problem's outcome, and where it was had.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Trial {
    /// The verdict, and any times.
    pub outcome: Outcome,
    /// The problem's device, if the machine had one.
    pub hardware: Option<Hardware>,
    /// What confined the kernel, if it ran.
    pub protection: Option<Protection>,
}

impl Record {
    /// Returns the short name by which an instructor accepts the files with the digest `source`.
    /// It begins with a letter, so that no spreadsheet takes it for a number.
    pub fn code_of(source: &str) -> String {
        format!("w{}", source.chars().take(10).collect::<String>())
    }
}

impl Trial {
    pub fn is_noisy(&self) -> bool {
        matches!(&self.outcome, Outcome::Timed(timing) if timing.flags.contains(&Flag::Noisy))
    }
}

impl Examined {
    /// Returns `false` for work that was held before it reached the compiler.
    pub fn was_built(&self) -> bool {
        !self.checked.tests.is_empty() || !self.checked.errors.is_empty()
    }

    /// Keeps `trial` for the problem `id`, unless the machine disturbed it and these same files have
    /// had a time that it did not disturb.
    pub fn add_trial(&mut self, id: &str, trial: Trial) {
        let is_disturbed = trial.is_noisy() || matches!(trial.outcome, Outcome::Ungraded { .. });
        let is_clean = |it: &Trial| matches!(it.outcome, Outcome::Timed(_)) && !it.is_noisy();
        let clean = self
            .earlier_trials
            .remove(id)
            .filter(|it| is_disturbed && is_clean(it));
        self.trials.insert(id.to_owned(), clean.unwrap_or(trial));
    }

    /// Returns the problems that are still to be timed.
    pub fn untimed(&self, rubric: &Rubric) -> Vec<&'static Problem> {
        let is_open = |problem: &&Problem| {
            let trial = self.trials.get(problem.id);
            !self.checked.tests.is_empty()
                && self.checked.obstacle(problem).is_none()
                && trial.is_none_or(|trial| matches!(trial.outcome, Outcome::Ungraded { .. }))
        };
        rubric.problems().into_iter().filter(is_open).collect()
    }

    /// Returns whether the machine could not run tests that count.
    pub fn is_short_of_tests(&self, rubric: &Rubric) -> bool {
        let mut skipped = self
            .checked
            .tests
            .iter()
            .filter(|test| test.mark == Mark::Skipped);
        let counted = || rubric.parts.iter().filter(|part| part.points > 0.0);
        skipped.any(|test| counted().any(|part| part.covers(test)))
    }
}
