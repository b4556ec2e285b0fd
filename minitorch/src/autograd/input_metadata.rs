//! What a node expects of each gradient that it receives.

use std::fmt;

use super::gradients::unbroadcast;
use crate::dtype::{Category, category};
use crate::layout::{Dims, broadcast_sizes};
use crate::{DType, Device, Result, Tensor, ensure};

/// Returns whether tensors of `dtype` can have a gradient.
pub(super) fn is_differentiable(dtype: DType) -> bool {
    category(dtype) >= Category::Float
}

/// All that a gradient must have in common with its tensor.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct InputMetadata {
    pub sizes: Dims,
    pub dtype: DType,
    pub device: Device,
}

impl InputMetadata {
    pub fn of(tensor: &Tensor) -> Self {
        Self {
            sizes: tensor.sizes().into(),
            dtype: tensor.dtype(),
            device: tensor.device(),
        }
    }

    /// Undoes what an operator did to the tensor unasked: broadcasting, promotion and moving.
    pub fn fit(&self, mut gradient: Tensor, sender: &str) -> Result<Tensor> {
        let sizes = &self.sizes[..];
        if gradient.sizes() != sizes {
            let got = gradient.sizes();
            ensure!(
                broadcast_sizes(sizes, got).is_ok_and(|common| &common[..] == got),
                Runtime,
                "{sender} gave a gradient of sizes {got:?} to a tensor of sizes {sizes:?}.\n\
                 Expected the tensor's sizes, or sizes that they broadcast to."
            );
            gradient = unbroadcast(&gradient, sizes)?;
        }
        gradient.to_dtype(self.dtype)?.to_device(self.device)
    }
}

impl fmt::Display for InputMetadata {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?} on {}", self.dtype, &self.sizes[..], self.device)
    }
}
