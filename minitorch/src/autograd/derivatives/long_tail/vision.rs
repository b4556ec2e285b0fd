//! The derivatives of convolution and batch normalisation.
//!
//! As in `fused.rs`, each calls a backward operator that a back end may override too.

use crate::Tensor;
use crate::autograd::derivatives::derive::derive_as_is;
use crate::autograd::recorder::Recorder;
use crate::ops::long_tail::vision::batch_norm::statistics;
use crate::ops::table::Signature;
use crate::ops::{IntList, Operators, aten};

pub(super) fn register(ops: &Operators) {
    derive_as_is(ops, aten::convolution, |node, args| convolution(node, args));
    derive_as_is(ops, aten::native_batch_norm, |node, args| {
        batch_norm(node, args)
    });
}

fn convolution(node: &mut Recorder, args: <aten::convolution as Signature>::Args<'_>) {
    let (x, weight, bias, stride, padding, dilation, transposed, output_padding, groups) = args;
    let inputs = [Some(x), Some(weight), bias];
    let steps = [stride, padding, dilation, output_padding].map(Vec::from);
    let bias_sizes = bias.map(|bias| bias.sizes().to_ints());
    let x = node.save(x);
    let weight = node.save(weight);
    node.inputs(inputs, move |grads, saved, needed| {
        let Some(grad) = &grads[0] else {
            return Ok([None, None, None]);
        };
        let [stride, padding, dilation, output_padding] = &steps;
        let gradients = Tensor::convolution_backward(
            grad,
            &saved.get(x)?,
            &saved.get(weight)?,
            bias_sizes.as_deref(),
            stride,
            padding,
            dilation,
            transposed,
            output_padding,
            groups,
            needed,
        )?;
        Ok(<[Tensor; 3]>::from(gradients).map(Some))
    });
}

fn batch_norm(node: &mut Recorder, args: <aten::native_batch_norm as Signature>::Args<'_>) {
    let (x, weight, bias, running_mean, running_var, training, _, eps) = args;
    let inputs = [Some(x), weight, bias];
    let [mean, rstd] = [1, 2].map(|output_nr| {
        node.mark_non_differentiable(output_nr);
        node.save(&node.result_at(output_nr))
    });
    // In training the gradients do not depend on these, and the next call will write to them.
    let [running_mean, running_var] = [running_mean, running_var]
        .map(|running| running.filter(|_| !training).map(|it| node.save(it)));
    let x = node.save(x);
    let weight = weight.map(|weight| node.save(weight));
    node.inputs(inputs, move |grads, saved, needed| {
        let Some(grad) = &grads[0] else {
            return Ok([None, None, None]);
        };
        let x = saved.get(x)?;
        let mut used = [saved.get(mean)?, saved.get(rstd)?];
        // A second derivative must see that the statistics depend on `x`, and half precision is too
        // coarse for them.
        if training && (x.would_be_recorded() || used[0].dtype() != x.dtype().compute_type()) {
            used = statistics(&x, eps)?;
        }
        let gradients = Tensor::native_batch_norm_backward(
            grad,
            &x,
            saved.get_optional(weight)?.as_ref(),
            saved.get_optional(running_mean)?.as_ref(),
            saved.get_optional(running_var)?.as_ref(),
            Some(&used[0]),
            Some(&used[1]),
            training,
            eps,
            needed,
        )?;
        Ok(<[Tensor; 3]>::from(gradients).map(Some))
    });
}
