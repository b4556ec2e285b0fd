//! Stochastic gradient descent.

use super::{Remembered, Rule, not_negative};
use crate::{Result, Tensor};

/// The rule of `torch.optim.SGD`. By default it has no momentum and no weight decay.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sgd {
    momentum: f64,
    weight_decay: f64,
}

impl Sgd {
    /// Sets how much of the last step's direction carries over.
    #[must_use]
    pub fn momentum(self, momentum: f64) -> Self {
        Self { momentum, ..self }
    }

    /// Sets how strongly parameters are pulled towards 0.
    #[must_use]
    pub fn weight_decay(self, weight_decay: f64) -> Self {
        Self {
            weight_decay,
            ..self
        }
    }
}

impl Remembered for Tensor {
    const NAMES: &[&str] = &["momentum_buffer"];

    fn to_tensors(&self) -> Result<Vec<Tensor>> {
        Ok(vec![self.clone()])
    }

    fn from_tensors(tensors: &[Tensor]) -> Result<Self> {
        Ok(tensors[0].clone())
    }
}

impl Rule for Sgd {
    /// The velocity.
    type State = Tensor;

    fn check(&self) -> Result<()> {
        not_negative("the momentum", self.momentum)?;
        not_negative("the weight decay", self.weight_decay).map(drop)
    }

    fn repeats(&self, velocity: Option<&Tensor>) -> bool {
        self.momentum == 0.0 || velocity.is_some()
    }

    /// Let `g` be `grad + weight_decay * parameter`. The velocity is `g` at the first step, and
    /// `momentum * velocity + g` afterwards. The parameter moves by `-lr * velocity`, in place.
    /// With a `momentum` of 0 there is nothing to remember, so `velocity` can stay `None`.
    ///
    /// `grad` is the caller's: do not write to it, or keep a handle to it.
    fn update(
        &self,
        parameter: &Tensor,
        grad: &Tensor,
        velocity: &mut Option<Tensor>,
        lr: f64,
    ) -> Result<()> {
        // exercise: nn/sgd
        let mut direction = grad.clone();
        if self.weight_decay != 0.0 {
            direction = grad.add_with(parameter, self.weight_decay)?;
        }
        if self.momentum != 0.0 {
            direction = match velocity {
                Some(velocity) => velocity.mul_(self.momentum)?.add_(&direction)?,
                None => velocity.insert(direction.deep_clone()?).clone(),
            };
        }
        parameter.add_with_(&direction, -lr)?;
        Ok(())
        // end exercise
    }
}
