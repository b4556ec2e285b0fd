//! The squared error, and the last step of every loss.

use super::operands::{check_floating, widened};
use crate::dtype::promote_types;
use crate::ops::{Operators, TensorOrNumber, aten};
use crate::{Result, Tensor, bail};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::mse_loss, |(x, target, reduction)| {
        check_floating(promote_types(x.dtype(), target.dtype()))?;
        let losses = squared_errors(x, target)?;
        let count = losses.numel() as f64;
        reduce_losses(&widened(&losses)?, reduction, count)?.to_dtype(losses.dtype())
    });
}

/// Returns the square of the difference, element by element.
fn squared_errors(x: &Tensor, target: &Tensor) -> Result<Tensor> {
    // exercise: nn/mse
    let error = x.sub(target)?;
    error.mul(&error)
    // end exercise
}

/// Does what `reduction` says. A mean divides by `count`.
pub(super) fn reduce_losses(
    losses: &Tensor,
    reduction: &str,
    count: impl TensorOrNumber,
) -> Result<Tensor> {
    match reduction {
        "none" => Ok(losses.clone()),
        "sum" => losses.sum(),
        "mean" => losses.sum()? / count,
        _ => bail!(
            Value,
            "{reduction:?} is not a reduction.\nExpected \"mean\", \"sum\" or \"none\"."
        ),
    }
}
