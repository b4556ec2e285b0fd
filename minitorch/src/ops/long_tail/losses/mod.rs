//! Losses, and the distances that some of them measure.

mod ctc;
mod distances;
mod likelihoods;
mod margins;
mod regression;

use super::steps::widened;
use crate::iterator::Promotion;
use crate::ops::Operators;
use crate::{Result, Tensor, bail};

pub(super) fn register(ops: &Operators) {
    ctc::register(ops);
    distances::register(ops);
    likelihoods::register(ops);
    margins::register(ops);
    regression::register(ops);
}

// The values of an argument `reduction`.
const NONE: i64 = 0;
const MEAN: i64 = 1;
const SUM: i64 = 2;

fn reduce(losses: Tensor, reduction: i64) -> Result<Tensor> {
    match reduction {
        NONE => Ok(losses),
        MEAN => losses.mean(),
        SUM => losses.sum(),
        _ => bail!(
            Runtime,
            "the reduction is {reduction}.\nExpected 0 for none, 1 for the mean or 2 for the sum."
        ),
    }
}

/// Reduces the losses that `formula` computes. Half precision is computed in `float32`, so that
/// only the result is rounded.
fn loss<const N: usize>(
    operands: [&Tensor; N],
    reduction: i64,
    formula: impl FnOnce([&Tensor; N]) -> Result<Tensor>,
) -> Result<Tensor> {
    let (dtype, _) = Promotion::ToFloat.dtypes(&operands)?;
    let mut wide = Vec::new();
    for x in operands {
        wide.push(widened(x)?);
    }
    let result = reduce(formula(std::array::from_fn(|i| &wide[i]))?, reduction)?;
    if dtype == dtype.compute_type() {
        return Ok(result);
    }
    result.to_dtype(dtype)
}
