//! Dropout.

use super::operands::widened;
use crate::dtype::{Category, category};
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::dropout, |(x, p, train)| dropout(x, p, train));
}

fn dropout(x: &Tensor, p: f64, train: bool) -> Result<Tensor> {
    ensure!(
        (0.0..=1.0).contains(&p),
        Runtime,
        "p is {p}.\nExpected a probability from 0 to 1."
    );
    if !train || p == 0.0 || x.numel() == 0 {
        return Ok(x.clone());
    }
    if p == 1.0 {
        return x.mul(false);
    }
    let dtype = x.dtype();
    ensure!(
        category(dtype) == Category::Float,
        Runtime,
        "cannot divide {dtype} elements by 1 - p.\nExpected a floating-point dtype."
    );
    drop_elements(&widened(x)?, p)?.to_dtype(dtype)
}

/// Sets each element of `x` to 0 with probability `p`, which is between 0 and 1, and divides the
/// others by `1 - p`. The result is a new tensor with the sizes, dtype and device of `x`.
///
/// Each element gets its own random number: draw them with one call of `uniform_`, into a `float64`
/// tensor like `x`. An element is kept if its number is below `1 - p`. Autograd must be able to
/// follow the computation. The caller deals with a `p` of exactly 0 or 1.
///
/// A dropped infinity or NaN may give NaN, as it does in PyTorch, which multiplies by a mask.
fn drop_elements(x: &Tensor, p: f64) -> Result<Tensor> {
    // exercise: nn/dropout
    let draws = x.empty_like_options().dtype(DType::F64).call()?;
    let is_kept = draws.uniform_()?.lt(1.0 - p)?;
    drop(draws);
    let kept = (x * is_kept)?;
    kept * (1.0 / (1.0 - p))
    // end exercise
}
