//! A learnt vector for each word.

use super::Module;
use crate::{Result, Tensor};

/// Applies [`Tensor::embedding`] to a tensor of indices.
#[derive(Debug)]
#[non_exhaustive]
pub struct Embedding {
    /// `[rows, width]`.
    pub weight: Tensor,
}

impl Embedding {
    /// Creates a table of standard normal numbers, on the CPU.
    pub fn new(rows: usize, width: usize) -> Result<Self> {
        Ok(Self {
            weight: Tensor::randn([rows, width])?.requires_grad_(true)?,
        })
    }
}

impl Module for Embedding {
    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        self.weight.embedding(input)
    }

    fn named_parameters(&self) -> Vec<(String, Tensor)> {
        super::weight_and_bias(&self.weight, None)
    }

    fn parameters_mut(&mut self) -> Vec<&mut Tensor> {
        vec![&mut self.weight]
    }
}
