//! The kernel at the Autograd key: run the operator, and note how to differentiate it.

use super::history::is_differentiable;
use super::{Recorder, inplace, is_grad_enabled};
use crate::dispatch::{Call, Key, Operator, Outputs, excluding};
use crate::{Result, Tensor};

/// An operator's entry in `derivatives/`. It gives the recorder a formula for each input.
pub(super) type Derivative = dyn Fn(&mut Recorder, &Call) -> Result<()> + Send + Sync;

/// Gives an operator of your own a derivative, as `torch.library.register_autograd` does.
///
/// `derivative` runs during the forward call, and tells the [`Recorder`] each input's formula.
pub fn register_derivative(
    operator: &Operator,
    derivative: impl Fn(&mut Recorder, &Call) -> Result<()> + Send + Sync + 'static,
) -> Result<()> {
    operator.register(Key::Autograd, move |call| {
        autograd_kernel(call, &derivative)
    })
}

pub(super) fn autograd_kernel(call: &Call, derivative: &Derivative) -> Result<Outputs> {
    let is_recorded = is_grad_enabled()
        && (call.tensors().any(Tensor::requires_grad) || writes_to_a_hidden_base(call)?);
    match is_recorded {
        false => below_autograd(call),
        true if call.operator.schema().is_mutating() => inplace::record(call, derivative),
        true => record(call, derivative),
    }
}

/// A view that was made inside `no_grad` requires no grad, though its base may.
fn writes_to_a_hidden_base(call: &Call) -> Result<bool> {
    let schema = call.operator.schema();
    if !schema.is_mutating() || !call.tensors().any(Tensor::hides_a_recorded_base) {
        return Ok(false);
    }
    Ok(schema
        .written_arguments(call.args)
        .flat_map(|(_, value)| value.tensors())
        .any(Tensor::hides_a_recorded_base))
}

/// Passes the call on. Whatever operators the kernel calls in turn are not recorded.
pub(super) fn below_autograd(call: &Call) -> Result<Outputs> {
    excluding(Key::Autograd, || call.redispatch())
}

/// Runs the call `below_autograd`, and returns its outputs with their history.
///
/// For each output of a dtype that `is_differentiable`: start a [`Recorder`] on it, let
/// `derivative` fill that in, and return what `finish` gives in its place. Other outputs, such as
/// masks and indices, stay as they are.
fn record(call: &Call, derivative: &Derivative) -> Result<Outputs> {
    // exercise: autograd/record
    let mut outputs = below_autograd(call)?;
    for output in outputs
        .iter_mut()
        .filter(|output| is_differentiable(output.dtype()))
    {
        let mut recorder = Recorder::new(output);
        derivative(&mut recorder, call)?;
        *output = recorder.finish(call)?;
    }
    Ok(outputs)
    // end exercise
}
