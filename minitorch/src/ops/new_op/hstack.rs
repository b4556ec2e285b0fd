//! A join.

use crate::ops::Operators;

/// Defines `aten::hstack` by other operators.
///
/// A 0-d tensor counts as a vector of one element. If the first tensor is then a vector, all are
/// joined along dimension 0, and otherwise along dimension 1. An empty list is an error.
pub(super) fn register(ops: &Operators) {
    // exercise: new-op/hstack
    use crate::ops::aten;
    use crate::{Tensor, ensure};

    ops.compose(aten::hstack, |tensors| {
        ensure!(
            !tensors.is_empty(),
            Runtime,
            "the list is empty.\nExpected at least one tensor."
        );
        let mut parts = tensors.to_vec();
        for part in &mut parts {
            if part.dim() == 0 {
                *part = part.unsqueeze(0)?;
            }
        }
        let dim = if parts[0].dim() == 1 { 0 } else { 1 };
        Tensor::cat_with(&parts, dim)
    });
    // end exercise
}
