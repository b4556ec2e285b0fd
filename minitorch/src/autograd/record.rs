//! Recording a call: run the operator, and note how to differentiate it.

use super::input_metadata::is_differentiable;
use super::recorder::Recorder;
use crate::Result;
use crate::dispatch::{Call, Key, Outputs, excluding};

/// An operator's entry in `derivatives/`. It gives the recorder a formula for each input.
pub(super) type Derivative = dyn Fn(&mut Recorder, &Call) -> Result<()> + Send + Sync;

/// Passes the call on. Whatever operators the kernel calls in turn are not recorded.
pub(super) fn below_autograd(call: &Call) -> Result<Outputs> {
    excluding(Key::Autograd, || call.redispatch())
}

/// Runs the call `below_autograd`, and returns its outputs with their history.
///
/// There is one output, or none. If the output has a dtype that `is_differentiable`: start a
/// [`Recorder`] on it, let `derivative` fill that in, and return what `finish` gives in its place.
/// Any other output, such as a mask or indices, stays as it is.
pub(super) fn record(call: &Call, derivative: &Derivative) -> Result<Outputs> {
    // exercise: autograd/record
    let mut outputs = below_autograd(call)?;
    for output in &mut outputs {
        if is_differentiable(output.dtype()) {
            let mut recorder = Recorder::new(output);
            derivative(&mut recorder, call)?;
            *output = recorder.finish(call)?;
        }
    }
    Ok(outputs)
    // end exercise
}
