//! What happens to a gradient as it arrives.

use crate::{MemoryFormat, Result, Tensor};

/// Adds `gradient` to a leaf's `grad`, in place; the first one becomes `grad`.
///
/// Since later ones are added in place, and optimisers write to it, `grad` must be contiguous and
/// must share its elements with nothing. A first gradient that is contiguous and
/// [unshared](Tensor::is_unshared) is kept as it is. Any other is copied.
pub fn accumulate(grad: &mut Option<Tensor>, gradient: Tensor) -> Result<()> {
    // exercise: autograd/accumulate
    if let Some(total) = grad {
        total.add_(&gradient)?;
    } else if gradient.is_unshared() && gradient.is_contiguous() {
        *grad = Some(gradient);
    } else {
        *grad = Some(gradient.deep_clone_with(MemoryFormat::Contiguous)?);
    }
    Ok(())
    // end exercise
}

/// Returns the gradient of a tensor of `sizes`, given the `gradient` of its broadcast form.
///
/// An element that was used many times gets the sum of what its uses got. `sizes` differ from the
/// gradient's, and broadcast to them. Mind that `sum_dims` of an empty list sums everything.
pub(super) fn unbroadcast(gradient: &Tensor, sizes: &[usize]) -> Result<Tensor> {
    // exercise: autograd/unbroadcast
    let added = gradient.dim() - sizes.len();
    let mut repeated = Vec::new();
    for dim in 0..gradient.dim() {
        if dim < added || sizes[dim - added] == 1 {
            repeated.push(dim);
        }
    }
    gradient.sum_dims(&repeated)?.view(sizes)
    // end exercise
}
