//! What every kernel of `_fused_adam_` and `_fused_adamw_` shares: the checks, the weight decay, and
//! widening half precision.

use super::aten;
use super::layers::operands::{check_floating, check_matches, check_sizes, widened};
use super::table::Signature;
use crate::{Result, Tensor, ensure};

/// A kernel's part: update the averages and then the parameter, all in place.
pub(crate) type AdamKernel = fn(&AdamState, &AdamOptions) -> Result<()>;

/// How the weight decay reaches a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decay {
    /// Through its gradient, as in Adam.
    Coupled,
    /// Directly, as in AdamW.
    Decoupled,
}

/// The numbers that all the parameters of a call share.
pub(crate) struct AdamOptions {
    pub lr: f64,
    pub betas: [f64; 2],
    pub eps: f64,
}

/// One parameter with its gradient and its averages, which have the same sizes, dtype and device.
pub(crate) struct AdamState {
    pub parameter: Tensor,
    pub grad: Tensor,
    pub mean: Tensor,
    pub square: Tensor,
    /// With `amsgrad`, the largest that `square` has been.
    pub max_square: Option<Tensor>,
    /// The number of this step, from 1.
    pub step: f64,
}

/// A call whose arguments have been checked.
pub(crate) struct AdamCall<'a> {
    pub states: Vec<AdamState>,
    options: AdamOptions,
    weight_decay: f64,
    maximize: bool,
    grad_scale: Option<&'a Tensor>,
    found_inf: Option<&'a Tensor>,
}

impl<'a> AdamCall<'a> {
    /// Takes the arguments of either operator.
    pub fn new(args: <aten::_fused_adam_ as Signature>::Args<'a>) -> Result<Self> {
        let (parameters, grads, means, squares, max_squares, steps, ..) = args;
        let (.., lr, beta1, beta2, weight_decay, eps, amsgrad, maximize, grad_scale, found_inf) =
            args;
        let count = parameters.len();
        check_length("grads", grads, count)?;
        check_length("exp_avgs", means, count)?;
        check_length("exp_avg_sqs", squares, count)?;
        check_length(
            "max_exp_avg_sqs",
            max_squares,
            if amsgrad { count } else { 0 },
        )?;
        check_length("state_steps", steps, count)?;

        let mut states = Vec::with_capacity(count);
        for (i, parameter) in parameters.iter().enumerate() {
            check_floating(parameter.dtype())?;
            let like_parameter = |name, x: &Tensor| -> Result<Tensor> {
                check_sizes(name, x, parameter.sizes())?;
                check_matches(name, x, parameter)?;
                Ok(x.clone())
            };
            let max_square = max_squares
                .get(i)
                .map(|x| like_parameter("max_exp_avg_sq", x));
            states.push(AdamState {
                parameter: parameter.clone(),
                grad: like_parameter("grad", &grads[i])?,
                mean: like_parameter("exp_avg", &means[i])?,
                square: like_parameter("exp_avg_sq", &squares[i])?,
                max_square: max_square.transpose()?,
                step: number("step", &steps[i])?.unwrap_or(1.0),
            });
        }
        Ok(Self {
            states,
            options: AdamOptions {
                lr,
                betas: [beta1, beta2],
                eps,
            },
            weight_decay,
            maximize,
            grad_scale,
            found_inf,
        })
    }

    /// Takes the step, unless `found_inf` says that a gradient has overflowed.
    pub fn run(&self, decay: Decay, kernel: AdamKernel) -> Result<()> {
        if let Some(found_inf) = self.found_inf
            && number("found_inf", found_inf)? == Some(1.0)
        {
            return Ok(());
        }
        for state in &self.states {
            if let Some(scale) = self.grad_scale {
                state.grad.div_(scale.reshape(())?)?;
            }
            let mut wide = state.widened()?;
            if self.maximize {
                wide.grad = wide.grad.neg()?;
            }
            if self.weight_decay != 0.0 {
                wide.decay(decay, self.weight_decay, self.options.lr)?;
            }
            kernel(&wide, &self.options)?;
            if wide.parameter.dtype() != state.parameter.dtype() {
                for (narrow, wide) in state.written().zip(wide.written()) {
                    narrow.copy_(wide)?;
                }
            }
        }
        Ok(())
    }
}

impl AdamState {
    /// Returns the tensors that a kernel writes to.
    pub fn written(&self) -> impl Iterator<Item = &Tensor> {
        [&self.parameter, &self.mean, &self.square]
            .into_iter()
            .chain(&self.max_square)
    }

    /// Applies the weight decay, just before Adam's update reads `self.grad` and `self.parameter`.
    ///
    /// `Coupled`: `self.grad` becomes `grad + weight_decay * parameter`. That must be a new tensor,
    /// because the old one is the caller's. `Decoupled`: the gradient stays as it is, and the
    /// parameter is multiplied by `1 - lr * weight_decay`, in place.
    fn decay(&mut self, decay: Decay, weight_decay: f64, lr: f64) -> Result<()> {
        // exercise: nn/weight-decay
        match decay {
            Decay::Coupled => {
                self.grad = self.grad.add_with(&self.parameter, weight_decay)?;
            }
            Decay::Decoupled => {
                self.parameter.mul_(1.0 - lr * weight_decay)?;
            }
        }
        Ok(())
        // end exercise
    }

    fn widened(&self) -> Result<Self> {
        // Even a conversion that does nothing would be a call of an operator.
        let is_wide = self.parameter.dtype() == self.parameter.dtype().compute_type();
        let widened = |x: &Tensor| if is_wide { Ok(x.clone()) } else { widened(x) };
        Ok(Self {
            parameter: widened(&self.parameter)?,
            grad: widened(&self.grad)?,
            mean: widened(&self.mean)?,
            square: widened(&self.square)?,
            max_square: self.max_square.as_ref().map(widened).transpose()?,
            step: self.step,
        })
    }
}

fn check_length(name: &str, list: &[Tensor], expected: usize) -> Result<()> {
    ensure!(
        list.len() == expected,
        Runtime,
        "`{name}` holds {} tensors.\nExpected {expected}.",
        list.len()
    );
    Ok(())
}

/// Returns the one element of `x`, or `None` if it is a meta or a fake tensor.
fn number(name: &str, x: &Tensor) -> Result<Option<f64>> {
    ensure!(
        x.numel() == 1,
        Runtime,
        "`{name}` has sizes {:?}.\nExpected one element.",
        x.sizes()
    );
    x.has_data().then(|| x.item()).transpose()
}
