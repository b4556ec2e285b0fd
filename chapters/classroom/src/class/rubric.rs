//! What an assignment gives points for.

use minitorch_grader::problem::{self, Problem};
use serde::{Deserialize, Serialize};

use super::Deadline;
use crate::build::checked::Tested;

/// An assignment's parts and their points.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Rubric {
    /// The assignment's name, which also heads its column in a gradebook.
    pub title: String,
    /// The exercises, the private tests, the problems, then what is marked by hand.
    pub parts: Vec<Part>,
    #[serde(default)]
    pub deadline: Option<Deadline>,
    /// What students are told of the private tests.
    #[serde(default)]
    pub show: Show,
}

/// How much of the private tests is in a student's feedback.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Show {
    /// The points alone.
    #[default]
    Points,
    /// The names of the tests that failed, too.
    Names,
    /// All that a failing test said, which may be its inputs.
    Messages,
}

/// Something that earns points. At 0 points it is shown, and does not count.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Part {
    /// An exercise's or a problem's id, `private`, or the name of what is marked by hand.
    pub id: String,
    /// The most that it earns.
    pub points: f64,
    /// How it is judged.
    pub kind: Kind,
}

/// How a part is judged.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// All or nothing, by the exercise's tests.
    Exercise,
    /// By the share of the private tests that pass.
    Private,
    /// By a correct kernel's time.
    Speed(Thresholds),
    /// By the instructor, in the adjustments.
    ByHand,
}

/// Two multiples of the reference's time, between which marks fall in proportion to speed.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct Thresholds {
    /// This time or less earns all the points.
    pub full_marks_within: f64,
    /// This time or more earns none.
    pub no_marks_beyond: f64,
}

impl Rubric {
    /// Returns the most that a student can earn.
    pub fn points(&self) -> f64 {
        self.parts.iter().map(|part| part.points).sum()
    }

    /// Returns the ids of the assigned exercises.
    pub fn exercises(&self) -> impl Iterator<Item = &str> {
        self.parts
            .iter()
            .filter(|part| part.kind == Kind::Exercise)
            .map(|part| part.id.as_str())
    }

    /// Returns the problems that are timed.
    pub fn problems(&self) -> Vec<&'static Problem> {
        self.parts.iter().filter_map(Part::problem).collect()
    }
}

impl Part {
    /// Returns its name in outputs, where a problem must not be taken for the exercise of its name.
    pub fn label(&self) -> String {
        match self.kind {
            Kind::Exercise | Kind::ByHand => self.id.clone(),
            Kind::Private => "private tests".to_owned(),
            Kind::Speed(_) => format!("speed of {}", self.id),
        }
    }

    /// Returns whether `test` is one of those that it is judged by.
    pub(crate) fn covers(&self, test: &Tested) -> bool {
        match self.kind {
            Kind::Exercise => test.id == self.id,
            Kind::Private => test.id.starts_with("private/"),
            Kind::Speed(_) | Kind::ByHand => false,
        }
    }

    /// Returns the problem that it times, if it is for speed.
    pub fn problem(&self) -> Option<&'static Problem> {
        let is_timed = matches!(self.kind, Kind::Speed(_));
        problem::ALL
            .iter()
            .find(|problem| is_timed && problem.id == self.id)
    }
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            full_marks_within: 1.2,
            no_marks_beyond: 10.0,
        }
    }
}

impl Thresholds {
    /// Returns the share of the points for `speedup` times the reference's speed. It has no step,
    /// so a little noise moves a score only a little.
    pub fn share(&self, speedup: f64) -> f64 {
        let (full, none) = (self.full_marks_within.recip(), self.no_marks_beyond.recip());
        ((speedup - none) / (full - none)).clamp(0.0, 1.0)
    }
}
