//! Gradient clipping: a limit on the size of the step that one unusual minibatch can cause.

use super::not_negative;
use crate::{Result, Tensor, no_grad};

/// Scales the gradients together, so that their Euclidean norm is at most `max_norm`.
///
/// The norm is that of all the gradients' elements as one vector; parameters with no gradient are
/// left out. Each gradient is multiplied in place by the smaller of `max_norm / (norm + 1e-6)`
/// and 1. Nothing is recorded by autograd.
///
/// Returns the norm that they had, as a 0-d tensor of at least `float32`; it is 0 if there are no
/// gradients. No number is read out of a tensor, so nothing waits for a GPU.
pub fn clip_grad_norm_(parameters: &[Tensor], max_norm: f64) -> Result<Tensor> {
    not_negative("max_norm", max_norm)?;
    // exercise: nn/clip
    let grads: Vec<_> = parameters.iter().filter_map(Tensor::grad).collect();
    let Some((first, others)) = grads.split_first() else {
        return Tensor::zeros(());
    };
    no_grad(|| {
        let mut total = sum_of_squares(first)?;
        for grad in others {
            total = (total + sum_of_squares(grad)?)?;
        }
        let norm = total.sqrt()?;
        let ratio = ((&norm + 1e-6)?.reciprocal()? * max_norm)?;
        let scale = ratio.clamp_options().max(1.0).call()?;
        for grad in &grads {
            grad.mul_(&scale)?;
        }
        Ok(norm)
    })
    // end exercise
}

/// Returns the sum of the squares of the elements, as a 0-d tensor.
///
/// The square of a `float16` overflows from 256 on, so it is taken in the compute type.
fn sum_of_squares(grad: &Tensor) -> Result<Tensor> {
    let wide = grad.to_dtype(grad.dtype().compute_type())?;
    (&wide * wide.conj()?)?.real()?.sum()
}
