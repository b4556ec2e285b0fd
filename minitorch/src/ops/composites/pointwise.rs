//! More elementwise operators.

use crate::dispatch::KeySet;
use crate::dtype::{Category, category};
use crate::iterator::Promotion;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Scalar, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::positive, |x| {
        ensure!(
            x.dtype() != DType::Bool,
            Runtime,
            "it is not defined for booleans.\nConvert them with `to_dtype`."
        );
        Ok(x.clone())
    });
    ops.compose(aten::square, |x| x.pow(2));
    ops.implement(aten::round_decimals, KeySet::BACKENDS, |(x, decimals)| {
        round(x, decimals)
    });

    ops.implement(aten::clamp_tensor, KeySet::BACKENDS, |(x, min, max)| {
        clamp(x, min, max)
    });
    ops.compose(aten::clamp_min, |(x, min)| x.clamp_with(min, if_nan(min)));
    ops.compose(aten::clamp_max, |(x, max)| x.clamp_with(if_nan(max), max));
    ops.compose(aten::clamp_min_tensor, |(x, min)| {
        x.clamp_tensor_with(Some(min), None)
    });
    ops.compose(aten::clamp_max_tensor, |(x, max)| {
        x.clamp_tensor_options().max(max).call()
    });
    ops.compose(aten::max_other, |(x, y)| x.maximum(y));
    ops.compose(aten::min_other, |(x, y)| x.minimum(y));
}

/// A NaN bound makes every result NaN here. `clamp` does that only when it is given both bounds.
fn if_nan(bound: Scalar) -> Option<Scalar> {
    bound.to::<f64>().is_nan().then_some(bound)
}

fn round(x: &Tensor, decimals: i64) -> Result<Tensor> {
    ensure!(
        category(x.dtype()) == Category::Float,
        NotImplemented,
        "`decimals` is not defined for {}.\nConvert to a floating-point dtype with `to_dtype`.",
        x.dtype()
    );
    // In half precision the scaled number would overflow, or lose the digit that decides.
    let wide = x.to_dtype(x.dtype().compute_type())?;
    // A negative power of ten is not exact in binary, so we divide by the positive one.
    let scale = 10_f64.powf(decimals.unsigned_abs() as f64);
    let rounded = if decimals > 0 {
        (wide * scale)?.round()? / scale
    } else {
        (wide / scale)?.round()? * scale
    };
    rounded?.to_dtype(x.dtype())
}

/// Returns `x`, raised to at least `min` and then lowered to at most `max`. All three broadcast.
///
/// The result's dtype is the one that [`Promotion::Common`] gives for all the `operands` together, and
/// no operand is rounded to any other dtype on the way. A NaN in any operand gives NaN.
fn clamp(x: &Tensor, min: Option<&Tensor>, max: Option<&Tensor>) -> Result<Tensor> {
    let operands: Vec<&Tensor> = [Some(x), min, max].into_iter().flatten().collect();
    ensure!(
        operands.len() > 1,
        Runtime,
        "both bounds are missing.\nGive `min`, `max` or both."
    );
    ensure!(
        operands.len() == 2 || operands.iter().any(|x| x.dtype() != DType::Bool),
        NotImplemented,
        "two bounds are not defined for bool.\nUse `logical_and` and `logical_or`."
    );
    // exercise: casting/three-operands
    let (dtype, _) = Promotion::Common.dtypes(&operands)?;
    let mut result = x.to_dtype(dtype)?;
    if let Some(min) = min {
        result = result.maximum(&min.to_dtype(dtype)?)?;
    }
    if let Some(max) = max {
        result = result.minimum(&max.to_dtype(dtype)?)?;
    }
    Ok(result)
    // end exercise
}
