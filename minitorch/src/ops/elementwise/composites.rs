//! Elementwise operators that are made of others.

use crate::dtype::{Category, category};
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, ensure};

pub fn register_composites(ops: &Operators) {
    ops.compose(aten::isnan, |x| x.ne(x));
    ops.compose(aten::isinf, |x| isinf(&x.detach()?));
    ops.compose(aten::conj, |x| {
        if is_complex(x) {
            x.conj_physical()
        } else {
            Ok(x.clone())
        }
    });
    ops.compose(aten::real, |x| {
        if is_complex(x) {
            part(x, 0)
        } else {
            Ok(x.clone())
        }
    });
    ops.compose(aten::imag, |x| {
        ensure!(
            is_complex(x),
            Runtime,
            "a {} tensor has no imaginary parts to view.\nFor zeros, use `zeros_like`.",
            x.dtype()
        );
        part(x, 1)
    });
}

fn isinf(x: &Tensor) -> Result<Tensor> {
    match category(x.dtype()) {
        Category::Complex => isinf(&x.real()?)?.bitwise_or(isinf(&x.imag()?)?),
        Category::Float => x.abs()?.eq(f64::INFINITY),
        _ => x.ne(x),
    }
}

fn is_complex(x: &Tensor) -> bool {
    category(x.dtype()) == Category::Complex
}

fn part(x: &Tensor, index: i64) -> Result<Tensor> {
    x.view_as_real()?.select(-1, index)
}
