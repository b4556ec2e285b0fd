//! Gradient clipping: a limit on how far one bad batch can throw the parameters.

use super::not_negative;
use crate::{Result, Tensor, no_grad};

/// Scales the gradients together, so that their Euclidean norm is at most `max_norm`.
///
/// Returns the norm that they had. It stays on their device, so nothing waits for a GPU.
pub fn clip_grad_norm_(parameters: &[Tensor], max_norm: f64) -> Result<Tensor> {
    not_negative("max_norm", max_norm)?;
    let grads: Vec<_> = parameters.iter().filter_map(Tensor::grad).collect();
    no_grad(|| {
        let mut squares = grads.iter().map(|grad| grad.mul(grad)?.sum());
        let Some(first) = squares.next() else {
            return Tensor::zeros(());
        };
        let norm = squares
            .try_fold(first?, |total, square| total.add(square?))?
            .sqrt()?;
        let scale = norm
            .add(1e-6)?
            .reciprocal()?
            .mul(max_norm)?
            .clamp_options()
            .max(1.0)
            .call()?;
        grads
            .iter()
            .try_for_each(|grad| grad.mul_(&scale).map(drop))?;
        Ok(norm)
    })
}
