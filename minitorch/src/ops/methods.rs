//! The way in: a method of `Tensor` for each operator.

#![allow(clippy::too_many_arguments, reason = "the arguments are PyTorch's")]
#![allow(
    clippy::useless_conversion,
    reason = "a default may be written as an integer"
)]

use super::returns::Returns;
#[allow(unused_imports, reason = "the table decides which are used")]
use super::{Int, IntList, OptionalScalar, TensorOrNumber};
use crate::dispatch::Value;
use crate::registry::operators;
use crate::{DType, Device, MemoryFormat, Result, Scalar, Tensor, bail};

include!(concat!(env!("OUT_DIR"), "/methods.rs"));

fn call<R: Returns>(index: usize, args: &[Value]) -> Result<R> {
    let operator = &operators().builtins[index];
    match R::from_outputs(operator.call(args)?) {
        Some(result) => Ok(result),
        None => bail!(
            Runtime,
            "a kernel returned too few tensors for {}.",
            operator.schema()
        ),
    }
}
