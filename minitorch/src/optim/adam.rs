//! Adam (Kingma and Ba, 2015): a step size for each element, from running averages.

use super::{Remembered, Rule, not_negative};
use crate::ops::layers::shortcuts::{AdamSettings, shortcut_for};
use crate::{Result, Tensor, ensure};

/// The rule of `torch.optim.Adam`, with PyTorch's defaults.
#[derive(Clone, Copy, Debug)]
pub struct Adam {
    beta1: f64,
    beta2: f64,
    eps: f64,
}

impl Default for Adam {
    fn default() -> Self {
        Self {
            beta1: 0.9,
            beta2: 0.999,
            eps: 1e-8,
        }
    }
}

/// What Adam remembers about one parameter.
pub struct Moments {
    /// The running average of the gradient, which starts at 0.
    mean: Tensor,
    /// The running average of its square, which starts at 0.
    square: Tensor,
    /// The number of this step, from 1.
    step: f64,
}

impl Remembered for Moments {
    const NAMES: &[&str] = &["exp_avg", "exp_avg_sq", "step"];

    fn to_tensors(&self) -> Result<Vec<Tensor>> {
        Ok(vec![
            self.mean.clone(),
            self.square.clone(),
            Tensor::from_slice(&[self.step], &[])?,
        ])
    }

    fn from_tensors(tensors: &[Tensor]) -> Result<Self> {
        Ok(Self {
            mean: tensors[0].clone(),
            square: tensors[1].clone(),
            step: tensors[2].item()?,
        })
    }
}

impl Adam {
    /// Sets how slowly the averages of the gradient and of its square forget.
    #[must_use]
    pub fn betas(self, beta1: f64, beta2: f64) -> Self {
        Self {
            beta1,
            beta2,
            ..self
        }
    }

    /// Sets the number that keeps the divisor away from 0.
    #[must_use]
    pub fn eps(self, eps: f64) -> Self {
        Self { eps, ..self }
    }

    /// Updates the two averages and then the parameter, all in place, and leaves `grad` alone.
    ///
    /// `mean` becomes `beta1 * mean + (1 - beta1) * grad`, and `square` follows `grad * grad` with
    /// `beta2`. Starting from 0 makes both too small, so each is used divided by
    /// `1 - beta^step`. With those the parameter moves by `-lr * mean / (sqrt(square) + eps)`.
    fn advance(&self, parameter: &Tensor, grad: &Tensor, moments: &Moments, lr: f64) -> Result<()> {
        // exercise: nn/adam
        let Moments { mean, square, step } = moments;
        mean.lerp_(grad, 1.0 - self.beta1)?;
        square
            .mul_(self.beta2)?
            .addcmul_with_(grad, grad, 1.0 - self.beta2)?;
        let correction = |beta: f64| 1.0 - beta.powf(*step);
        let divisor = square
            .sqrt()?
            .div_(correction(self.beta2).sqrt())?
            .add_(self.eps)?;
        parameter.addcdiv_with_(mean, &divisor, -lr / correction(self.beta1))?;
        Ok(())
        // end exercise
    }
}

impl Rule for Adam {
    type State = Moments;

    fn check(&self) -> Result<()> {
        for beta in [self.beta1, self.beta2] {
            ensure!(
                (0.0..1.0).contains(&beta),
                Value,
                "a beta is {beta}.\nExpected 0 up to, not including, 1."
            );
        }
        not_negative("eps", self.eps).map(drop)
    }

    fn update(
        &self,
        parameter: &Tensor,
        grad: &Tensor,
        state: &mut Option<Moments>,
        lr: f64,
    ) -> Result<()> {
        let moments = match state {
            Some(moments) => moments,
            None => {
                let (mean, square) = (parameter.zeros_like()?, parameter.zeros_like()?);
                state.insert(Moments {
                    mean,
                    square,
                    step: 0.0,
                })
            }
        };
        moments.step += 1.0;
        let tensors = [parameter, grad, &moments.mean, &moments.square];
        let is_apart = |x: &&Tensor| {
            x.sizes() == parameter.sizes() && !x.storage().overlaps(parameter.storage())
        };
        if let Some(fused) = shortcut_for(&tensors, |it| it.adam)
            && parameter.is_contiguous()
            && tensors[1..].iter().all(is_apart)
        {
            let (betas, eps, step) = ([self.beta1, self.beta2], self.eps, moments.step);
            [moments.mean, moments.square] = fused(
                tensors,
                AdamSettings {
                    betas,
                    eps,
                    lr,
                    step,
                },
            )?;
            return Ok(());
        }
        self.advance(parameter, grad, moments, lr)
    }
}
