//! Scoring one part of an assignment.

use minitorch_grader::outcome::{Cause, Failure, Outcome, Timing};

use super::{Examined, Kind, Part, Trial};
use crate::build::checked::{Mark, Tested};

/// The result of one part.
#[derive(Debug)]
pub(crate) struct Line<'a> {
    pub part: &'a Part,
    /// What the work itself earned, from 0 to 1, or `None` if that is not known.
    pub share: Option<f64>,
    /// The points that the instructor gave in place of that.
    pub given: Option<f64>,
    /// Why it has no time, or not all its points. It may tell of private tests.
    pub message: String,
    pub trial: Option<Trial>,
}

impl<'a> Line<'a> {
    pub fn new(part: &'a Part, share: Option<f64>, message: &str) -> Self {
        Self {
            part,
            share,
            given: None,
            message: message.to_owned(),
            trial: None,
        }
    }

    pub fn judge(part: &'a Part, examined: &Examined) -> Self {
        let checked = &examined.checked;
        let thresholds = match part.kind {
            Kind::Speed(thresholds) => thresholds,
            Kind::Exercise | Kind::Private => return Self::of_tests(part, &checked.tests),
            Kind::ByHand => return Self::new(part, None, "it is still to be marked by hand"),
        };
        if let Some(exercise) = part.problem().and_then(|problem| checked.obstacle(problem)) {
            return Self::new(
                part,
                Some(0.0),
                &format!("not timed: {exercise} fails its tests"),
            );
        }
        let Some(trial) = examined.trials.get(&part.id) else {
            return Self::new(part, None, "built, and waiting for `minitorch class time`");
        };
        let line = match &trial.outcome {
            Outcome::Timed(timing) => Self::new(part, Some(thresholds.share(timing.speedup())), ""),
            // What such a program printed could quote the reference.
            Outcome::Failed(Failure {
                cause: Cause::Error | Cause::Crashed | Cause::Unsolved,
                ..
            }) if !checked.lent.is_empty() => Self::new(
                part,
                Some(0.0),
                "It failed when it was timed. Try `minitorch bench`.",
            ),
            Outcome::Failed(failure) => Self::new(part, Some(0.0), &failure.message),
            Outcome::Ungraded { reason } => Self::new(part, None, reason),
        };
        Self {
            trial: Some(trial.clone()),
            ..line
        }
    }

    fn of_tests(part: &'a Part, all: &[Tested]) -> Self {
        let tests: Vec<_> = all.iter().filter(|test| part.covers(test)).collect();
        if tests.is_empty() {
            return Self::new(part, None, "it has no tests");
        }
        if let Some(skipped) = tests.iter().find(|test| test.mark == Mark::Skipped) {
            return Self::new(part, None, &skipped.message);
        }
        let failures: Vec<_> = tests
            .iter()
            .filter(|test| test.mark == Mark::Failed)
            .collect();
        let share = (tests.len() - failures.len()) as f64 / tests.len() as f64;
        if part.kind != Kind::Private {
            return Self::new(part, Some(share), &tests[0].message);
        }
        let told = failures
            .iter()
            .map(|it| format!("{} failed\n{}", it.id, it.message.trim_end()));
        Self::new(part, Some(share), &told.collect::<Vec<_>>().join("\n\n"))
    }

    pub fn earned(&self) -> Option<f64> {
        self.given
            .or(self.share.map(|share| share * self.part.points))
    }

    pub fn timing(&self) -> Option<&Timing> {
        match &self.trial.as_ref()?.outcome {
            Outcome::Timed(timing) => Some(timing),
            _ => None,
        }
    }
}
