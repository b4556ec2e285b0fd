//! Losses that grow with the difference between a prediction and its target.

use super::loss;
use crate::dtype::promote_types;
use crate::ops::layers::operands::check_floating;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::l1_loss, |(x, target, reduction)| {
        loss([x, target], reduction, |[x, target]| (x - target)?.abs())
    });
    ops.compose(aten::huber_loss, |(x, target, reduction, delta)| {
        ensure!(
            delta > 0.0,
            Runtime,
            "delta is {delta}.\nExpected a number above 0."
        );
        loss([x, target], reduction, |[x, target]| {
            huber(&error(x, target)?, delta)
        })
    });
    ops.compose(aten::smooth_l1_loss, |(x, target, reduction, beta)| {
        ensure!(beta >= 0.0, Runtime, "beta is {beta}.\nExpected 0 or more.");
        loss([x, target], reduction, |[x, target]| {
            if beta == 0.0 {
                return (x - target)?.abs();
            }
            huber(&error(x, target)?, beta)? / beta
        })
    });
}

fn error(x: &Tensor, target: &Tensor) -> Result<Tensor> {
    check_floating(promote_types(x.dtype(), target.dtype()))?;
    x - target
}

/// This one formula is `error^2 / 2` up to `delta`, and `delta * (|error| - delta / 2)` beyond it.
fn huber(error: &Tensor, delta: f64) -> Result<Tensor> {
    let clipped = error.hardtanh_with(-delta, delta)?;
    error.sub_with(&clipped, 0.5)? * clipped
}
