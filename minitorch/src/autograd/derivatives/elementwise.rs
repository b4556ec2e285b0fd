//! The derivatives of elementwise operators. In a formula of one operand, `y` is the result.

use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, LN_10};

use super::common::{flat, unchanged};
use super::derive::{derive, derive_as_is, never_record};
use crate::autograd::recorder::{Recorder, scaled};
use crate::dtype::{Category, category};
use crate::ops::{Operators, aten};
use crate::{Result, Tensor};

pub(super) fn register(ops: &Operators) {
    register_unary(ops);
    register_smooth(ops);
    register_arithmetic(ops);
    register_selection(ops);
    register_extremes(ops);
    register_masks(ops);
}

fn register_unary(ops: &Operators) {
    derive(ops, aten::neg, |node, x| {
        node.input(x, [], |grad, []| -grad);
    });
    derive(ops, aten::exp, |node, x| {
        node.input(x, [&node.result()], |grad, [y]| grad * y);
    });
    derive(ops, aten::expm1, |node, x| {
        node.input(x, [&node.result()], |grad, [y]| grad * (y + 1));
    });
    derive(ops, aten::log1p, |node, x| {
        node.input(x, [x], |grad, [x]| grad / (x + 1));
    });
    derive(ops, aten::log2, |node, x| {
        node.input(x, [x], |grad, [x]| grad / (x * LN_2))
    });
    derive(ops, aten::log10, |node, x| {
        node.input(x, [x], |grad, [x]| grad / (x * LN_10))
    });
    derive(ops, aten::erf, |node, x| {
        node.input(x, [x], |grad, [x]| {
            let bell = (x * x)?.neg()?.exp()?;
            bell * FRAC_2_SQRT_PI * grad
        });
    });
    derive(ops, aten::sign, |node, x| node.input(x, [], flat));
    derive(ops, aten::floor, |node, x| node.input(x, [], flat));
    derive(ops, aten::ceil, |node, x| node.input(x, [], flat));
    derive(ops, aten::round, |node, x| node.input(x, [], flat));
    derive_as_is(ops, aten::abs, |node, x| {
        node.input(x, [x], |grad, [x]| grad * direction(x));
    });
    derive_as_is(ops, aten::conj_physical, |node, x| {
        node.input(x, [], |grad, []| grad.conj_physical());
    });
}

/// Gives `log`, `sqrt`, `rsqrt`, `reciprocal`, `sin` and `cos` their derivatives.
///
/// `sqrt`, `rsqrt` and `reciprocal` save only their result, and the others only their operand.
fn register_smooth(ops: &Operators) {
    // exercise: autograd/unary
    derive(ops, aten::log, |node, x| {
        node.input(x, [x], |grad, [x]| grad / x);
    });
    derive(ops, aten::sqrt, |node, x| {
        node.input(x, [&node.result()], |grad, [y]| grad / (y * 2));
    });
    derive(ops, aten::rsqrt, |node, x| {
        node.input(x, [&node.result()], |grad, [y]| {
            let cube = (y * y * y)?;
            grad * -0.5 * cube
        });
    });
    derive(ops, aten::reciprocal, |node, x| {
        node.input(x, [&node.result()], |grad, [y]| -grad * (y * y)?);
    });
    derive(ops, aten::sin, |node, x| {
        node.input(x, [x], |grad, [x]| grad * x.cos());
    });
    derive(ops, aten::cos, |node, x| {
        node.input(x, [x], |grad, [x]| grad * -x.sin()?);
    });
    // end exercise
}

fn register_arithmetic(ops: &Operators) {
    derive(ops, aten::add, |node, (x, y, alpha)| {
        node.input(x, [], unchanged);
        node.input(y, [], move |grad, []| scaled(grad, alpha));
    });
    derive(ops, aten::sub, |node, (x, y, alpha)| {
        node.input(x, [], unchanged);
        node.input(y, [], move |grad, []| scaled(grad, alpha)?.neg());
    });
    derive(ops, aten::mul, |node, (x, y)| {
        node.input(x, [y], |grad, [y]| grad * y);
        node.input(y, [x], |grad, [x]| grad * x);
    });
    derive(ops, aten::div, |node, (x, y)| quotient(node, x, y));
    derive(ops, aten::div_rounded, |node, (x, y, mode)| match mode {
        Some(_) => both_flat(node, x, y),
        None => quotient(node, x, y),
    });
    derive(ops, aten::remainder, |node, (x, y)| {
        node.input(x, [], unchanged);
        node.input(y, [x, y], |grad, [x, y]| {
            -grad * x.div_rounded(y, "floor")?
        });
    });
    derive(ops, aten::pow, |node, (x, exponent)| {
        node.input(x, [x, exponent], pow_by_base);
        node.input(exponent, [x, exponent, &node.result()], pow_by_exponent);
    });
    derive(ops, aten::lerp_tensor, |node, (x, end, weight)| {
        node.input(x, [weight], |grad, [weight]| grad * (1 - weight));
        node.input(end, [weight], |grad, [weight]| grad * weight);
        node.input(weight, [x, end], |grad, [x, end]| grad * (end - x));
    });
    derive(ops, aten::lerp, |node, (x, end, weight)| {
        node.input(x, [], move |grad, []| grad * (1.0 - weight.to::<f64>()));
        node.input(end, [], move |grad, []| grad * weight);
    });
    // `value` is there to bring the product into range, so it is not left until last.
    derive(ops, aten::addcmul, |node, (x, a, b, value)| {
        node.input(x, [], unchanged);
        node.input(a, [b], move |grad, [b]| grad * scaled(b, value));
        node.input(b, [a], move |grad, [a]| grad * scaled(a, value));
    });
    derive(ops, aten::addcdiv, |node, (x, a, b, value)| {
        node.input(x, [], unchanged);
        node.input(a, [b], move |grad, [b]| scaled(grad, value) / b);
        node.input(b, [a, b], move |grad, [a, b]| {
            -grad * (scaled(&(a / b)?, value) / b)?
        });
    });
}

fn register_extremes(ops: &Operators) {
    derive(ops, aten::maximum, |node, (x, y)| {
        to_the_chosen(node, x, y, |x, y| x.lt(y));
    });
    derive(ops, aten::minimum, |node, (x, y)| {
        to_the_chosen(node, x, y, |x, y| x.gt(y));
    });
}

/// Gives derivatives to the operators that choose each element from one of several places.
///
/// - `r#where` takes `(condition, x, y)`, and is `x` where the condition holds and `y` elsewhere.
/// - `masked_fill` takes `(x, mask, value)`, and is `x` where the mask is false.
/// - `clamp` takes `(x, min, max)`. Each bound is an `Option<Scalar>`. An element that lies exactly
///   on a bound keeps its gradient. A NaN is not between the bounds, and gets 0.
///
/// An element that was not chosen gets exactly 0, even if the result's gradient is infinite there.
fn register_selection(ops: &Operators) {
    // exercise: autograd/selection
    derive(ops, aten::r#where, |node, (condition, x, y)| {
        node.input(x, [condition], |grad, [condition]| {
            grad.r#where(condition, 0)
        });
        node.input(y, [condition], |grad, [condition]| {
            grad.r#where(&condition.logical_not()?, 0)
        });
    });
    derive(ops, aten::masked_fill, |node, (x, mask, _)| {
        node.input(x, [mask], |grad, [mask]| grad.masked_fill(mask, 0));
    });
    derive(ops, aten::clamp, |node, (x, min, max)| {
        let min = min.unwrap_or(f64::NEG_INFINITY.into());
        let max = max.unwrap_or(f64::INFINITY.into());
        node.input(x, [x], move |grad, [x]| {
            let is_inside = x.ge(min)?.bitwise_and(x.le(max)?)?;
            grad.r#where(&is_inside, 0)
        });
    });
    // end exercise
}

/// A `bool` has no gradient, but the in-place variants write their 0s and 1s to floats.
fn register_masks(ops: &Operators) {
    derive(ops, aten::eq, |node, (x, y)| both_flat(node, x, y));
    derive(ops, aten::ne, |node, (x, y)| both_flat(node, x, y));
    derive(ops, aten::lt, |node, (x, y)| both_flat(node, x, y));
    derive(ops, aten::le, |node, (x, y)| both_flat(node, x, y));
    derive(ops, aten::gt, |node, (x, y)| both_flat(node, x, y));
    derive(ops, aten::ge, |node, (x, y)| both_flat(node, x, y));
    // PyTorch's autograd does not see these at all.
    never_record(ops, aten::logical_and);
    never_record(ops, aten::logical_or);
    never_record(ops, aten::logical_not);
}

fn both_flat(node: &mut Recorder, x: &Tensor, y: &Tensor) {
    node.input(x, [], flat);
    node.input(y, [], flat);
}

/// Gives `node` the formulas for `x / y`. Each saves only the operands that it needs.
///
/// They must not compute `y * y`, which can overflow where the derivative itself does not.
fn quotient(node: &mut Recorder, x: &Tensor, y: &Tensor) {
    // exercise: autograd/quotient
    node.input(x, [y], |grad, [y]| grad / y);
    node.input(y, [x, y], |grad, [x, y]| -grad * (x / y / y)?);
    // end exercise
}

/// Returns `x / abs(x)`, and 0 at 0: PyTorch's `sgn`.
pub(super) fn direction(x: &Tensor) -> Result<Tensor> {
    if category(x.dtype()) != Category::Complex {
        return x.sign();
    }
    let is_zero = x.logical_not()?;
    x / x.abs()?.masked_fill(&is_zero, f64::INFINITY)
}

/// Gives `node` the formulas for `maximum(x, y)` or `minimum(x, y)`.
///
/// `loses(a, b)` is a mask of the places where `b` is chosen over `a`. An operand gets 0 where it
/// loses, half of the gradient where the two are equal, and all of it elsewhere.
/// The 0 is exact, even if the gradient is infinite there.
fn to_the_chosen(
    node: &mut Recorder,
    x: &Tensor,
    y: &Tensor,
    loses: fn(&Tensor, &Tensor) -> Result<Tensor>,
) {
    // exercise: autograd/maximum
    for (own, other) in [(x, y), (y, x)] {
        node.input(own, [own, other], move |grad, [own, other]| {
            let is_tie = own.eq(other)?;
            let if_chosen = (grad / 2)?.r#where(&is_tie, grad)?;
            if_chosen.masked_fill(&loses(own, other)?, 0)
        });
    }
    // end exercise
}

/// `x^0` is constant, though `0 * x^-1` would be NaN at 0.
fn pow_by_base(grad: &Tensor, [x, exponent]: [&Tensor; 2]) -> Result<Tensor> {
    if !exponent.is_wrapped_number() {
        let derivative = (exponent * x.pow(exponent + -1))?;
        return (grad * derivative)?.r#where(&exponent.ne(0)?, 0);
    }
    let n = exponent.get(&[])?.to::<f64>();
    if n == 0.0 {
        return grad.zeros_like();
    }
    grad * (x.pow(n - 1.0)? * n)
}

/// `0^n` is constant for `n` above 0, though `0 * log(0)` would be NaN. PyTorch includes `n` of 0.
fn pow_by_exponent(grad: &Tensor, [x, exponent, y]: [&Tensor; 3]) -> Result<Tensor> {
    // A copy, because a plain number would make its logarithm `float32`.
    let x = x.to_copy_options().dtype(y.dtype()).call()?;
    let is_constant = x.eq(0)?.bitwise_and(exponent.ge(0)?)?;
    let derivative = (y * x.log())?.masked_fill(&is_constant, 0)?;
    grad * derivative
}
