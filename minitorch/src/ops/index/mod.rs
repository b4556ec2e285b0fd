//! The operators that come down to four kernels: gather, scatter, sort and scan.

mod advanced;
mod along;
mod indices;
mod kernels;
mod order;

pub use kernels::Kernels;

use super::Operators;
use crate::dispatch::Key;
use crate::{DType, Result, Tensor};

pub fn register(ops: &Operators, key: Key, kernels: Kernels) {
    along::register(ops, key, kernels);
    advanced::register(ops, key, kernels);
    order::register(ops, key, kernels);
}

pub fn register_composites(ops: &Operators) {
    along::register_composites(ops);
    advanced::register_composites(ops);
    order::register_composites(ops);
}

/// A 0-d tensor accepts dimension 0, and then acts as a vector of one element.
pub(super) fn at_least_1d(x: &Tensor) -> Result<Tensor> {
    if x.dim() == 0 {
        x.unsqueeze(0)
    } else {
        Ok(x.clone())
    }
}

/// As in PyTorch, `uint8` still counts as a mask.
pub(crate) fn is_mask(index: &Tensor) -> bool {
    matches!(index.dtype(), DType::Bool | DType::U8)
}
