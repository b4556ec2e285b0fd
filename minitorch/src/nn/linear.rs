//! The fully connected layer.

use super::Module;
use crate::{Result, Tensor, parameters};

/// Computes `input @ weight.t() + bias`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Linear {
    /// `[outputs, inputs]`.
    pub weight: Tensor,
    /// `[outputs]`.
    pub bias: Option<Tensor>,
}

impl Linear {
    /// Creates a layer with a bias, on the CPU. Both parameters are leaves that require grad.
    ///
    /// First the weight and then the bias are filled by `uniform_with_`, between minus and plus
    /// `1 / sqrt(inputs)`, or with 0 if there are no inputs. After the same `manual_seed` they
    /// equal PyTorch's.
    pub fn new(inputs: usize, outputs: usize) -> Result<Self> {
        // exercise: nn/init
        let bound = if inputs == 0 {
            0.0
        } else {
            1.0 / (inputs as f64).sqrt()
        };
        let parameter = |sizes: &[usize]| {
            Tensor::empty(sizes)?
                .uniform_with_(-bound, bound)?
                .requires_grad_(true)
        };
        Ok(Self {
            weight: parameter(&[outputs, inputs])?,
            bias: Some(parameter(&[outputs])?),
        })
        // end exercise
    }
}

impl Module for Linear {
    parameters!(weight, bias);

    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        input.linear(&self.weight, self.bias.as_ref())
    }
}
