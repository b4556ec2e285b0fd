//! The derivatives of the operators that cut a tensor into several views.
//!
//! The pieces share one node, which joins their gradients once. A node for each piece would make a
//! gradient of the full size for each, and the cost would grow with the square of their number.

use super::common::zeros;
use super::derive::derive_view;
use crate::autograd::recorder::Recorder;
use crate::layout::Dims;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor};

pub(super) fn register(ops: &Operators) {
    derive_view(ops, aten::unbind, |node, (x, dim)| {
        joined(node, x, move |grads| Tensor::stack_with(grads, dim));
    });
    derive_view(ops, aten::split, |node, (x, _, dim)| {
        joined(node, x, move |grads| Tensor::cat_with(grads, dim));
    });
    derive_view(ops, aten::split_with_sizes, |node, (x, _, dim)| {
        joined(node, x, move |grads| Tensor::cat_with(grads, dim));
    });
}

/// Gives `node` the formula for cutting `x` into the pieces `node.results()`, through
/// [`Recorder::inputs`]. It saves no tensor.
///
/// The gradient of `x` is what `join` makes of a gradient for every piece. A piece that went unused
/// needs [`zeros`] of its own sizes, with the dtype and device of the other gradients.
fn joined(
    node: &mut Recorder,
    x: &Tensor,
    join: impl Fn(&[Tensor]) -> Result<Tensor> + Send + Sync + 'static,
) {
    // exercise: autograd/pieces
    let pieces = node.results().iter();
    let piece_sizes: Vec<_> = pieces.map(|piece| Dims::from(piece.sizes())).collect();
    node.inputs([Some(x)], move |grads, _, _| {
        let Some(model) = grads.iter().flatten().next() else {
            return Ok([None]);
        };
        let zero = zeros(&[], model)?;
        let mut parts = Vec::with_capacity(grads.len());
        for (grad, sizes) in grads.iter().zip(&piece_sizes) {
            parts.push(match grad {
                Some(grad) => grad.clone(),
                None => zero.expand(&sizes[..])?,
            });
        }
        Ok([Some(join(&parts)?)])
    });
    // end exercise
}
