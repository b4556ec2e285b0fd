//! Activation functions as layers.

use super::Module;
use crate::{Result, Tensor};

/// Applies [`Tensor::relu`].
#[derive(Clone, Copy, Debug, Default)]
pub struct ReLU;

impl Module for ReLU {
    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        input.relu()
    }
}
