//! The feed-forward network of a block.

use super::Projection;
use crate::nn::Module;
use crate::{Result, Tensor, parameters};

/// A multilayer perceptron that works on each token alone. The transformers library calls it
/// `GPT2MLP`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Mlp {
    /// From `width` numbers to `4 * width`.
    pub hidden: Projection,
    /// From `4 * width` numbers back to `width`.
    pub output: Projection,
}

impl Module for Mlp {
    parameters!(hidden as "c_fc", output as "c_proj");

    /// Applies the two layers, with GELU in its `"tanh"` approximation between them.
    fn forward(&self, x: &Tensor) -> Result<Tensor> {
        // exercise: gpt/mlp
        let hidden = self.hidden.forward(x)?;
        let activated = hidden.gelu_with("tanh")?;
        self.output.forward(&activated)
        // end exercise
    }
}
