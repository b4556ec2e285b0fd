//! When a tensor counts as the one that PyTorch gave.

use std::fmt::{self, Debug};

use minitorch::dtype::{Category, Complex64, category};
use minitorch::{DType, Error, Scalar, Tensor};

use super::argument::{list, scalars};
use super::recording::{Elements, Output};

/// What about a call differs from PyTorch's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aspect {
    Panic,
    /// It failed, and PyTorch's did not.
    Refused(minitorch::ErrorKind),
    /// It succeeded, and PyTorch's did not.
    Accepted,
    ErrorKind,
    DType,
    Sizes,
    Strides,
    Device,
    /// Whether the result shares an input's storage, where, and whether an input was written.
    Aliasing,
    Elements,
    Gradient,
}

pub struct Mismatch {
    pub aspect: Aspect,
    pub details: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:?}: {}",
            self.aspect,
            self.details.lines().next().unwrap_or_default()
        )
    }
}

impl From<Error> for Mismatch {
    fn from(error: Error) -> Self {
        Self {
            aspect: Aspect::Refused(error.kind()),
            details: error.to_string(),
        }
    }
}

pub type Verdict = Result<(), Mismatch>;

pub fn equal<T: PartialEq + Debug>(aspect: Aspect, expected: T, got: T) -> Verdict {
    if expected == got {
        return Ok(());
    }
    Err(Mismatch {
        aspect,
        details: format!("expected {expected:?}, got {got:?}"),
    })
}

/// Returns the relative error to which results of `dtype` are held.
pub fn precision(dtype: DType) -> f64 {
    match dtype {
        DType::BF16 => 2e-2,
        DType::F16 => 3e-3,
        DType::F32 | DType::C64 => 1e-5,
        DType::F64 | DType::C128 => 1e-11,
        _ => 0.0,
    }
}

/// How far a result may be from PyTorch's.
#[derive(Clone, Copy)]
pub struct Tolerance {
    pub relative: f64,
    pub absolute: f64,
}

impl Tolerance {
    fn allows(self, expected: Scalar, got: Scalar) -> bool {
        if let Scalar::Int(expected) = expected {
            return expected == got.to::<i64>();
        }
        let (expected, got): (Complex64, Complex64) = (expected.to(), got.to());
        let slack = self.absolute + self.relative * expected.norm();
        [(expected.re, got.re), (expected.im, got.im)]
            .into_iter()
            .all(|(a, b)| {
                a == b || (a.is_nan() && b.is_nan()) || (a.is_finite() && (a - b).abs() <= slack)
            })
    }
}

/// Compares one result, elements before layout, so that a difference in strides hides nothing.
pub fn output(expected: &Output, got: &Tensor, inputs: &[Tensor], within: Tolerance) -> Verdict {
    let layout = &expected.like.layout;
    equal(Aspect::DType, expected.like.dtype, got.dtype())?;
    equal(Aspect::Sizes, layout.sizes(), got.sizes())?;
    match &expected.elements {
        _ if !got.has_data() => {}
        Elements::Unspecified => {}
        Elements::Exactly(numbers) => elements(Aspect::Elements, numbers, got, within)?,
        Elements::Distributed(pairs) => distribution(&list(pairs), got)?,
    }
    if got.numel() == 0 {
        return Ok(());
    }
    // No element's position depends on the stride of a dimension of size 1.
    let strides = layout.strides().iter().zip(got.strides());
    if strides
        .zip(got.sizes())
        .any(|((a, b), &size)| size > 1 && a != b)
    {
        equal(Aspect::Strides, layout.strides(), got.strides())?;
    }
    let is_view = inputs.iter().any(|input| input.storage().is(got.storage()));
    let place = |is_view, offset| match is_view {
        true => format!("a view at offset {offset}"),
        false => "a new tensor".to_owned(),
    };
    let offset = got.layout().offset();
    equal(
        Aspect::Aliasing,
        place(expected.is_view, layout.offset()),
        place(is_view, offset),
    )
}

pub fn elements(aspect: Aspect, numbers: &str, got: &Tensor, within: Tolerance) -> Verdict {
    let expected = scalars(numbers, got.dtype());
    let found = got.to_scalars()?;
    equal(aspect, expected.len(), found.len())?;
    let Some(n) = (0..found.len()).find(|&n| !within.allows(expected[n], found[n])) else {
        return Ok(());
    };
    let details = format!("expected {} at element {n}, got {}", expected[n], found[n]);
    Err(Mismatch { aspect, details })
}

/// A two-sample Kolmogorov-Smirnov test at a few points. For 4,096 elements, the limit is more than
/// five standard deviations of a gap.
fn distribution(pairs: &[f64], got: &Tensor) -> Verdict {
    const LIMIT: f64 = 0.06;
    let parts_each = if category(got.dtype()) == Category::Complex {
        2
    } else {
        1
    };
    let numbers = got
        .to_scalars()?
        .into_iter()
        .map(|number| number.to::<Complex64>());
    let parts: Vec<_> = numbers
        .flat_map(|z| [z.re, z.im].into_iter().take(parts_each))
        .collect();
    for &[mark, expected] in pairs.as_chunks().0 {
        let share = parts.iter().filter(|&&part| part <= mark).count() as f64 / parts.len() as f64;
        if (share - expected).abs() > LIMIT {
            let details = format!("expected {expected} of them at or below {mark}, got {share:.3}");
            return Err(Mismatch {
                aspect: Aspect::Elements,
                details,
            });
        }
    }
    Ok(())
}
