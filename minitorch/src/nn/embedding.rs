//! A learnt vector for each word.

use super::Module;
use crate::{Result, Tensor, parameters};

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
    parameters!(weight);

    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        self.weight.embedding(input)
    }
}
