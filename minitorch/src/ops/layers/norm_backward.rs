//! The gradients of layer normalisation.

use super::norm::LayerNorm;
use super::operands::{check_sizes, finished, widened};
use crate::ops::{Operators, aten};
use crate::{MemoryFormat, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(
        aten::native_layer_norm_backward,
        |(grad, x, shape, mean, rstd, weight, bias, output_mask)| {
            let layer = LayerNorm::new(x, shape, weight, bias)?;
            check_operands(&layer, grad, [mean, rstd], output_mask)?;
            let [rows, len] = layer.rows_and_len();
            let grad = widened(grad)?.reshape([rows, len])?;
            let mean = mean.reshape([rows, 1])?;
            let rstd = rstd.reshape([rows, 1])?;
            let normalized = (widened(x)?.reshape([rows, len])? - mean)?.mul(&rstd)?;
            let grad_input = || {
                let weight = weight.map(|weight| weight.reshape([len])).transpose()?;
                input_gradient(&grad, &normalized, &rstd, weight.as_ref())
            };
            gradients(&layer, output_mask, &grad, grad_input, || {
                &grad * &normalized
            })
        },
    );
}

/// Returns the gradient of a layer normalisation's input, given that of its output, `grad`.
///
/// `grad` and the result are `[rows, len]`. So is `normalized`, the input with mean 0 and variance
/// 1 in each row. `rstd`, `[rows, 1]`, is what each row was multiplied by to get that variance.
/// `weight`, `[len]`, is what `normalized` was then multiplied by, if anything.
///
/// Let `g` be the gradient of `normalized`. The result is
/// `(g - mean(g) - normalized * mean(g * normalized)) * rstd`, with a mean for each row. Adding a
/// constant to a row, or scaling it, does not change the output, so the two means remove those
/// directions from the gradient.
fn input_gradient(
    grad: &Tensor,
    normalized: &Tensor,
    rstd: &Tensor,
    weight: Option<&Tensor>,
) -> Result<Tensor> {
    // exercise: gpt/norm-backward
    let grad = match weight {
        Some(weight) => (grad * weight)?,
        None => grad.clone(),
    };
    let mean = |x: &Tensor| x.mean_dims_options([1]).keepdim(true).call();
    let grad_mean = mean(&grad)?;
    let projection = mean(&(&grad * normalized)?)?;
    (grad - grad_mean)?.addcmul_with(normalized, &projection, -1) * rstd
    // end exercise
}

/// Returns those gradients that `output_mask` asks for, with the sizes and dtypes of their operands.
///
/// `grad` and `weight_terms` are `[rows, len]`. The sums of their rows are the gradients of the bias
/// and of the weight.
pub(crate) fn gradients(
    layer: &LayerNorm,
    [wants_input, wants_weight, wants_bias]: [bool; 3],
    grad: &Tensor,
    grad_input: impl FnOnce() -> Result<Tensor>,
    weight_terms: impl FnOnce() -> Result<Tensor>,
) -> Result<(Tensor, Tensor, Tensor)> {
    let x = layer.x;
    let left_out = || Tensor::empty_with([0], x.dtype(), x.device(), None);
    let like = |operand: &Tensor, gradient: Tensor| {
        let gradient = gradient.reshape(operand.sizes())?;
        finished(gradient, operand.dtype(), MemoryFormat::Contiguous)
    };
    let grad_input = if wants_input {
        like(x, grad_input()?)?
    } else {
        left_out()?
    };
    let grad_weight = match layer.weight {
        Some(weight) if wants_weight => like(weight, weight_terms()?.sum_dims([0])?)?,
        _ => left_out()?,
    };
    let grad_bias = match layer.bias {
        Some(bias) if wants_bias => like(bias, grad.sum_dims([0])?)?,
        _ => left_out()?,
    };
    Ok((grad_input, grad_weight, grad_bias))
}

pub(crate) fn check_operands(
    layer: &LayerNorm,
    grad: &Tensor,
    [mean, rstd]: [&Tensor; 2],
    [_, wants_weight, wants_bias]: [bool; 3],
) -> Result<()> {
    check_sizes("grad_out", grad, layer.x.sizes())?;
    let sizes = layer.statistics_sizes();
    check_sizes("mean", mean, &sizes)?;
    check_sizes("rstd", rstd, &sizes)?;
    ensure!(
        (layer.weight.is_some() || !wants_weight) && (layer.bias.is_some() || !wants_bias),
        Runtime,
        "output_mask asks for the gradient of a weight or a bias that is `None`.\n\
         Pass that tensor, or leave its gradient out."
    );
    Ok(())
}
