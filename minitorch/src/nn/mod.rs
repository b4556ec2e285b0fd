//! Layers: functions that own the tensors they learn.
//!
//! The losses are operators: [`mse_loss`](crate::Tensor::mse_loss) and
//! [`cross_entropy`](crate::Tensor::cross_entropy).

mod activations;
mod embedding;
mod images;
mod linear;
mod module;
mod norm;
mod parameters;
mod sequential;

pub use activations::ReLU;
pub use embedding::Embedding;
pub use images::{Conv2d, Flatten, MaxPool2d};
pub use linear::Linear;
pub use module::{Module, replace_parameters};
pub use norm::LayerNorm;
pub use parameters::HoldsParameters;
pub use sequential::Sequential;
