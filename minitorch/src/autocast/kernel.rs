//! The kernel at the Autocast key: cast the arguments, and pass the call on.

use super::autocast_dtype;
use super::lists::{Policy, policy};
use crate::dispatch::{Call, Key, Outputs, Value, excluding};
use crate::dtype::promote_types;
use crate::ops::Operators;
use crate::{DType, Device, Result, Tensor};

/// A user's operator gets no kernel here, so the built-in ones that it calls are cast.
pub(crate) fn register(ops: &Operators) {
    for index in 0..ops.builtins.len() {
        ops.register(index, Key::Autocast.into(), autocast_kernel);
    }
}

fn autocast_kernel(call: &Call) -> Result<Outputs> {
    // A call on another device may hold numbers, which are on the CPU.
    let mut devices = call.tensors().map(Tensor::device);
    let device = devices.find(|&at| at != Device::Cpu).unwrap_or_default();
    let Some(half) = autocast_dtype(device) else {
        return pass_on(call, call.args);
    };
    let mut castable = call.tensors().filter(|x| is_castable(x, device));
    match policy(call, device) {
        Some(Policy::Half) => call_in(half, device, call),
        Some(Policy::Float) => call_in(DType::F32, device, call),
        Some(Policy::Widest) => {
            let widest = castable.map(Tensor::dtype).fold(half, promote_types);
            call_in(widest, device, call)
        }
        Some(Policy::FloatResult) => match call.args {
            // The dtype is the last argument of all these.
            [others @ .., Value::None] if castable.next().is_some() => {
                pass_on(call, &[others, &[DType::F32.into()]].concat())
            }
            _ => pass_on(call, call.args),
        },
        Some(Policy::Parts) => call.operator.dispatch(call.keys.below(call.key), call.args),
        None => pass_on(call, call.args),
    }
}

/// Whoever chose `float64` meant it, and integers are not approximations.
fn is_castable(x: &Tensor, device: Device) -> bool {
    x.device() == device && matches!(x.dtype(), DType::F16 | DType::BF16 | DType::F32)
}

/// The lists speak for the operator that was called, and not for those that its kernel calls.
fn pass_on(call: &Call, args: &[Value]) -> Result<Outputs> {
    excluding(Key::Autocast, || {
        call.operator.dispatch(call.keys.below(call.key), args)
    })
}

/// Passes the call on with each tensor that `is_castable` converted to `dtype`, those in lists too.
///
/// The other arguments stay as they are. Autograd must see the conversions, and a tensor that has
/// the dtype already is not copied.
fn call_in(dtype: DType, device: Device, call: &Call) -> Result<Outputs> {
    // exercise: tensor-cores/cast
    let cast = |x: &Tensor| {
        if is_castable(x, device) {
            x.to_dtype(dtype)
        } else {
            Ok(x.clone())
        }
    };
    let cast_all = |arg: &Value| arg.tensors().iter().map(cast).collect();
    let casts: Vec<Vec<Tensor>> = call.args.iter().map(cast_all).collect::<Result<_>>()?;
    let args = call.args.iter().zip(&casts).map(|(&arg, casts)| match arg {
        Value::Tensor(_) => Value::Tensor(&casts[0]),
        Value::Tensors(_) => Value::Tensors(casts),
        other => other,
    });
    pass_on(call, &args.collect::<Vec<_>>())
    // end exercise
}
