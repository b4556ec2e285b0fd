//! Layers: functions that own the tensors they learn.
//!
//! The losses are operators: [`Tensor::mse_loss`] and [`Tensor::cross_entropy`].

mod embedding;
mod images;
mod linear;
mod norm;
mod sequential;

pub use embedding::Embedding;
pub use images::{Conv2d, Flatten, MaxPool2d};
pub use linear::Linear;
pub use norm::LayerNorm;
pub use sequential::Sequential;

use crate::{Device, Result, Tensor};

/// A function with parameters.
pub trait Module: Send + Sync {
    /// Applies the function.
    fn forward(&self, input: &Tensor) -> Result<Tensor>;

    /// Returns handles to the parameters, under the names that PyTorch would give them.
    fn named_parameters(&self) -> Vec<(String, Tensor)> {
        Vec::new()
    }

    /// Lends the parameters so that they can be replaced, in the same order.
    fn parameters_mut(&mut self) -> Vec<&mut Tensor> {
        Vec::new()
    }

    /// Returns handles to the parameters.
    fn parameters(&self) -> Vec<Tensor> {
        self.named_parameters()
            .into_iter()
            .map(|(_, parameter)| parameter)
            .collect()
    }

    /// Replaces each parameter with a copy on `device`. Make the optimiser afterwards.
    fn to_device(&mut self, device: Device) -> Result<()> {
        for parameter in self.parameters_mut() {
            if parameter.device() != device {
                let moved = parameter.detach()?.to_device(device)?;
                *parameter = moved.requires_grad_(parameter.requires_grad())?;
            }
        }
        Ok(())
    }
}

pub(crate) fn weight_and_bias(weight: &Tensor, bias: Option<&Tensor>) -> Vec<(String, Tensor)> {
    let bias = bias.map(|bias| ("bias".to_owned(), bias.clone()));
    [("weight".to_owned(), weight.clone())]
        .into_iter()
        .chain(bias)
        .collect()
}

/// Applies [`Tensor::relu`].
#[derive(Clone, Copy, Debug, Default)]
pub struct ReLU;

impl Module for ReLU {
    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        input.relu()
    }
}
