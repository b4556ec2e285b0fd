//! The kernel at the Autograd key, which decides whether a call is recorded, and how.

use super::inplace;
use super::mode::is_grad_enabled;
use super::record::{Derivative, below_autograd, record};
use super::recorder::Recorder;
use crate::dispatch::{Call, Key, Operator, Outputs};
use crate::{Result, Tensor};

/// Gives an operator of your own a derivative, as `torch.library.register_autograd` does.
///
/// `derivative` runs once during the forward call, and tells the [`Recorder`] each input's formula.
pub fn register_derivative(
    operator: &Operator,
    derivative: impl Fn(&mut Recorder, &Call) -> Result<()> + Send + Sync + 'static,
) -> Result<()> {
    operator.register(Key::Autograd, move |call| {
        autograd_kernel(call, &derivative)
    })
}

pub(super) fn autograd_kernel(call: &Call, derivative: &Derivative) -> Result<Outputs> {
    if !is_recorded(call)? {
        return below_autograd(call);
    }
    let schema = call.operator.schema();
    if schema.is_mutating() {
        return inplace::record(call, derivative);
    }
    if schema.has_several_results() {
        return Recorder::record_together(below_autograd(call)?, call, derivative);
    }
    record(call, derivative)
}

fn is_recorded(call: &Call) -> Result<bool> {
    if !is_grad_enabled() {
        return Ok(false);
    }
    if call.tensors().any(Tensor::requires_grad) {
        return Ok(true);
    }
    // A write to a view concerns its base, even if the view itself requires no grad.
    let schema = call.operator.schema();
    if !schema.is_mutating() || !call.tensors().any(Tensor::base_requires_grad) {
        return Ok(false);
    }
    for (_, written) in schema.written_arguments(call.args) {
        if written.tensors().iter().any(Tensor::base_requires_grad) {
            return Ok(true);
        }
    }
    Ok(false)
}
