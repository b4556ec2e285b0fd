//! The derivatives of matrix products.

use super::derive::derive;
use crate::autograd::recorder::{Recorder, scaled};
use crate::ops::{Operators, aten};
use crate::{Result, Tensor};

pub(super) fn register(ops: &Operators) {
    derive(ops, aten::mm, |node, (a, b)| product(node, a, b));
    derive(ops, aten::addmm, |node, (bias, a, b, beta, alpha)| {
        product(node, a, b);
        node.scale(alpha);
        node.input(bias, [], move |grad, []| scaled(grad, beta));
    });
    derive(ops, aten::bmm, |node, (a, b)| {
        node.input(a, [b], |grad, [b]| contract(grad, b, 2));
        node.input(b, [a], |grad, [a]| contract(a, grad, 1));
    });
}

/// Sums the products of two batches of matrices over a dimension that they share.
fn contract(x: &Tensor, y: &Tensor, shared: i64) -> Result<Tensor> {
    x.transpose(shared, 2)?.bmm(&y.transpose(shared, 1)?)
}

/// Gives `node` the formulas for the factors of `a @ b`, where `a` is `[n, k]` and `b` is `[k, m]`.
///
/// Each formula saves only the tensor that it needs.
fn product(node: &mut Recorder, a: &Tensor, b: &Tensor) {
    // exercise: autograd/mm
    node.input(a, [b], |grad, [b]| grad.mm(&b.t()?));
    // A gradient laid out like a transposed weight can become its `grad` without a copy.
    if b.is_contiguous() {
        node.input(b, [a], |grad, [a]| a.t()?.mm(grad));
    } else {
        node.input(b, [a], |grad, [a]| grad.t()?.mm(a)?.t());
    }
    // end exercise
}
