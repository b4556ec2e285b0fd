//! The derivatives of activations, and of the operators that compute those derivatives.

use std::f64::consts::TAU;

use super::{derive, flat};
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
}

/// Each of these operators multiplies a gradient, `first`, by a slope.
fn register_second(ops: &Operators) {
    derive(
        ops,
        aten::threshold_backward,
        |node, (first, x, threshold)| {
            node.input(first, [x], move |grad, [x]| {
                x.threshold_backward(grad, threshold)
            });
            node.input(x, [], flat);
        },
    );
    derive(ops, aten::tanh_backward, |node, (first, y)| {
        node.input(first, [y], |grad, [y]| Tensor::tanh_backward(grad, y));
        node.input(y, [first, y], |grad, [first, y]| {
            grad.mul(first)?.mul(y.mul(-2)?)
        });
    });
    derive(ops, aten::sigmoid_backward, |node, (first, y)| {
        node.input(first, [y], |grad, [y]| Tensor::sigmoid_backward(grad, y));
        node.input(y, [first, y], |grad, [first, y]| {
            grad.mul(first)?.mul(y.mul(-2)?.add(1)?)
        });
    });
    derive(ops, aten::silu_backward, |node, (first, x)| {
        node.input(first, [x], |grad, [x]| x.silu_backward(grad));
        node.input(x, [first, x], |grad, [first, x]| {
            grad.mul(first)?.mul(gated_curvature(x, 1.0, 0.0)?)
        });
    });
    derive(ops, aten::gelu_backward, |node, (first, x, approximate)| {
        let (is_exact, approximate) = (approximate == "none", approximate.to_owned());
        node.input(first, [x], move |grad, [x]| {
            x.gelu_backward_with(grad, &approximate)
        });
        node.input(x, [first, x], move |grad, [first, x]| {
            grad.mul(first)?.mul(gelu_curvature(x, is_exact)?)
        });
    });
}

/// Returns the second derivative of `gelu`.
fn gelu_curvature(x: &Tensor, is_exact: bool) -> Result<Tensor> {
    let peak = TAU.sqrt().recip();
    if !is_exact {
        return gated_curvature(x, 4.0 * peak, 4.0 * peak * 0.044715);
    }
    let square = x.mul(x)?;
    square
        .mul(-0.5)?
        .exp()?
        .mul(peak)?
        .mul(square.neg()?.add(2)?)
}

/// Returns the second derivative of `x * sigmoid(linear * x + cubic * x^3)`.
fn gated_curvature(x: &Tensor, linear: f64, cubic: f64) -> Result<Tensor> {
    let term = x.mul(x)?.mul(cubic)?;
    let sigmoid = term.add(linear)?.mul(x)?.sigmoid()?;
    let slope = term.mul(3)?.add(linear)?;
    let bend = sigmoid.mul(-2)?.add(1)?.mul(slope.pow(2)?)?.mul(x)?;
    Tensor::sigmoid_backward(&bend.add_with(&slope, 2)?.add_with(&term, 6)?, &sigmoid)
}
