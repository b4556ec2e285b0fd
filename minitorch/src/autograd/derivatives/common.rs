//! Formulas that many operators share.

use crate::autograd::recorder::Recorder;
use crate::layout::Dims;
use crate::{Result, Tensor};

/// The formula for an input whose derivative is 1.
pub(super) fn unchanged(grad: &Tensor, []: [&Tensor; 0]) -> Result<Tensor> {
    Ok(grad.clone())
}

/// The formula for an input whose derivative is 0: the result moves in steps, or not at all.
pub(super) fn flat(grad: &Tensor, []: [&Tensor; 0]) -> Result<Tensor> {
    grad.zeros_like()
}

/// Returns zeros with the dtype and device of `like`.
pub(super) fn zeros(sizes: &[usize], like: &Tensor) -> Result<Tensor> {
    Tensor::zeros_with(sizes, like.dtype(), like.device())
}

/// Gives `node` the formula for a view of a part of `x`, such as a row or a slice.
///
/// `pick` takes that same view of any tensor with the sizes of `x`. The gradient of `x` is the
/// result's gradient in that part, and [`zeros`] elsewhere. The formula saves no tensor.
pub(super) fn part(
    node: &mut Recorder,
    x: &Tensor,
    pick: impl Fn(&Tensor) -> Result<Tensor> + Send + Sync + 'static,
) {
    // exercise: autograd/part
    let sizes = Dims::from_slice(x.sizes());
    node.input(x, [], move |grad, []| {
        let whole = zeros(&sizes, grad)?;
        pick(&whole)?.copy_(grad)?;
        Ok(whole)
    });
    // end exercise
}
