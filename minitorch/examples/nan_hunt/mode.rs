//! A mode of your own: while it is on, the first operator that returns a NaN fails.

use minitorch::dispatch::*;
use minitorch::{Error, ErrorKind, Result};

/// The mode's key. The library leaves it free for a mode of your own.
pub const NAN_CHECK: Key = Key::UserMode;

/// The fallback for [`NAN_CHECK`]: passes the call on, and then looks for NaN in its outputs.
///
/// For each output that [has data](minitorch::Tensor::has_data), it calls the operator `count_nans`,
/// whose result is a 0-d `float32` tensor. If that is not 0, the error is `found_nan(call)`.
/// Otherwise it returns the outputs.
///
/// The mode checks the operators that a kernel calls, but not its own calls of `count_nans`.
pub fn check_for_nans(call: &Call, count_nans: &Operator) -> Result<Outputs> {
    // exercise: dispatcher/own-mode
    let outputs = call.redispatch()?;
    for output in &outputs {
        if !output.has_data() {
            continue;
        }
        let count = excluding(NAN_CHECK, || count_nans.call(&[Value::Tensor(output)]))?;
        if count[0].item::<f32>()? != 0.0 {
            return Err(found_nan(call));
        }
    }
    Ok(outputs)
    // end exercise
}

fn found_nan(call: &Call) -> Error {
    let name = call.operator.schema().name();
    Error::new(ErrorKind::Runtime, format!("{name} returned a NaN."))
}
