//! Elementwise operators that are made of others.

use crate::dtype::{Category, category};
use crate::ops::{Operators, aten};
use crate::{Result, Tensor};

pub fn register_composites(ops: &Operators) {
    ops.compose(aten::isnan, |x| x.ne(x));
    ops.compose(aten::isinf, |x| isinf(&x.detach()?));
}

fn isinf(x: &Tensor) -> Result<Tensor> {
    match category(x.dtype()) {
        Category::Complex => isinf(&x.real()?)?.bitwise_or(isinf(&x.imag()?)?),
        Category::Float => x.abs()?.eq(f64::INFINITY),
        _ => x.ne(x),
    }
}
