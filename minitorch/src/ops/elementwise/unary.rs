//! Functions of one element, and the gradients of those that networks use.

use minitorch_kernels::work::{Comparison, MapOp};

use super::checks::{fitting_factor, not_bool};
use super::{Backend, Destination};
use crate::dtype::{Category, category};
use crate::iterator::Promotion::{Common, ToBool, ToFloat};
use crate::ops::aten;
use crate::{DType, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Backend) {
    ops.implement(aten::neg, |to, x| {
        to.map_exactly(MapOp::Neg, Common, &[not_bool(x)?])
    });
    ops.implement(aten::abs, |to, x| abs(to, x));
    ops.implement(aten::sign, |to, x| {
        to.map_exactly(MapOp::Sign, Common, &[x])
    });
    ops.implement(aten::floor, |to, x| round(to, MapOp::Floor, x));
    ops.implement(aten::ceil, |to, x| round(to, MapOp::Ceil, x));
    ops.implement(aten::round, |to, x| round(to, MapOp::Round, x));
    ops.implement(aten::reciprocal, |to, x| {
        to.map(MapOp::Div, ToFloat, &[&Tensor::wrapped_number(1)?, x])
    });
    ops.implement(aten::conj_physical, |to, x| {
        let is_complex = category(x.dtype()) == Category::Complex;
        let op = if is_complex { MapOp::Conj } else { MapOp::Copy };
        to.map(op, Common, &[x])
    });

    ops.implement(aten::exp, |to, x| to.map(MapOp::Exp, ToFloat, &[x]));
    ops.implement(aten::expm1, |to, x| to.map(MapOp::Expm1, ToFloat, &[x]));
    ops.implement(aten::log, |to, x| to.map(MapOp::Log, ToFloat, &[x]));
    ops.implement(aten::log1p, |to, x| to.map(MapOp::Log1p, ToFloat, &[x]));
    ops.implement(aten::log2, |to, x| to.map(MapOp::Log2, ToFloat, &[x]));
    ops.implement(aten::log10, |to, x| to.map(MapOp::Log10, ToFloat, &[x]));
    ops.implement(aten::sqrt, |to, x| to.map(MapOp::Sqrt, ToFloat, &[x]));
    ops.implement(aten::rsqrt, |to, x| to.map(MapOp::Rsqrt, ToFloat, &[x]));
    ops.implement(aten::sin, |to, x| to.map(MapOp::Sin, ToFloat, &[x]));
    ops.implement(aten::cos, |to, x| to.map(MapOp::Cos, ToFloat, &[x]));
    ops.implement(aten::tanh, |to, x| to.map(MapOp::Tanh, ToFloat, &[x]));
    ops.implement(aten::erf, |to, x| to.map(MapOp::Erf, ToFloat, &[x]));
    ops.implement(aten::sigmoid, |to, x| to.map(MapOp::Sigmoid, ToFloat, &[x]));

    ops.implement(aten::logical_not, |to, x| is_zero(to, x));
    ops.implement(aten::bitwise_not, |to, x| match x.dtype() {
        DType::Bool => is_zero(to, x),
        _ => to.map_exactly(MapOp::BitXor, Common, &[x, &Tensor::wrapped_number(-1)?]),
    });

    ops.implement(aten::relu, |to, x| {
        to.map_exactly(MapOp::Relu, Common, &[not_bool(x)?])
    });
    ops.implement(aten::silu, |to, x| {
        to.map_exactly(MapOp::Silu, Common, &[x])
    });
    ops.implement(aten::gelu, |to, (x, approximate)| {
        let op = gelu(approximate, MapOp::Gelu, MapOp::GeluTanh)?;
        to.map_exactly(op, Common, &[x])
    });
    register_gradients(ops);
}

fn register_gradients(ops: &Backend) {
    ops.implement(aten::threshold_backward, |to, (grad, x, threshold)| {
        let threshold = fitting_factor(threshold, &[x, grad])?;
        to.map(MapOp::ThresholdBackward(threshold), Common, &[x, grad])
    });
    ops.implement(aten::tanh_backward, |to, (grad, y)| {
        to.map(MapOp::TanhBackward, Common, &[grad, y])
    });
    ops.implement(aten::sigmoid_backward, |to, (grad, y)| {
        to.map(MapOp::SigmoidBackward, Common, &[grad, y])
    });
    ops.implement(aten::silu_backward, |to, (grad, x)| {
        to.map(MapOp::SiluBackward, Common, &[grad, x])
    });
    ops.implement(aten::gelu_backward, |to, (grad, x, approximate)| {
        let op = gelu(approximate, MapOp::GeluBackward, MapOp::GeluTanhBackward)?;
        to.map(op, Common, &[grad, x])
    });
}

fn abs(to: Destination, x: &Tensor) -> Result<Tensor> {
    if category(x.dtype()) != Category::Complex {
        return to.map_exactly(MapOp::Abs, Common, &[x]);
    }
    ensure!(
        to.out.is_none_or(|out| !std::ptr::eq(out, x)),
        Runtime,
        "the result is real, so it cannot replace a {} tensor.\nUse `abs`.",
        x.dtype()
    );
    // The kernel's result is as complex as its input, with imaginary parts of 0.
    let to_new = Destination { out: None, ..to };
    let magnitudes = to_new.map(MapOp::Abs, Common, &[x])?.real()?;
    to.map(MapOp::Copy, Common, &[&magnitudes])
}

/// Integers are whole already.
fn round(to: Destination, op: MapOp, x: &Tensor) -> Result<Tensor> {
    let op = if category(x.dtype()) == Category::Integer {
        MapOp::Copy
    } else {
        op
    };
    to.map_exactly(op, Common, &[x])
}

fn is_zero(to: Destination, x: &Tensor) -> Result<Tensor> {
    let zero = Tensor::wrapped_number(false)?;
    to.map(MapOp::Compare(Comparison::Eq), ToBool, &[x, &zero])
}

fn gelu(approximate: &str, exact: MapOp, with_tanh: MapOp) -> Result<MapOp> {
    match approximate {
        "none" => Ok(exact),
        "tanh" => Ok(with_tanh),
        _ => bail!(
            Runtime,
            "approximate is {approximate:?}.\nExpected \"none\" or \"tanh\"."
        ),
    }
}
