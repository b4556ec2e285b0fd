//! Adam (Kingma and Ba, 2015): a step size for each element, from running averages.

use std::slice::from_ref;

use super::{Remembered, Rule, not_negative};
use crate::ops::adam::{AdamCall, AdamOptions, AdamState, Decay};
use crate::ops::{Operators, aten};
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
#[derive(Debug)]
pub struct Moments {
    /// The running average of the gradient, which starts at 0.
    mean: Tensor,
    /// The running average of its square, which starts at 0.
    square: Tensor,
    /// The number of this step, from 1.
    step: f64,
}

impl Moments {
    /// Counts one more step in `state`, and returns what `state` then holds.
    ///
    /// Before a parameter's first step `state` is `None`. It then gets two separate tensors of
    /// zeros, with the sizes, dtype and device of `parameter`. The first step has the number 1. On
    /// later steps the averages stay as they are.
    pub fn begin_step<'a>(state: &'a mut Option<Self>, parameter: &Tensor) -> Result<&'a Self> {
        // exercise: nn/adam-state
        let moments = match state {
            Some(moments) => moments,
            None => state.insert(Self {
                mean: parameter.zeros_like()?,
                square: parameter.zeros_like()?,
                step: 0.0,
            }),
        };
        moments.step += 1.0;
        Ok(moments)
        // end exercise
    }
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

    /// Takes a step through the dispatcher. It ends in `advance`, unless the parameter's back end
    /// has a fused kernel. `weight_decay` is AdamW's.
    pub(super) fn step(
        &self,
        parameter: &Tensor,
        grad: &Tensor,
        state: &mut Option<Moments>,
        lr: f64,
        weight_decay: f64,
    ) -> Result<()> {
        let moments = Moments::begin_step(state, parameter)?;
        let fused = if weight_decay == 0.0 {
            Tensor::_fused_adam_
        } else {
            Tensor::_fused_adamw_
        };
        let max_exp_avg_sqs = [];
        let amsgrad = false;
        let maximize = false;
        fused(
            from_ref(parameter),
            from_ref(grad),
            from_ref(&moments.mean),
            from_ref(&moments.square),
            &max_exp_avg_sqs,
            &[Tensor::from_slice(&[moments.step], &[])?],
            lr,
            self.beta1,
            self.beta2,
            weight_decay,
            self.eps,
            amsgrad,
            maximize,
        )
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
        self.step(parameter, grad, state, lr, 0.0)
    }
}

/// Gives the two fused operators their composite kernel.
pub(crate) fn register(ops: &Operators) {
    ops.compose(aten::_fused_adam_, |args| {
        AdamCall::new(args)?.run(Decay::Coupled, composite_kernel)
    });
    ops.compose(aten::_fused_adamw_, |args| {
        AdamCall::new(args)?.run(Decay::Decoupled, composite_kernel)
    });
}

fn composite_kernel(state: &AdamState, options: &AdamOptions) -> Result<()> {
    let [beta1, beta2] = options.betas;
    let adam = Adam::default().betas(beta1, beta2).eps(options.eps);
    let moments = Moments {
        mean: state.mean.clone(),
        square: state.square.clone(),
        step: state.step,
    };
    let Some(max_square) = &state.max_square else {
        return adam.advance(&state.parameter, &state.grad, &moments, options.lr);
    };

    // AMSGrad takes Adam's step, shortened as if `square` had kept its largest value.
    let change = state.parameter.zeros_like()?;
    adam.advance(&change, &state.grad, &moments, options.lr)?;
    max_square.copy_(&max_square.maximum(&state.square)?)?;
    let scaled_eps = options.eps * (1.0 - beta2.powf(state.step)).sqrt();
    let shortening = (state.square.sqrt()? + scaled_eps)? / (max_square.sqrt()? + scaled_eps);
    state.parameter.add_(change * shortening)?;
    Ok(())
}
