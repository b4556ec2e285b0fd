//! Referring to a tensor without owning it.

use std::sync::{Arc, Weak};

use super::{Tensor, TensorImpl};

/// A handle that does not keep its tensor alive.
#[derive(Clone)]
pub struct WeakTensor(Weak<TensorImpl>);

impl WeakTensor {
    /// Refers to `tensor`.
    pub fn new(tensor: &Tensor) -> Self {
        Self(Arc::downgrade(&tensor.0))
    }

    /// Returns how many handles keep the tensor alive.
    pub fn handle_count(&self) -> usize {
        self.0.strong_count()
    }

    /// Returns the tensor, unless its last handle has gone.
    pub fn upgrade(&self) -> Option<Tensor> {
        self.0.upgrade().map(Tensor)
    }
}
