//! The heart of `var` and `std`: how far elements lie from their mean.

use crate::{Result, Tensor};

/// Returns the sum over `dims` of the [`squared_magnitude`] of each element less the mean over
/// `dims`. `x` is `float32`, `float64` or complex.
///
/// The result is accurate even if the mean is far larger than the deviations from it.
pub(super) fn squared_deviations(x: &Tensor, dims: &[i64], keepdim: bool) -> Result<Tensor> {
    // exercise: floats/variance
    let mean = x.mean_dims_with(dims, true, None)?;
    let deviations = (x - mean)?;
    squared_magnitude(&deviations)?.sum_dims_with(dims, keepdim, None)
    // end exercise
}

/// Returns the square of each absolute value, which is real even for a complex number.
fn squared_magnitude(x: &Tensor) -> Result<Tensor> {
    (x * x.conj())?.real()
}
