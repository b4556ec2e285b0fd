//! The operator that runs a kernel which `compile` has generated.
//!
//! A back end's kernel for it is that back end's code generator. `compile` fuses nothing on a device
//! that has none.

use std::any::Any;

use minitorch_kernels::cuda::FusedKernel;

use super::Operators;
use crate::dispatch::{Call, Key, Outputs};
use crate::{Result, Tensor, bail};

/// The operator's full name.
pub(crate) const NAME: &str = "fusion::launch";

/// A device's part: run the kernel's program, with an input for each of its loads and a new output
/// for each of its stores.
pub(crate) type Generator = fn(&FusedKernel, inputs: &[Tensor], outputs: &[Tensor]) -> Result<()>;

pub(crate) fn define(ops: &Operators) {
    let schema = format!("{NAME}(Capsule kernel, Tensor[] inputs, Tensor(a!)[] outputs) -> ()");
    ops.dispatcher.define(&schema).expect("it is defined once");
}

pub(crate) fn register(ops: &Operators, key: Key, generator: Generator) {
    let kernel = move |call: &Call| {
        let capsule: &(dyn Any + Send + Sync) = call.arg(0)?;
        let Some(kernel) = capsule.downcast_ref() else {
            bail!(
                Type,
                "the capsule holds no `FusedKernel`.\nExpected one from `Plan::kernels`."
            );
        };
        generator(kernel, call.arg(1)?, call.arg(2)?)?;
        Ok(Outputs::new())
    };
    let operator = ops.dispatcher.find(NAME).expect("it is defined first");
    operator
        .register(key, kernel)
        .expect("a back end has one generator");
}
