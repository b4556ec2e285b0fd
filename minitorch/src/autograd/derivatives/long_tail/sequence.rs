//! The derivatives of the one loss and the one embedding that are not composed.

use crate::Tensor;
use crate::autograd::derivatives::derive::derive_as_is;
use crate::ops::{Operators, aten};

pub(super) fn register(ops: &Operators) {
    derive_as_is(ops, aten::_binary_cross_entropy, |node, (x, target)| {
        node.input(x, [x, target], |grad, [x, target]| {
            // The bound keeps the gradient finite for a probability of exactly 0 or 1.
            let variance = (x * (1 - x))?.clamp_min(1e-12_f32)?;
            grad * (x - target) / variance
        });
        node.input(target, [x], |grad, [x]| grad * ((1 - x) / x)?.log());
    });
    derive_as_is(ops, aten::_embedding_by_frequency, |node, args| {
        let (table, indices, padding) = args;
        let row_count = table.sizes()[0];
        node.input(table, [indices], move |grad, [indices]| {
            Tensor::embedding_dense_backward(grad, indices, row_count, padding, true)
        });
    });
}
