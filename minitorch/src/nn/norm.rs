//! Layer normalisation, with a learnt scale and shift.

use super::Module;
use crate::{Result, Tensor, parameters};

/// Applies [`Tensor::layer_norm`] to the last dimension.
#[derive(Debug)]
#[non_exhaustive]
pub struct LayerNorm {
    /// The scale, `[width]`.
    pub weight: Tensor,
    /// The shift, `[width]`.
    pub bias: Tensor,
    /// What is added to the variance.
    pub eps: f64,
}

impl LayerNorm {
    /// Creates a layer with a scale of 1, a shift of 0 and an `eps` of 1e-5, on the CPU.
    pub fn new(width: usize) -> Result<Self> {
        let weight = Tensor::ones([width])?.requires_grad_(true)?;
        Ok(Self {
            weight,
            bias: Tensor::zeros([width])?.requires_grad_(true)?,
            eps: 1e-5,
        })
    }
}

impl Module for LayerNorm {
    parameters!(weight, bias);

    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        input
            .layer_norm_options(self.weight.sizes())
            .weight(&self.weight)
            .bias(&self.bias)
            .eps(self.eps)
            .call()
    }
}
