//! The derivatives of activations, and of the operators that compute those derivatives.

use std::f64::consts::TAU;

use super::common::flat;
use super::derive::derive;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor};

pub(super) fn register(ops: &Operators) {
    derive(ops, aten::relu, |node, x| {
        node.input(x, [&node.result()], |grad, [y]| {
            y.threshold_backward(grad, 0)
        });
    });
    derive(ops, aten::tanh, |node, x| {
        node.input(x, [&node.result()], |grad, [y]| {
            Tensor::tanh_backward(grad, y)
        });
    });
    derive(ops, aten::sigmoid, |node, x| {
        node.input(x, [&node.result()], |grad, [y]| {
            Tensor::sigmoid_backward(grad, y)
        });
    });
    derive(ops, aten::silu, |node, x| {
        node.input(x, [x], |grad, [x]| x.silu_backward(grad))
    });
    derive(ops, aten::gelu, |node, (x, approximate)| {
        let approximate = approximate.to_owned();
        node.input(x, [x], move |grad, [x]| {
            x.gelu_backward_with(grad, &approximate)
        });
    });
    register_second(ops);
    register_gated_second(ops);
}

/// Gives derivatives to the operators that the formulas of `relu`, `tanh` and `sigmoid` call.
///
/// | Operator | Takes | Computes | Is called as |
/// |---|---|---|---|
/// | `threshold_backward` | `(first, x, threshold)` | `first` where `x > threshold`, else 0 | `x.threshold_backward(first, threshold)` |
/// | `tanh_backward` | `(first, y)` | `first * (1 - y * y)` | `Tensor::tanh_backward(first, y)` |
/// | `sigmoid_backward` | `(first, y)` | `first * y * (1 - y)` | `Tensor::sigmoid_backward(first, y)` |
///
/// Both tensors of each need a formula. [`flat`] is the one for a derivative of 0.
fn register_second(ops: &Operators) {
    // exercise: inplace/second
    derive(ops, aten::threshold_backward, |node, args| {
        let (first, x, threshold) = args;
        node.input(first, [x], move |grad, [x]| {
            x.threshold_backward(grad, threshold)
        });
        node.input(x, [], flat);
    });
    derive(ops, aten::tanh_backward, |node, (first, y)| {
        node.input(first, [y], |grad, [y]| Tensor::tanh_backward(grad, y));
        node.input(y, [first, y], |grad, [first, y]| -2 * y * first * grad);
    });
    derive(ops, aten::sigmoid_backward, |node, (first, y)| {
        node.input(first, [y], |grad, [y]| Tensor::sigmoid_backward(grad, y));
        node.input(y, [first, y], |grad, [first, y]| {
            grad * first * (1 - (2 * y)?)?
        });
    });
    // end exercise
}

/// Each of these operators multiplies a gradient, `first`, by a derivative.
fn register_gated_second(ops: &Operators) {
    derive(ops, aten::silu_backward, |node, (first, x)| {
        node.input(first, [x], |grad, [x]| x.silu_backward(grad));
        node.input(x, [first, x], |grad, [first, x]| {
            grad * first * gated_curvature(x, 1.0, 0.0)?
        });
    });
    derive(ops, aten::gelu_backward, |node, (first, x, approximate)| {
        let is_exact = approximate == "none";
        let approximate = approximate.to_owned();
        node.input(first, [x], move |grad, [x]| {
            x.gelu_backward_with(grad, &approximate)
        });
        node.input(x, [first, x], move |grad, [first, x]| {
            grad * first * gelu_curvature(x, is_exact)?
        });
    });
}

/// Returns the second derivative of `gelu`.
fn gelu_curvature(x: &Tensor, is_exact: bool) -> Result<Tensor> {
    let peak = TAU.sqrt().recip();
    if !is_exact {
        return gated_curvature(x, 4.0 * peak, 4.0 * peak * 0.044715);
    }
    let square = (x * x)?;
    let density = ((&square * -0.5)?.exp()? * peak)?;
    density * (2 - square)
}

/// Returns the second derivative of `x * sigmoid(u)`, where `u` is `linear * x + cubic * x^3`.
///
/// That is `sigmoid'(u) * (2 u' + x u'' + x u'^2 (1 - 2 sigmoid(u)))`.
fn gated_curvature(x: &Tensor, linear: f64, cubic: f64) -> Result<Tensor> {
    let quadratic = (x * cubic * x)?;
    let u = ((&quadratic + linear) * x)?;
    let du = ((&quadratic * 3)? + linear)?;
    let gate = u.sigmoid()?;
    // This is `1 - gate`, which a subtraction would round to 0 for a large `u`.
    let complement = (-u)?.sigmoid()?;
    let dgate = (&gate * &complement)?;
    let first_order = (&dgate * (2 * &du + (6 * quadratic)?))?;
    // `dgate` comes first, so that it is 0 before the other factors can overflow.
    let second_order = (dgate * x * &du * &du * (complement - gate)?)?;
    first_order + second_order
}
