//! GPT-2's linear layer.

use crate::nn::Module;
use crate::{Result, Tensor, parameters};

/// A [`Linear`](crate::nn::Linear) with its weight stored as `[in, out]`, as GPT-2's files have it.
/// The transformers library calls it `Conv1D`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Projection {
    /// `[inputs, outputs]`.
    pub weight: Tensor,
    /// `[outputs]`.
    pub bias: Tensor,
}

impl Projection {
    /// Creates an untrained layer on the CPU. `normal` draws the weight, with this standard
    /// deviation. The bias is 0, in the weight's dtype. Both require grad.
    pub fn new(inputs: usize, outputs: usize, deviation: f64) -> Result<Self> {
        // exercise: gpt/projection
        let weight = normal([inputs, outputs], deviation)?;
        Ok(Self {
            weight,
            bias: Tensor::zeros([outputs])?.requires_grad_(true)?,
        })
        // end exercise
    }
}

/// A parameter that is drawn around 0.
pub(super) fn normal(sizes: [usize; 2], deviation: f64) -> Result<Tensor> {
    Tensor::empty(sizes)?
        .normal_with_(0.0, deviation)?
        .requires_grad_(true)
}

impl Module for Projection {
    parameters!(weight, bias);

    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        input.linear(&self.weight.t()?, Some(&self.bias))
    }
}
