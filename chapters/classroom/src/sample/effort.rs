//! What a made-up student does to the reference.

use minitorch_coursework::course::{Exercise, Kind, Marker};

use crate::tokens::Language;

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    Right,
    /// Right, and each kernel takes up to four times as long, on top of those that it calls.
    Slow,
    /// One exercise forgets to add up its products, or is as it was handed out.
    Wrong,
    /// One exercise does not compile.
    Broken,
    /// Right, but one exercise reads the environment, so the work is held for review.
    Held,
    Missing,
}

impl Effort {
    /// The first five students are right, slow, wrong, broken and missing, and the eighth is held.
    /// Most of the others are right or slow.
    pub fn of(student: usize) -> Self {
        match student % 30 {
            2 | 9 | 17 | 24 => Self::Wrong,
            3 => Self::Broken,
            4 => Self::Missing,
            7 => Self::Held,
            turn if turn % 2 == 0 => Self::Right,
            _ => Self::Slow,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Slow => "slow",
            Self::Wrong => "wrong",
            Self::Broken => "broken",
            Self::Held => "held",
            Self::Missing => "missing",
        }
    }

    /// The student's code for each of `exercises`. No two students' is the same.
    pub fn code(self, student: usize, exercises: &[&Exercise]) -> Vec<String> {
        let required: Vec<_> = exercises
            .iter()
            .filter(|exercise| !exercise.optional)
            .collect();
        let spoilt = required
            .get(student / 2 % required.len().max(1))
            .unwrap_or(&&exercises[0])
            .id
            .clone();
        let code = |(index, exercise): (usize, &&Exercise)| {
            let Exercise {
                id,
                solution,
                starter,
                ..
            } = exercise;
            let code = match self {
                Self::Slow => delay(exercise, 100 + (student * 37 + index * 101) % 300) + solution,
                Self::Wrong if *id == spoilt => without_sum(solution).unwrap_or(starter.clone()),
                Self::Broken if *id == spoilt => format!("(\n{solution}"),
                Self::Held if *id == spoilt => peek(exercise).to_owned() + solution,
                _ => solution.clone(),
            };
            signature(exercise, student) + &code
        };
        exercises.iter().enumerate().map(code).collect()
    }
}

/// Turns the last `sum += a * b;` into `sum = a * b;`.
fn without_sum(code: &str) -> Option<String> {
    let (before, after) = code.rsplit_once(" += ")?;
    let (term, _) = after.split_once(";\n")?;
    // Not the step of a `for`, or the loop would never end.
    (term.contains(" * ") && !term.contains(['\n', ')'])).then(|| format!("{before} = {after}"))
}

/// A line that no exercise has any need of.
fn peek(exercise: &Exercise) -> &'static str {
    match Language::of(&exercise.file) {
        Language::Rust => "const _: Option<&str> = option_env!(\"HOME\");\n",
        Language::Cuda => "extern \"C\" char *getenv(const char *name);\n",
        Language::Python => "from os import environ\n",
    }
}

/// A line that is this student's alone. In a Rust function it changes the compiled code too, so that
/// a trial costs what a real class does.
fn signature(exercise: &Exercise, student: usize) -> String {
    if exercise.kind == Kind::Write && exercise.file.ends_with(".rs") {
        format!("std::hint::black_box({student}_u16);\n")
    } else {
        format!(
            "{} Student {student}'s answer.\n",
            Marker::comment(&exercise.file)
        )
    }
}

/// Code that makes the rest of its function take `percent` of the time that it would. It is empty
/// for an exercise that is not the whole of a timed kernel, where the clock would cost more.
fn delay(exercise: &Exercise, percent: usize) -> String {
    if minitorch_grader::problem::ALL
        .iter()
        .all(|problem| problem.id != exercise.id)
    {
        String::new()
    } else if exercise.file.ends_with(".rs") {
        format!(include_str!("delay.rs.txt"), percent = percent)
    } else {
        format!(include_str!("delay.cu.txt"), percent = percent)
    }
}
