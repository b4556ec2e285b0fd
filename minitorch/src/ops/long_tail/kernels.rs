//! Elementwise operators that have kernels. Each back end registers them with those of the chapters.

use minitorch_kernels::work::{MapOp, Special};

use super::floats::check_real;
use crate::dtype::{Category, category};
use crate::iterator::Promotion::{Common, ToFloat};
use crate::ops::aten;
use crate::ops::elementwise::Backend;
use crate::ops::elementwise::destination::Destination;
use crate::{Result, Tensor};

pub(in crate::ops) fn register(ops: &Backend) {
    register_unary(ops);
    register_binary(ops);
}

fn register_unary(ops: &Backend) {
    ops.implement(aten::tan, |to, x| of_floats(to, Special::Tan, &[x]));
    ops.implement(aten::asin, |to, x| of_floats(to, Special::Asin, &[x]));
    ops.implement(aten::acos, |to, x| of_floats(to, Special::Acos, &[x]));
    ops.implement(aten::atan, |to, x| of_floats(to, Special::Atan, &[x]));
    ops.implement(aten::sinh, |to, x| of_floats(to, Special::Sinh, &[x]));
    ops.implement(aten::cosh, |to, x| of_floats(to, Special::Cosh, &[x]));
    ops.implement(aten::asinh, |to, x| of_floats(to, Special::Asinh, &[x]));
    ops.implement(aten::acosh, |to, x| of_floats(to, Special::Acosh, &[x]));
    ops.implement(aten::atanh, |to, x| of_floats(to, Special::Atanh, &[x]));
    ops.implement(aten::exp2, |to, x| of_floats(to, Special::Exp2, &[x]));
    ops.implement(aten::erfc, |to, x| of_floats(to, Special::Erfc, &[x]));
    ops.implement(aten::erfcx, |to, x| of_floats(to, Special::Erfcx, &[x]));
    ops.implement(aten::erfinv, |to, x| of_floats(to, Special::Erfinv, &[x]));
    ops.implement(aten::ndtri, |to, x| of_floats(to, Special::Ndtri, &[x]));
    ops.implement(aten::lgamma, |to, x| of_floats(to, Special::Lgamma, &[x]));
    ops.implement(aten::digamma, |to, x| of_floats(to, Special::Digamma, &[x]));
    ops.implement(aten::i0e, |to, x| of_floats(to, Special::I0e, &[x]));
    ops.implement(aten::i1e, |to, x| of_floats(to, Special::I1e, &[x]));
    ops.implement(aten::trunc, |to, x| {
        let op = match category(x.dtype()) {
            Category::Integer => MapOp::Copy,
            _ => MapOp::Special(Special::Trunc),
        };
        to.map_exactly(op, Common, &[x])
    });
}

fn register_binary(ops: &Backend) {
    ops.implement(aten::atan2, |to, (y, x)| {
        of_floats(to, Special::Atan2, &[y, x])
    });
    ops.implement(aten::copysign, |to, (x, sign)| {
        of_floats(to, Special::CopySign, &[x, sign])
    });
    ops.implement(aten::zeta, |to, (s, q)| {
        of_floats(to, Special::Zeta, &[s, q])
    });
    ops.implement(aten::fmod, |to, (x, y)| as_is(to, Special::Fmod, &[x, y]));
    ops.implement(aten::gcd, |to, (x, y)| as_is(to, Special::Gcd, &[x, y]));
    ops.implement(aten::bitwise_left_shift, |to, (x, count)| {
        as_is(to, Special::ShiftLeft, &[x, count])
    });
    ops.implement(aten::bitwise_right_shift, |to, (x, count)| {
        as_is(to, Special::ShiftRight, &[x, count])
    });
    ops.implement(aten::igamma, |to, (shape, x)| {
        as_is(to, Special::GammaBelow, &[shape, x])
    });
    ops.implement(aten::igammac, |to, (shape, x)| {
        as_is(to, Special::GammaAbove, &[shape, x])
    });
    ops.implement(aten::standard_gamma_grad, |to, (shape, x)| {
        as_is(to, Special::GammaGrad, &[shape, x])
    });
    ops.implement(aten::dirichlet_grad, |to, (x, alpha, total)| {
        let by_alpha = as_is(to, Special::BetaGrad, &[x, alpha, &(total - alpha)?])?;
        by_alpha / (1 - x)
    });
    ops.implement(aten::ldexp, |to, (x, exponent)| ldexp(to, x, exponent));
}

fn of_floats(to: Destination, function: Special, inputs: &[&Tensor]) -> Result<Tensor> {
    to.map(MapOp::Special(function), ToFloat, inputs)
}

fn as_is(to: Destination, function: Special, inputs: &[&Tensor]) -> Result<Tensor> {
    to.map(MapOp::Special(function), Common, inputs)
}

fn ldexp(to: Destination, x: &Tensor, exponent: &Tensor) -> Result<Tensor> {
    check_real(exponent.dtype())?;
    let is_whole = category(exponent.dtype()) < Category::Float;
    if is_whole && category(x.dtype()) == Category::Float {
        // The power alone might overflow where the result does not.
        return as_is(to, Special::Ldexp, &[x, exponent]);
    }
    to.map(MapOp::Mul, Common, &[x, &exponent.exp2()?])
}
