//! Layers, one after another.

use super::Module;
use crate::{Result, Tensor};

/// Feeds each layer's output to the next.
///
/// ```
/// use minitorch::prelude::*;
///
/// let model = Sequential::new()
///     .then(Linear::new(4, 8)?)
///     .then(ReLU)
///     .then(Linear::new(8, 2)?);
/// assert_eq!(model.forward(&Tensor::randn([5, 4])?)?.sizes(), [5, 2]);
/// assert!(format!("{model:?}").contains("Linear { weight: [8, 4], bias: [8] }, ReLU"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Sequential {
    layers: Vec<Box<dyn Module>>,
}

impl Sequential {
    /// Creates a chain with no layers, which returns its input.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a layer at the end.
    #[must_use]
    pub fn then(mut self, layer: impl Module + 'static) -> Self {
        self.layers.push(Box::new(layer));
        self
    }
}

impl Module for Sequential {
    /// Gives `input` to the first layer, each layer's output to the next, and returns the last
    /// output. With no layers it returns `input` itself.
    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        // exercise: nn/sequential
        let mut x = input.clone();
        for layer in &self.layers {
            x = layer.forward(&x)?;
        }
        Ok(x)
        // end exercise
    }

    /// Returns each layer's parameters in order, with the layer's position and a dot in front of
    /// their names: `0.weight`. A layer without parameters still has a position.
    fn named_parameters(&self) -> Vec<(String, Tensor)> {
        // exercise: nn/parameters
        let mut all = Vec::new();
        for (position, layer) in self.layers.iter().enumerate() {
            for (name, parameter) in layer.named_parameters() {
                all.push((format!("{position}.{name}"), parameter));
            }
        }
        all
        // end exercise
    }

    fn parameters_mut(&mut self) -> Vec<&mut Tensor> {
        self.layers
            .iter_mut()
            .flat_map(|layer| layer.parameters_mut())
            .collect()
    }
}
