//! Layer normalisation.

use super::shortcuts::shortcut_for;
use super::{check_floating, check_matches, finished, widened};
use crate::ops::create::to_sizes;
use crate::ops::{Operators, aten};
use crate::{MemoryFormat, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::layer_norm, |(x, shape, weight, bias, eps)| {
        let shape = to_sizes(shape)?;
        ensure!(
            !shape.is_empty() && x.sizes().ends_with(&shape),
            Runtime,
            "normalized_shape is {shape:?}, and the input has sizes {:?}.\n\
             Expected one or more of the input's last sizes.",
            x.sizes()
        );
        check_floating(x.dtype())?;
        if let (Some(weight), Some(bias), [_]) = (weight, bias, &shape[..])
            && [weight, bias]
                .iter()
                .all(|parameter| *parameter.sizes() == *shape)
            && let Some(fused) = shortcut_for(&[x, weight, bias], |it| it.layer_norm)
        {
            return fused([x, weight, bias], eps);
        }
        let dims: Vec<usize> = (x.dim() - shape.len()..x.dim()).collect();
        let mut y = standardized(&widened(x)?, &dims, eps)?;
        if let Some(weight) = weight {
            check_parameter("weight", weight, x, &shape)?;
            y = y.mul(weight)?;
        }
        if let Some(bias) = bias {
            check_parameter("bias", bias, x, &shape)?;
            y = y.add(bias)?;
        }
        finished(y, x.dtype(), MemoryFormat::Contiguous)
    });
}

/// Brings `x` to mean 0 and variance 1 over the dimensions `dims`.
///
/// The variance is the mean of the squared differences from the mean, with no correction, and
/// `eps` is added to it under the square root. It must stay accurate beside a large mean.
fn standardized(x: &Tensor, dims: &[usize], eps: f64) -> Result<Tensor> {
    // exercise: gpt/layer-norm
    let centred = x.sub(x.mean_dims_with(dims, true, None)?)?;
    let variance = centred.mul(&centred)?.mean_dims_with(dims, true, None)?;
    centred.mul(variance.add(eps)?.rsqrt()?)
    // end exercise
}

fn check_parameter(name: &str, parameter: &Tensor, x: &Tensor, shape: &[usize]) -> Result<()> {
    ensure!(
        parameter.sizes() == shape,
        Runtime,
        "the {name} has sizes {:?}.\nExpected normalized_shape, {shape:?}.",
        parameter.sizes()
    );
    // A half-precision model may keep these few numbers in float32.
    if parameter.dtype() == x.dtype().compute_type() {
        return Ok(());
    }
    check_matches(name, parameter, x)
}
