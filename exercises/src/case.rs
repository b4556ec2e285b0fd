//! One input of one test, and what to say when it goes wrong.

use std::cell::Cell;
use std::fmt::{Debug, Display};

use crate::Symptom;

thread_local! {
    /// Whether the panic under way has had its input named.
    static EXPLAINED: Cell<bool> = const { Cell::new(false) };
}

/// Starts a [`Case`], describing the input as `format!` would: `case!("sizes {sizes:?}")`.
///
/// The exercise is named after the test's module: `ch03_strides::row_major` is `strides/row-major`.
#[macro_export]
macro_rules! case {
    ($($input:tt)+) => {
        $crate::Case::new(module_path!(), format!($($input)+))
    };
}

/// One input of one test. Tests try their inputs smallest first, so the first to fail is the
/// easiest to follow by hand.
#[derive(Clone, Debug)]
pub struct Case {
    module: &'static str,
    input: String,
    advice: String,
    by_symptom: Vec<(Symptom, &'static str)>,
}

impl Drop for Case {
    /// A panic in the code under test does not name its input, so the newest case does.
    fn drop(&mut self) {
        if std::thread::panicking() && !EXPLAINED.replace(true) {
            println!(
                "{}",
                format!("The input was: {}\n{}", self.input, self.advice).trim_end()
            );
        }
    }
}

impl Case {
    /// Use [`case!`], which fills in the module.
    pub fn new(module: &'static str, input: String) -> Self {
        EXPLAINED.set(false);
        Self {
            module,
            input,
            advice: String::new(),
            by_symptom: Vec::new(),
        }
    }

    /// Adds a question or a pointer that leads towards the likely mistake.
    #[must_use]
    pub fn advice(mut self, advice: impl Into<String>) -> Self {
        self.advice = advice.into();
        self
    }

    /// Adds advice that is shown only if a CUDA kernel fails with this symptom.
    #[must_use]
    pub fn advice_on(mut self, symptom: Symptom, advice: &'static str) -> Self {
        self.by_symptom.push((symptom, advice));
        self
    }

    fn advice_for(&self, got: &str) -> &str {
        let symptom = Symptom::of(got);
        if symptom == Some(Symptom::CompileError) {
            return "";
        }
        let fitting = self.by_symptom.iter().find(|it| Some(it.0) == symptom);
        fitting.map_or(self.advice.as_str(), |it| it.1)
    }

    /// Fails the test, showing both sides.
    #[track_caller]
    pub fn fail(&self, expected: impl Display, got: impl Display) -> ! {
        let path = self
            .module
            .split_once('_')
            .map_or(self.module, |(_number, path)| path);
        let exercise = path.replace("::", "/").replace("r#", "").replace('_', "-");
        let input = &self.input;
        let advice = self.advice_for(&got.to_string());
        let message = format!(
            "{exercise} failed for {input}\n  expected {expected}\n  got      {got}\n{advice}"
        );
        EXPLAINED.set(true);
        panic!("{}", message.trim_end())
    }

    /// Fails unless `holds`.
    #[track_caller]
    pub fn require(&self, holds: bool, expected: impl Display, got: impl Display) {
        if !holds {
            self.fail(expected, got);
        }
    }

    /// Fails unless the two are equal.
    #[track_caller]
    pub fn equal<T: PartialEq + Debug>(&self, expected: T, got: T) {
        if expected != got {
            self.fail(format!("{expected:?}"), format!("{got:?}"));
        }
    }

    /// Fails at the first element further from its expected value than `tolerance`, both absolutely
    /// and relative to its size. NaN matches NaN alone, and an infinity itself alone.
    #[track_caller]
    pub fn close<T: Copy + Into<f64>>(&self, expected: &[f64], got: &[T], tolerance: f64) {
        if expected.len() != got.len() {
            self.fail(
                format!("{} elements", expected.len()),
                format!("{} elements", got.len()),
            );
        }
        let pairs = expected
            .iter()
            .zip(got)
            .map(|(&expected, &got)| (expected, got.into()));
        let mut wrong = pairs.enumerate().filter(|&(_, (expected, got))| {
            let both_nan = expected.is_nan() && got.is_nan();
            !both_nan
                && approx::relative_ne!(
                    expected,
                    got,
                    epsilon = tolerance,
                    max_relative = tolerance
                )
        });
        if let Some((index, (wanted, found))) = wrong.next() {
            self.fail(
                format!("{wanted:?} at element {index}, within {tolerance:.0e}"),
                format!(
                    "{found:?} ({} of {} elements differ)",
                    wrong.count() + 1,
                    got.len()
                ),
            );
        }
    }

    /// Returns the value of a call that should succeed.
    #[track_caller]
    pub fn ok<T>(&self, result: Result<T, impl Display>) -> T {
        match result {
            Ok(value) => value,
            Err(error) => self.fail("a result", format!("an error: {error}")),
        }
    }

    /// Returns the error of a call that should fail, having checked that it mentions all of `words`.
    #[track_caller]
    pub fn refused<E: Display>(&self, result: Result<impl Debug, E>, words: &[&str]) -> E {
        let error = match result {
            Ok(value) => self.fail("an error", format!("{value:?}")),
            Err(error) => error,
        };
        let message = error.to_string();
        if let Some(word) = words.iter().find(|&word| !message.contains(word)) {
            self.fail(
                format!("an error that mentions `{word}`"),
                format!("the error: {message}"),
            );
        }
        error
    }
}
