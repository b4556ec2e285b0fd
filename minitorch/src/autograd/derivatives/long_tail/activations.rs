//! The derivatives of `ops/long_tail/activations.rs`.

use crate::autograd::derivatives::derive::derive_as_is;
use crate::ops::layers::operands::widened;
use crate::ops::{Operators, aten};

pub(super) fn register(ops: &Operators) {
    register_straight(ops);
    register_smooth(ops);
}

/// At a corner, each takes the side that PyTorch takes.
fn register_straight(ops: &Operators) {
    derive_as_is(ops, aten::hardtanh, |node, (x, min, max)| {
        node.input(x, [x], move |grad, [x]| {
            let is_flat = x.le(min)?.logical_or(&x.ge(max)?)?;
            grad.r#where(&is_flat.logical_not()?, 0)
        });
    });
    derive_as_is(ops, aten::hardsigmoid, |node, x| {
        node.input(x, [x], |grad, [x]| (grad / 6)?.r#where(&x.abs()?.lt(3)?, 0));
    });
    derive_as_is(ops, aten::hardswish, |node, x| {
        node.input(x, [x], |grad, [x]| {
            let on_curve = (grad * ((widened(x)? / 3)? + 0.5))?;
            let on_line = grad.r#where(&x.gt(0)?, 0)?;
            on_line.r#where(&x.abs()?.ge(3)?, on_curve)
        });
    });
    derive_as_is(ops, aten::leaky_relu, |node, (x, slope)| {
        node.input(x, [x], move |grad, [x]| {
            grad.r#where(&x.gt(0)?, grad * slope)
        });
    });
}

fn register_smooth(ops: &Operators) {
    derive_as_is(ops, aten::elu, |node, (x, alpha, scale, input_scale)| {
        node.input(x, [x], move |grad, [x]| {
            // Without the `where`, an overflow would put NaN into the second derivative.
            let exponent = (widened(x)?.r#where(&x.lt(0)?, 0)? * input_scale)?;
            let below = (exponent.exp()? * (alpha.to::<f64>() * input_scale.to::<f64>()))?;
            (grad * scale)? * below.r#where(&x.le(0)?, 1)
        });
    });
    derive_as_is(ops, aten::softplus, |node, (x, beta, threshold)| {
        node.input(x, [x], move |grad, [x]| {
            let scaled = (widened(x)? * beta)?;
            grad.r#where(&scaled.gt(threshold)?, grad * scaled.sigmoid())
        });
    });
    derive_as_is(ops, aten::log_sigmoid, |node, x| {
        node.input(x, [x], |grad, [x]| grad * widened(x)?.neg()?.sigmoid());
    });
    derive_as_is(ops, aten::mish, |node, x| {
        node.input(x, [x], |grad, [x]| {
            let x = widened(x)?;
            let gate = x.softplus()?.tanh()?;
            let gate_derivative = (x.sigmoid()? * (1 - gate.square()?))?;
            grad * (gate + x * gate_derivative)
        });
    });
}
