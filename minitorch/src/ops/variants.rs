//! The in-place and `out` variants of a composed operator.

use smallvec::{SmallVec, smallvec};

use crate::dispatch::{Call, Operator, Outputs, Value};
use crate::{Result, Tensor, ensure};

pub(super) fn in_place(declared: &Operator, call: &Call) -> Result<Outputs> {
    let target: &Tensor = call.arg(0)?;
    // Autograd may save the operand, which is about to be overwritten.
    let is_recorded = call.tensors().any(Tensor::would_be_recorded);
    let operand = if is_recorded {
        target.deep_clone()?
    } else {
        target.clone()
    };
    let mut args: SmallVec<[Value; 6]> = call.args.into();
    args[0] = Value::Tensor(&operand);
    overwrite(target, declared, &args)
}

pub(super) fn out(declared: &Operator, call: &Call) -> Result<Outputs> {
    let last = call.args.len().saturating_sub(1);
    let target: &Tensor = call.arg(last)?;
    ensure!(
        !call.tensors().any(Tensor::would_be_recorded),
        Runtime,
        "an operand requires grad, and a call with `out` cannot be recorded.\n\
         Use the form that returns a new tensor, or call it inside `no_grad`."
    );
    overwrite(target, declared, &call.args[..last])
}

fn overwrite(target: &Tensor, declared: &Operator, args: &[Value]) -> Result<Outputs> {
    let outputs = declared.call(args)?;
    let result = &outputs[0];
    target.check_fits(result.sizes(), result.dtype(), result.device())?;
    Ok(smallvec![target.copy_(result)?])
}
