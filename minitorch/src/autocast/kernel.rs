//! The kernel at the Autocast key: cast the arguments, and pass the call on.

use super::autocast_dtype;
use super::lists::{Policy, policy};
use crate::dispatch::{Call, Key, Outputs, Schema, Value, excluding};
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
    match treatment(call.operator.schema(), call.args) {
        Treatment::Unchanged => pass_on(call, call.args),
        Treatment::Cast(dtype, device) => call_in(dtype, device, call),
        Treatment::Parts => call.operator.dispatch(call.keys.below(call.key), call.args),
        Treatment::FloatResult => {
            let others = &call.args[..call.args.len() - 1];
            pass_on(call, &[others, &[DType::F32.into()]].concat())
        }
    }
}

/// What autocast does to one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Treatment {
    /// It passes the call on as it is.
    Unchanged,
    /// It casts the 16-bit and `float32` tensors on this device to this dtype.
    Cast(DType, Device),
    /// It passes `float32` as the last argument, which is the result's dtype.
    FloatResult,
    /// It passes the call on, and treats each of the operators that its kernel calls.
    Parts,
}

/// Returns what this thread's autocast does to a call of the operator `schema` with `args`.
///
/// The call's device is that of its first tensor that is not on the CPU, or else the CPU. Tensors
/// in lists count too. The call is unchanged if [`autocast_dtype`] is `None` for that device, or if
/// `policy` is. Otherwise:
///
/// | Policy | Treatment |
/// |---|---|
/// | `Half` | A cast to the device's autocast dtype |
/// | `Float` | A cast to `float32` |
/// | `Widest` | A cast to the promotion of that dtype and those of the tensors that `is_castable` |
/// | `FloatResult` | Itself, if the last argument is `Value::None` and a tensor `is_castable` |
/// | `Parts` | Itself |
///
/// In every other case it is unchanged.
pub fn treatment(schema: &Schema, args: &[Value]) -> Treatment {
    // exercise: tensor-cores/treatment
    let tensors = || args.iter().copied().flat_map(Value::tensors);
    // A call on another device may hold numbers, which are on the CPU.
    let mut devices = tensors().map(Tensor::device);
    let device = devices.find(|&at| at != Device::Cpu).unwrap_or_default();
    let Some(half) = autocast_dtype(device) else {
        return Treatment::Unchanged;
    };
    let mut castable = tensors().filter(|x| is_castable(x, device));
    let names_no_dtype = matches!(args.last(), Some(Value::None));
    match policy(schema, args, device) {
        Some(Policy::Half) => Treatment::Cast(half, device),
        Some(Policy::Float) => Treatment::Cast(DType::F32, device),
        Some(Policy::Widest) => {
            let widest = castable.map(Tensor::dtype).fold(half, promote_types);
            Treatment::Cast(widest, device)
        }
        Some(Policy::FloatResult) if names_no_dtype && castable.next().is_some() => {
            Treatment::FloatResult
        }
        Some(Policy::Parts) => Treatment::Parts,
        Some(Policy::FloatResult) | None => Treatment::Unchanged,
    }
    // end exercise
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
