//! What batch, instance and group normalisation share.

use super::operands::aligned;
use crate::ops::layers::operands::{check_floating, check_matches, check_sizes, widened};
use crate::{DType, Result, Tensor, ensure};

/// The mean and the variance of a tensor over some dimensions, which are kept with size 1.
pub(super) struct Moments {
    pub mean: Tensor,
    /// The tensor less its mean.
    pub centered: Tensor,
    /// It has no correction.
    pub variance: Tensor,
    /// The number of elements that share a mean.
    count: usize,
}

impl Moments {
    pub fn of(x: &Tensor, dims: &[usize]) -> Result<Self> {
        let x = widened(x)?;
        let mean = mean_over(&x, dims)?;
        let centered = (&x - &mean)?;
        Ok(Self {
            variance: mean_over(&centered.square()?, dims)?,
            count: dims.iter().map(|&dim| x.sizes()[dim]).product(),
            mean,
            centered,
        })
    }

    /// Returns the reciprocal of the standard deviation.
    pub fn rstd(&self, eps: f64) -> Result<Tensor> {
        (&self.variance + eps)?.rsqrt()
    }

    /// Moves a running mean and variance toward these. If each example has its own, it averages them.
    pub fn update(&self, running: [&Tensor; 2], momentum: f64) -> Result<()> {
        if self.centered.numel() == 0 {
            return Ok(());
        }
        let count = self.count as f64;
        let unbiased = (self.variance.detach()? * (count / (count - 1.0)))?;
        for (running, new) in running.into_iter().zip([self.mean.detach()?, unbiased]) {
            let new = new.mean_dims([0])?.flatten()?;
            let kept = (widened(running)? * (1.0 - momentum))?;
            running.copy_(&(kept + new * momentum)?)?;
        }
        Ok(())
    }
}

/// The mean of no elements is 0 here. A NaN would reach the gradient of the weight.
pub(super) fn mean_over(x: &Tensor, dims: &[usize]) -> Result<Tensor> {
    if x.numel() == 0 {
        return x.sum_dims_options(dims).keepdim(true).call();
    }
    x.mean_dims_options(dims).keepdim(true).call()
}

/// Returns every dimension of `x` but the channels.
pub(super) fn other_dims(x: &Tensor) -> Vec<usize> {
    (0..x.dim()).filter(|&dim| dim != 1).collect()
}

/// Returns a vector with an element for each channel in a form that broadcasts to `x`.
pub(super) fn per_channel(vector: &Tensor, x: &Tensor) -> Result<Tensor> {
    aligned(&widened(vector)?, x, 1)
}

/// Multiplies `scale`, which is far smaller than `x`, by the weight.
pub(super) fn weighted(scale: &Tensor, weight: Option<&Tensor>, x: &Tensor) -> Result<Tensor> {
    match weight {
        Some(weight) => scale * per_channel(weight, x),
        None => Ok(scale.clone()),
    }
}

/// Computes `x * scale * weight + bias`, with one pass over `x`.
pub(super) fn scale_and_shift(
    x: &Tensor,
    scale: &Tensor,
    weight: Option<&Tensor>,
    bias: Option<&Tensor>,
) -> Result<Tensor> {
    let scale = weighted(scale, weight, x)?;
    match bias {
        Some(bias) => per_channel(bias, x)?.addcmul(x, &scale),
        None => x * scale,
    }
}

/// Checks `x`, and those of the named `vectors` that are given. Returns the dtype of the statistics.
///
/// A half-precision model may keep the vectors in `float32`, and then the statistics are too.
pub(super) fn check_channels(x: &Tensor, vectors: &[(&str, Option<&Tensor>)]) -> Result<DType> {
    ensure!(
        x.dim() >= 2,
        Runtime,
        "the input has sizes {:?}.\nExpected [n, c] or [n, c, ...].",
        x.sizes()
    );
    check_floating(x.dtype())?;
    let mut dtype = x.dtype();
    for &(name, vector) in vectors {
        let Some(vector) = vector else { continue };
        check_sizes(name, vector, &x.sizes()[1..2])?;
        if vector.dtype() == x.dtype().compute_type() && vector.device() == x.device() {
            dtype = vector.dtype();
        } else {
            check_matches(name, vector, x)?;
        }
    }
    Ok(dtype)
}

/// Returns the running mean and variance, which are given together or not at all.
pub(super) fn running_pair<'a>(
    mean: Option<&'a Tensor>,
    variance: Option<&'a Tensor>,
) -> Result<Option<[&'a Tensor; 2]>> {
    ensure!(
        mean.is_some() == variance.is_some(),
        Value,
        "only one of running_mean and running_var is given.\nPass both, or neither."
    );
    let pair = mean.zip(variance).map(<[&Tensor; 2]>::from);
    ensure!(
        !pair.into_iter().flatten().any(Tensor::would_be_recorded),
        Runtime,
        "a running statistic requires grad, and there is no derivative for it.\n\
         Keep it in a buffer, or `detach` it."
    );
    Ok(pair)
}
