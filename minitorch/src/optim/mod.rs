//! Optimisers: rules that move each parameter against its gradient.

mod adam;
mod adamw;
mod clip;
mod sgd;
mod state;

use std::fmt;

pub(crate) use adam::register;
pub use adam::{Adam, Moments};
pub use adamw::AdamW;
pub use clip::clip_grad_norm_;
pub use sgd::Sgd;
pub use state::Remembered;

use crate::{Result, Tensor, ensure, no_grad};

/// How one parameter is updated.
pub trait Rule {
    /// What the rule remembers about a parameter from step to step.
    type State;

    /// Refuses settings that make no sense.
    fn check(&self) -> Result<()>;

    /// Returns whether a CUDA graph can repeat the next update of a parameter with this `state`:
    /// whether all later ones would launch the same kernels with the same numbers.
    fn repeats(&self, _state: Option<&Self::State>) -> bool {
        false
    }

    /// Updates `parameter` in place. `state` is `None` the first time.
    fn update(
        &self,
        parameter: &Tensor,
        grad: &Tensor,
        state: &mut Option<Self::State>,
        lr: f64,
    ) -> Result<()>;
}

/// Applies a [`Rule`] to some parameters.
///
/// ```
/// use minitorch::prelude::*;
///
/// let x = Tensor::full([1], 3.0)?.requires_grad_(true)?;
/// let mut optimizer = Optimizer::new(vec![x.clone()], 0.25, Sgd::default())?;
/// optimizer.zero_grad();
/// (&x * &x)?.backward()?;
/// optimizer.step()?;
/// assert_eq!(x.item::<f32>()?, 1.5);
/// # Ok::<(), Error>(())
/// ```
pub struct Optimizer<R: Rule> {
    rule: R,
    lr: f64,
    /// Each parameter, with what the rule remembers about it.
    parameters: Vec<(Tensor, Option<R::State>)>,
}

impl<R: Rule> Optimizer<R> {
    /// Creates an optimiser with the learning rate `lr`.
    pub fn new(parameters: Vec<Tensor>, lr: f64, rule: R) -> Result<Self> {
        ensure!(
            !parameters.is_empty(),
            Value,
            "the optimiser got no parameters.\nPass it a module's `parameters()`."
        );
        ensure!(
            parameters.iter().all(Tensor::is_leaf),
            Value,
            "the optimiser got a tensor that is not a leaf, so it will never have a gradient.\n\
             Call `requires_grad_` last, after any `to_device` or arithmetic."
        );
        rule.check()?;
        let parameters = parameters
            .into_iter()
            .map(|parameter| (parameter, None))
            .collect();
        let mut optimizer = Self {
            rule,
            lr: 0.0,
            parameters,
        };
        optimizer.set_lr(lr)?;
        Ok(optimizer)
    }

    /// Changes the learning rate.
    pub fn set_lr(&mut self, lr: f64) -> Result<()> {
        self.lr = not_negative("the learning rate", lr)?;
        Ok(())
    }

    /// Removes the gradient of every parameter, which `backward` would otherwise add to.
    ///
    /// Afterwards each one's `grad()` is `None`. The old gradients are not written to, because the
    /// caller may still hold them. See [`Tensor::take_grad`].
    pub fn zero_grad(&self) {
        // exercise: nn/zero-grad
        for (parameter, _) in &self.parameters {
            parameter.take_grad();
        }
        // end exercise
    }

    /// Has the rule update every parameter that has a gradient, in order, at the current learning
    /// rate and inside [`no_grad`].
    ///
    /// The rule gets the parameter's own state, and what it leaves there is kept for the next step.
    /// A parameter with no gradient is skipped. Gradients stay in place. The first error ends the
    /// step.
    pub fn step(&mut self) -> Result<()> {
        self.check_capture()?;
        // exercise: nn/step
        for (parameter, state) in &mut self.parameters {
            let Some(grad) = parameter.grad() else {
                continue;
            };
            no_grad(|| self.rule.update(parameter, &grad, state, self.lr))?;
        }
        Ok(())
        // end exercise
    }

    /// Refuses to record into a CUDA graph a step that a replay would get wrong.
    fn check_capture(&self) -> Result<()> {
        for (parameter, state) in &self.parameters {
            let is_captured = parameter.is_deferred() && parameter.grad().is_some();
            ensure!(
                !is_captured || self.rule.repeats(state.as_ref()),
                Runtime,
                "this step of the optimiser cannot be captured: later ones differ from it.\n\
                 With momentum, take one step before the capture. With Adam, which counts its \
                 steps, capture up to `backward`, and call `step` after each replay."
            );
        }
        Ok(())
    }
}

impl<R: Rule + fmt::Debug> fmt::Debug for Optimizer<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Optimizer")
            .field("rule", &self.rule)
            .field("lr", &self.lr)
            .field("parameters", &self.parameters.len())
            .finish()
    }
}

fn not_negative(setting: &str, value: f64) -> Result<f64> {
    ensure!(
        value >= 0.0,
        Value,
        "{setting} is {value}.\nExpected 0 or more."
    );
    Ok(value)
}
