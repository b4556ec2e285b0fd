//! The derivatives of `ops/long_tail/linalg/`.

use crate::autograd::derivatives::composites::through_norm;
use crate::autograd::derivatives::derive::derive;
use crate::ops::long_tail::linalg::distances::for_each_block;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor};

pub(super) fn register(ops: &Operators) {
    derive(ops, aten::cdist_forward, |node, (a, b, p, _)| {
        let saved = [a, b, &node.result()];
        node.input(a, saved, move |grad, [a, b, distances]| {
            through_distances(grad, [a, b], distances, p)
        });
        // A distance is symmetric, so the two operands can change places.
        node.input(b, saved, move |grad, [a, b, distances]| {
            let grad = grad.matrix_transpose()?;
            through_distances(&grad, [b, a], &distances.matrix_transpose()?, p)
        });
    });
}

/// Returns the gradient of `a`. It computes the differences again, a block at a time.
fn through_distances(
    grad: &Tensor,
    [a, b]: [&Tensor; 2],
    distances: &Tensor,
    p: f64,
) -> Result<Tensor> {
    let mut blocks = Vec::new();
    for_each_block(a, b, |start, differences| {
        let rows = differences.size(-3)?;
        let grad = grad.narrow(-2, start, rows)?.unsqueeze(-1)?;
        let distances = distances.narrow(-2, start, rows)?.unsqueeze(-1)?;
        let gradients = if p.is_infinite() {
            // Unlike a norm, PyTorch's `cdist` gives each of several maxima the whole gradient.
            let is_largest = differences.abs()?.eq(&distances)?;
            (differences.sign()? * grad * is_largest)?
        } else {
            through_norm(&grad, &differences, &distances, p, &[-1])?
        };
        blocks.push(gradients.sum_dims([-2])?);
        Ok(())
    })?;
    if blocks.is_empty() {
        return a.zeros_like();
    }
    Tensor::cat_with(&blocks, -2)
}
