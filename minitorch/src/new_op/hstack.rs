//! A join.

use crate::Result;
use crate::library::Overload;

/// Defines `hstack` by other operators.
///
/// A 0-d tensor counts as a vector of one element. If the first tensor is then a vector, all are
/// joined along dimension 0, and otherwise along dimension 1. An empty list is an error.
pub(super) fn register(hstack: &Overload) -> Result<()> {
    // exercise: new-op/hstack
    use crate::dispatch::KeySet;
    use crate::{Tensor, ensure};

    hstack.register(KeySet::COMPOSITE, |call| {
        let tensors: &[Tensor] = call.arg(0)?;
        ensure!(
            !tensors.is_empty(),
            Runtime,
            "the list is empty.\nExpected at least one tensor."
        );
        let at_least_1d = |x: &Tensor| {
            if x.dim() == 0 {
                x.unsqueeze(0)
            } else {
                Ok(x.clone())
            }
        };
        let parts = tensors
            .iter()
            .map(at_least_1d)
            .collect::<Result<Vec<_>>>()?;
        let dim = if parts[0].dim() == 1 { 0 } else { 1 };
        Ok(smallvec::smallvec![Tensor::cat_with(&parts, dim)?])
    })
    // end exercise
}
