//! The layers of a convolutional network.

use super::{Linear, Module};
use crate::{Result, Tensor, parameters};

/// Applies [`Tensor::conv2d`] with square filters.
#[derive(Debug)]
#[non_exhaustive]
pub struct Conv2d {
    /// `[outputs, inputs, kernel, kernel]`.
    pub weight: Tensor,
    /// `[outputs]`.
    pub bias: Option<Tensor>,
    /// The step from one window to the next.
    pub stride: usize,
    /// The width of the border of zeros.
    pub padding: usize,
}

impl Conv2d {
    /// Creates a layer with a bias, a stride of 1 and no padding, on the CPU. After the same
    /// `manual_seed` its parameters equal PyTorch's.
    pub fn new(inputs: usize, outputs: usize, kernel: usize) -> Result<Self> {
        // A filter is a linear layer on one window, and starts out as one does.
        let window = inputs.saturating_mul(kernel).saturating_mul(kernel);
        let Linear { weight, bias } = Linear::new(window, outputs)?;
        let weight = weight
            .detach()?
            .view([outputs, inputs, kernel, kernel])?
            .deep_clone()?;
        Ok(Self {
            weight: weight.requires_grad_(true)?,
            bias,
            stride: 1,
            padding: 0,
        })
    }

    /// Sets the stride.
    #[must_use]
    pub fn with_stride(self, stride: usize) -> Self {
        Self { stride, ..self }
    }

    /// Sets the padding.
    #[must_use]
    pub fn with_padding(self, padding: usize) -> Self {
        Self { padding, ..self }
    }
}

impl Module for Conv2d {
    parameters!(weight, bias);

    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        input
            .conv2d_options(&self.weight)
            .bias(self.bias.as_ref())
            .stride([self.stride])
            .padding([self.padding])
            .call()
    }
}

/// Applies [`Tensor::max_pool2d`] with square windows that do not overlap.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MaxPool2d {
    /// The side of a window.
    pub kernel: usize,
}

impl MaxPool2d {
    /// Creates a layer that divides the height and the width by `kernel`.
    pub fn new(kernel: usize) -> Self {
        Self { kernel }
    }
}

impl Module for MaxPool2d {
    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        input.max_pool2d([self.kernel])
    }
}

/// Makes a vector of each item in a batch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flatten;

impl Module for Flatten {
    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        input.flatten_with(1, -1)
    }
}
