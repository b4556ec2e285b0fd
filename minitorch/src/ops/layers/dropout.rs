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
    let draws = x.empty_like_options().dtype(DType::F64).call()?;
    let is_kept = draws.uniform_()?.lt(1.0 - p)?;
    drop(draws);
    let kept = (widened(x)? * is_kept)?;
    (kept * (1.0 / (1.0 - p)))?.to_dtype(dtype)
}
