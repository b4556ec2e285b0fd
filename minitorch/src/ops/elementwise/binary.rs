//! Arithmetic, comparisons and logic on two tensors, and the fused forms that optimisers use.

use minitorch_kernels::work::{Comparison, MapOp};

use super::checks::{fitting_alpha, fitting_factor, not_bool, number, same_dtype, supported};
use super::{Backend, Destination};
use crate::dtype::{Category, category, checked};
use crate::iterator::Promotion::{Common, Fixed, ToBool, ToFloat};
use crate::ops::aten;
use crate::{DType, Result, Scalar, Tensor, bail, ensure};

pub(super) fn register(ops: &Backend) {
    ops.implement(aten::add, |to, (x, y, alpha)| {
        to.map(MapOp::Add(fitting_alpha(alpha, &[x, y])?), Common, &[x, y])
    });
    ops.implement(aten::sub, |to, (x, y, alpha)| {
        let alpha = negated(fitting_alpha(alpha, &[x, y])?);
        to.map(MapOp::Add(alpha), Common, &[not_bool(x)?, not_bool(y)?])
    });
    ops.implement(aten::mul, |to, (x, y)| to.map(MapOp::Mul, Common, &[x, y]));
    ops.implement(aten::div, |to, (x, y)| to.map(MapOp::Div, ToFloat, &[x, y]));
    ops.implement(aten::div_rounded, |to, (x, y, mode)| match mode {
        None => to.map(MapOp::Div, ToFloat, &[x, y]),
        Some("floor") => to.map(MapOp::FloorDiv, Common, &[x, y]),
        Some("trunc") => to.map(MapOp::TruncDiv, Common, &[x, y]),
        Some(other) => {
            bail!(
                Runtime,
                "rounding_mode is {other:?}.\nExpected \"floor\", \"trunc\" or none."
            )
        }
    });
    ops.implement(aten::floor_divide, |to, (x, y)| {
        to.map(MapOp::FloorDiv, Common, &[x, y])
    });
    ops.implement(aten::remainder, |to, (x, y)| {
        to.map(MapOp::Remainder, Common, &[x, y])
    });
    ops.implement(aten::pow, |to, (x, exponent)| pow(to, x, exponent));

    ops.implement(aten::eq, |to, (x, y)| compare(to, Comparison::Eq, x, y));
    ops.implement(aten::ne, |to, (x, y)| compare(to, Comparison::Ne, x, y));
    ops.implement(aten::lt, |to, (x, y)| compare(to, Comparison::Lt, x, y));
    ops.implement(aten::le, |to, (x, y)| compare(to, Comparison::Le, x, y));
    ops.implement(aten::gt, |to, (x, y)| compare(to, Comparison::Gt, x, y));
    ops.implement(aten::ge, |to, (x, y)| compare(to, Comparison::Ge, x, y));

    ops.implement(aten::bitwise_and, |to, (x, y)| {
        to.map(MapOp::BitAnd, Common, &[x, y])
    });
    ops.implement(aten::bitwise_or, |to, (x, y)| {
        to.map(MapOp::BitOr, Common, &[x, y])
    });
    ops.implement(aten::bitwise_xor, |to, (x, y)| {
        to.map(MapOp::BitXor, Common, &[x, y])
    });
    ops.implement(aten::logical_and, |to, (x, y)| {
        to.map(MapOp::BitAnd, Fixed(DType::Bool), &[x, y])
    });
    ops.implement(aten::logical_or, |to, (x, y)| {
        to.map(MapOp::BitOr, Fixed(DType::Bool), &[x, y])
    });
    register_fused(ops);
}

fn register_fused(ops: &Backend) {
    ops.implement(aten::lerp, |to, (x, end, weight)| {
        same_dtype(x, end, "end")?;
        supported(MapOp::Lerp(weight), x.dtype())?;
        let weight = fitting_factor(weight, &[x])?;
        to.map(MapOp::Lerp(weight), Common, &[x, end])
    });
    ops.implement(aten::lerp_tensor, |to, (x, end, weight)| {
        same_dtype(x, end, "end")?;
        if weight.dim() > 0 {
            same_dtype(x, weight, "weight")?;
        }
        to.map_exactly(MapOp::LerpTensor, Common, &[x, end, weight])
    });
    ops.implement(aten::addcmul, |to, (x, a, b, value)| {
        let value = fitting_factor(value, &[x, a, b])?;
        to.map(MapOp::AddCMul(value), Common, &[x, a, b])
    });
    ops.implement(aten::addcdiv, |to, (x, a, b, value)| {
        let (dtype, _) = Common.dtypes(&[a, b])?;
        ensure!(
            category(dtype) >= Category::Float,
            Runtime,
            "it is not defined for {dtype}.\nConvert to a floating-point dtype with `to_dtype`."
        );
        let value = fitting_factor(value, &[x, a, b])?;
        to.map(MapOp::AddCDiv(value), Common, &[x, a, b])
    });
}

fn compare(to: Destination, comparison: Comparison, x: &Tensor, y: &Tensor) -> Result<Tensor> {
    to.map(MapOp::Compare(comparison), ToBool, &[x, y])
}

/// A general power is slow, so the common exponents get functions of their own, as in PyTorch.
fn pow(to: Destination, x: &Tensor, exponent: &Tensor) -> Result<Tensor> {
    let Some(value) = number(exponent)? else {
        return to.map(MapOp::Pow, Common, &[x, exponent]);
    };
    let (dtype, _) = Common.dtypes(&[x, exponent])?;
    ensure!(
        category(dtype) >= Category::Float || value.to::<i64>() >= 0,
        Runtime,
        "an integer to the power {value} is a fraction.\n\
         Write the exponent as a float, or convert the base with `to_dtype`."
    );
    checked(value, dtype)?;
    let is_real = category(dtype) != Category::Complex;
    match is_real.then(|| value.to::<f64>()) {
        Some(1.0) => to.map(MapOp::Copy, Common, &[&x.to_dtype(dtype)?]),
        Some(2.0) => to.map(MapOp::Mul, Fixed(dtype), &[x, x]),
        Some(0.5) => to.map(MapOp::Sqrt, Fixed(dtype), &[x]),
        Some(-0.5) => to.map(MapOp::Rsqrt, Fixed(dtype), &[x]),
        _ => to.map(MapOp::Pow, Common, &[x, exponent]),
    }
}

fn negated(value: Scalar) -> Scalar {
    match value {
        Scalar::Float(value) => Scalar::Float(-value),
        Scalar::Complex(value) => Scalar::Complex(-value),
        whole => Scalar::Int(whole.to::<i64>().wrapping_neg()),
    }
}
