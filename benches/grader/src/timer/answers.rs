//! The right answers, in `f64`, and how far from them `float32` arithmetic may land.
//!
//! Each tolerance is scaled to the result. It is several times the error of the plainest order of
//! additions, and well under that of inputs rounded to 11 bits, as TF32 and `float16` round them.

use std::num::NonZero;
use std::thread;

use minitorch_protocol::Numbers;

use super::secret::secret;
use crate::problem::Work;

/// The largest relative error of one rounding.
const FLOAT_ROUNDING: f64 = f32::EPSILON as f64 / 2.0;
const HALF_ROUNDING: f64 = 1.0 / 2048.0;

/// Leaves room for a fast exponential, whose error grows with its argument.
const EXP_TOLERANCE: f64 = 5e-5;

/// A result this small may be flushed to zero.
const NEGLIGIBLE: f64 = 1e-30;

#[derive(Debug)]
pub struct Mistake {
    pub index: usize,
    pub got: f32,
    pub expected: f64,
    pub tolerance: f64,
}

pub struct Answers {
    pub work: Work,
    pub inputs: [Numbers; 2],
}

impl Answers {
    /// Checks the output from `start` on: one element or all, or of a softmax, whole rows.
    pub fn check(&self, start: usize, values: &[f32]) -> Result<(), Mistake> {
        let [a, b] = self
            .inputs
            .map(|numbers| move |index| f64::from(numbers.at(index)));
        let relative = |expected: f64, by: f64| (expected, expected.abs() * by + NEGLIGIBLE);
        match self.work {
            Work::Add(_) => compare(start, values, |i| {
                relative(a(i) + b(i), 2.0 * FLOAT_ROUNDING)
            }),
            Work::Exp(_) => compare(start, values, |i| relative(a(i).exp(), EXP_TOLERANCE)),
            Work::Sum(len) => {
                let typical = (len as f64 / 3.0).sqrt();
                compare(start, values, |_| {
                    (sum(self.inputs[0], len), typical * drift(len))
                })
            }
            Work::Softmax([_, len]) => {
                values
                    .chunks(len)
                    .zip((start..).step_by(len))
                    .try_for_each(|(row, start)| {
                        let powers: Vec<f64> = (start..start + len).map(|i| a(i).exp()).collect();
                        let total: f64 = powers.iter().sum();
                        compare(start, row, |i| {
                            relative(powers[i - start] / total, EXP_TOLERANCE)
                        })
                    })
            }
            Work::Gemm(sizes) | Work::HalfGemm(sizes) if values.len() == 1 => {
                self.check_in_row(sizes, start, values)
            }
            Work::Gemm(sizes) | Work::HalfGemm(sizes) => self.check_product(sizes, values),
        }
    }

    /// Freivalds' check: for random signs `r`, `c @ r` is `a @ (b @ r)`, which takes n² steps.
    /// Only a row that it casts doubt on is computed.
    fn check_product(&self, sizes @ [_, n, k]: [usize; 3], c: &[f32]) -> Result<(), Mistake> {
        let [a, b] = self.inputs;
        let signs: Vec<f64> = (0..n)
            .map(|_| if secret() & 1 == 0 { 1.0 } else { -1.0 })
            .collect();
        let b_signed: Vec<f64> = (0..k).map(|p| b.dot(p * n, 1, &signs)).collect();
        let doubt = 1.5 * (n as f64).sqrt() * self.product_tolerance(k, typical_product(k));
        c.chunks(n).enumerate().try_for_each(|(i, row)| {
            let got: f64 = row
                .iter()
                .zip(&signs)
                .map(|(&c, sign)| f64::from(c) * sign)
                .sum();
            let agrees = (got - a.dot(i * k, 1, &b_signed)).abs() <= doubt;
            if agrees {
                Ok(())
            } else {
                self.check_in_row(sizes, i * n, row)
            }
        })
    }

    fn check_in_row(&self, sizes: [usize; 3], start: usize, c: &[f32]) -> Result<(), Mistake> {
        let ([_, n, k], [a, b]) = (sizes, self.inputs);
        let row: Vec<f64> = (0..k).map(|p| a.at(start / n * k + p).into()).collect();
        compare(start, c, |index| {
            let expected = b.dot(index % n, n, &row);
            (expected, self.product_tolerance(k, expected))
        })
    }

    fn product_tolerance(&self, k: usize, expected: f64) -> f64 {
        let summing = drift(k) * typical_product(k);
        match self.work {
            // Tensor cores cut their sums off where other units round, and the result is a half.
            Work::HalfGemm(_) => 4.0 * summing + expected.abs() * HALF_ROUNDING,
            _ => summing,
        }
    }
}

/// Returns how far `count` additions may stray, as a fraction of a typical total.
fn drift(count: usize) -> f64 {
    16.0 * FLOAT_ROUNDING * (count as f64).sqrt()
}

/// Returns the standard deviation of a sum of `k` products of numbers from -1 to 1.
fn typical_product(k: usize) -> f64 {
    (k as f64).sqrt() / 3.0
}

fn sum(numbers: Numbers, len: usize) -> f64 {
    let share = len
        .div_ceil(thread::available_parallelism().map_or(1, NonZero::get))
        .max(1 << 20);
    thread::scope(|scope| {
        let part = |start: usize| scope.spawn(move || numbers.sum(start..len.min(start + share)));
        let parts: Vec<_> = (0..len).step_by(share).map(part).collect();
        parts
            .into_iter()
            .map(|part| part.join().expect("adding does not panic"))
            .sum()
    })
}

/// `answer` gives an element's value and tolerance. A NaN is within no tolerance.
fn compare(
    start: usize,
    values: &[f32],
    answer: impl Fn(usize) -> (f64, f64),
) -> Result<(), Mistake> {
    (start..).zip(values).try_for_each(|(index, &got)| {
        let (expected, tolerance) = answer(index);
        let is_close = (f64::from(got) - expected).abs() <= tolerance;
        if is_close {
            Ok(())
        } else {
            Err(Mistake {
                index,
                got,
                expected,
                tolerance,
            })
        }
    })
}
