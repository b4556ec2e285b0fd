//! AdamW (Loshchilov and Hutter, 2019): Adam, with a weight decay that its averages never see.

use super::adam::Moments;
use super::{Adam, Rule, not_negative};
use crate::{Result, Tensor};

/// The rule of `torch.optim.AdamW`, with PyTorch's defaults.
#[derive(Clone, Copy, Debug)]
pub struct AdamW {
    adam: Adam,
    weight_decay: f64,
}

impl Default for AdamW {
    fn default() -> Self {
        Self {
            adam: Adam::default(),
            weight_decay: 0.01,
        }
    }
}

impl AdamW {
    /// See [`Adam::betas`].
    #[must_use]
    pub fn betas(self, beta1: f64, beta2: f64) -> Self {
        Self {
            adam: self.adam.betas(beta1, beta2),
            ..self
        }
    }

    /// See [`Adam::eps`].
    #[must_use]
    pub fn eps(self, eps: f64) -> Self {
        Self {
            adam: self.adam.eps(eps),
            ..self
        }
    }

    /// Sets the share of a parameter that a step takes away, for each unit of the learning rate.
    #[must_use]
    pub fn weight_decay(self, weight_decay: f64) -> Self {
        Self {
            weight_decay,
            ..self
        }
    }
}

impl Rule for AdamW {
    type State = Moments;

    fn check(&self) -> Result<()> {
        not_negative("the weight decay", self.weight_decay)?;
        self.adam.check()
    }

    fn update(
        &self,
        parameter: &Tensor,
        grad: &Tensor,
        state: &mut Option<Moments>,
        lr: f64,
    ) -> Result<()> {
        self.adam
            .step(parameter, grad, state, lr, self.weight_decay)
    }
}
