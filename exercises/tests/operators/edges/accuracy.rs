//! When an element at an edge is right. There is no absolute tolerance, which would pass 0 for 0.001.

use minitorch::dtype::{Category, Complex64, category, finfo, round_to};
use minitorch::{DType, Device, Scalar, Tensor};

use crate::harness::compare::{Aspect, Mismatch, Verdict, equal};

/// The relative error that one function's value may have, in units of its dtype's `eps`.
const ONE_STEP: f64 = 4.0;
/// A sum or a gradient takes several steps, and each of them rounds.
const SEVERAL_STEPS: f64 = 16.0;
/// A step on halves is computed in `float32`, so its only error is the last rounding.
const FOR_HALVES: f64 = 0.25;

/// Compares `got` with a recorded list, whose notation the recordings' README gives.
pub fn compare(aspect: Aspect, recorded: &str, got: &Tensor) -> Verdict {
    let is_sum = recorded.starts_with('^');
    let expected = elements(recorded.trim_start_matches('^'));
    let found = parts(got)?;
    equal(aspect, expected.len(), found.len())?;

    let units = if is_sum || aspect == Aspect::Gradient {
        SEVERAL_STEPS
    } else {
        ONE_STEP
    };
    let is_complex = category(got.dtype()) == Category::Complex;
    let is_on_gpu = matches!(got.device(), Device::Cuda(_));
    let mut wrong = Vec::new();
    for (n, (&text, &number)) in expected.iter().zip(&found).enumerate() {
        let pair = n / 2 * 2..n / 2 * 2 + 2;
        let is_right = match number {
            Scalar::Float(_)
                if is_complex && overflows_alike(&expected[pair.clone()], &found[pair.clone()]) =>
            {
                true
            }
            // A GPU fuses a product with the sum after it, so one that underflows keeps its sign.
            Scalar::Float(0.0) if is_complex && is_on_gpu && matches!(text, "0!" | "-0!") => true,
            Scalar::Float(number) => {
                // The error of a sum is relative to its largest term, and that of a complex number
                // to its larger part.
                let peers = if is_sum {
                    &expected[..]
                } else if is_complex {
                    &expected[pair]
                } else {
                    &[]
                };
                Accuracy::new(units, got.dtype(), peers).allows(text, number)
            }
            whole => text
                .split('|')
                .any(|text| text.parse() == Ok(whole.to::<i64>())),
        };
        if !is_right {
            let number = shown(number, got.dtype());
            wrong.push(format!("expected {text} at element {n}, got {number}"));
        }
    }
    if wrong.is_empty() {
        return Ok(());
    }
    let details = wrong.join("; ");
    Err(Mismatch { aspect, details })
}

/// Returns whether two complex numbers have both overflowed. Their parts then mean nothing.
fn overflows_alike(expected: &[&str], got: &[Scalar]) -> bool {
    let is_expected = expected
        .iter()
        .any(|part| part.contains("inf") || part.contains("nan"));
    is_expected && got.iter().any(|part| !part.to::<f64>().is_finite())
}

struct Accuracy {
    /// The dtype of the element, or of each part of a complex one.
    dtype: DType,
    relative: f64,
    /// Smaller numbers are allowed the error of this one.
    least_magnitude: f64,
}

impl Accuracy {
    fn new(units: f64, dtype: DType, peers: &[&str]) -> Self {
        let dtype = match dtype {
            DType::C64 => DType::F32,
            DType::C128 => DType::F64,
            real => real,
        };
        let info = finfo(dtype).unwrap();
        let share = if dtype.size() == 2 { FOR_HALVES } else { 1.0 };
        // Subnormal numbers are all as far apart as the smallest normal ones.
        let mut least_magnitude = info.smallest_normal;
        for peer in peers {
            for answer in answers(peer, dtype) {
                if answer.is_finite() {
                    least_magnitude = least_magnitude.max(answer.abs());
                }
            }
        }
        Self {
            dtype,
            relative: units * share * info.eps,
            least_magnitude,
        }
    }

    fn allows(&self, text: &str, got: f64) -> bool {
        let answers = answers(text, self.dtype);
        let Some((&best, others)) = answers.split_last() else {
            return true;
        };
        if text.ends_with('~') {
            return got.abs() < f64::EPSILON && (got != 0.0 || answers.contains(&0.0));
        }
        // Of a zero only the sign is exact: PyTorch may have lost a tiny number on the way to it.
        if text.ends_with('!') && (best != 0.0 || got == 0.0) {
            return got.to_bits() == best.to_bits();
        }
        self.is_near(best, got)
            || others
                .iter()
                .any(|&other| self.is_as_good(other, best, got))
    }

    /// Returns whether `got` is no worse than PyTorch's answer, where `float64` has a better one.
    fn is_as_good(&self, pytorch: f64, best: f64, got: f64) -> bool {
        let error = (got - best).abs();
        if !pytorch.is_finite() {
            // A step overflowed, and whether that ends as infinity or as NaN is chance.
            return !got.is_finite() || error < best.abs().max(self.least_magnitude) / 2.0;
        }
        // Two orders of rounding give errors of the same size, but not the same error.
        self.is_near(pytorch, got) || (best.is_finite() && error <= 2.0 * (pytorch - best).abs())
    }

    fn is_near(&self, answer: f64, got: f64) -> bool {
        if !answer.is_finite() {
            return answer == got || (answer.is_nan() && got.is_nan());
        }
        (got - answer).abs() <= self.relative * answer.abs().max(self.least_magnitude)
    }
}

/// Returns the right answers for one element. There are none to compare with if any will do.
fn answers(text: &str, dtype: DType) -> Vec<f64> {
    if text == "?" {
        return Vec::new();
    }
    let parse = |number: &str| round_to(Scalar::Float(number.parse().unwrap()), dtype).to();
    text.trim_end_matches(['!', '~'])
        .split('|')
        .map(parse)
        .collect()
}

/// Splits a list, and writes out each run such as `0*3`.
fn elements(list: &str) -> Vec<&str> {
    let mut elements = Vec::new();
    for item in list.split_terminator(',') {
        let (text, count) = item.split_once('*').unwrap_or((item, "1"));
        elements.extend(std::iter::repeat_n(text, count.parse().unwrap()));
    }
    elements
}

/// Returns the elements, a complex one as two numbers.
fn parts(x: &Tensor) -> minitorch::Result<Vec<Scalar>> {
    let elements = x.to_scalars()?;
    if category(x.dtype()) != Category::Complex {
        return Ok(elements);
    }
    let numbers = elements.into_iter().map(Scalar::to::<Complex64>);
    Ok(numbers
        .flat_map(|z| [z.re, z.im])
        .map(Scalar::Float)
        .collect())
}

fn shown(number: Scalar, dtype: DType) -> String {
    match number {
        Scalar::Float(number) if matches!(dtype, DType::F64 | DType::C128) => format!("{number:?}"),
        Scalar::Float(number) => format!("{:?}", number as f32),
        whole => whole.to_string(),
    }
}
