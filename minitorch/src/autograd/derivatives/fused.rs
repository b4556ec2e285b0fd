//! The derivatives of the layers that a back end may fuse.
//!
//! Each calls a backward operator, which that back end may fuse too. Those need no formulas: in a
//! backward pass that is itself recorded, their composite kernels run, and autograd follows them.

use super::derive::derive_as_is;
use crate::Tensor;
use crate::autograd::recorder::Recorder;
use crate::ops::layers::mean_cross_entropy;
use crate::ops::layers::norm::LayerNorm;
use crate::ops::{IntList, Operators, aten};

pub fn register(ops: &Operators) {
    derive_as_is(
        ops,
        aten::native_layer_norm,
        |node, (x, shape, weight, bias, eps)| {
            layer_norm(node, x, shape, [weight, bias], eps);
        },
    );
    derive_as_is(ops, aten::_causal_softmax, |node, scores| {
        node.input(scores, [&node.result()], |grad, [weights]| {
            Tensor::_causal_softmax_backward(grad, weights)
        });
    });
    derive_as_is(
        ops,
        aten::_cross_entropy,
        |node, (scores, classes, ignored)| {
            cross_entropy(node, scores, classes, ignored);
        },
    );
}

fn layer_norm(
    node: &mut Recorder,
    x: &Tensor,
    shape: &[i64],
    [weight, bias]: [Option<&Tensor>; 2],
    eps: f64,
) {
    let inputs = [Some(x), weight, bias];
    let shape = shape.to_ints();
    let statistics = constant_results::<2>(node).map(|result| node.save(&result));
    let x = node.save(x);
    let weight = weight.map(|weight| node.save(weight));
    let bias = bias.map(|bias| node.save(bias));
    node.inputs(inputs, move |grads, saved, needed| {
        let Some(grad) = &grads[0] else {
            return Ok([None, None, None]);
        };
        let x = saved.get(x)?;
        let weight = saved.get_optional(weight)?;
        let bias = saved.get_optional(bias)?;
        // A second derivative must see that the statistics depend on `x`.
        let (mean, rstd) = if x.would_be_recorded() {
            LayerNorm::new(&x, &shape, None, None)?.statistics(eps)?
        } else {
            (saved.get(statistics[0])?, saved.get(statistics[1])?)
        };
        let gradients = Tensor::native_layer_norm_backward(
            grad,
            &x,
            &shape[..],
            &mean,
            &rstd,
            weight.as_ref(),
            bias.as_ref(),
            needed,
        )?;
        Ok(<[Tensor; 3]>::from(gradients).map(Some))
    });
}

fn cross_entropy(node: &mut Recorder, scores: &Tensor, classes: &Tensor, ignored: i64) {
    let [largest, log_sum, count] = constant_results(node);
    let saved = [scores, classes, &largest, &log_sum, &count];
    node.input(
        scores,
        saved,
        move |grad, [scores, classes, largest, log_sum, count]| {
            // A second derivative must see that the statistics depend on the scores.
            let (largest, log_sum) = if scores.would_be_recorded() {
                mean_cross_entropy::statistics(scores)?
            } else {
                (largest.clone(), log_sum.clone())
            };
            scores._cross_entropy_backward(grad, classes, &largest, &log_sum, count, ignored)
        },
    );
}

/// Returns the results after the first, which only the backward pass reads. They get no gradient.
fn constant_results<const N: usize>(node: &mut Recorder) -> [Tensor; N] {
    std::array::from_fn(|n| {
        node.mark_non_differentiable(n + 1);
        node.result_at(n + 1)
    })
}
