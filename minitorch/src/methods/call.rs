//! From a method to the dispatcher.

use crate::dispatch::Value;
use crate::ops::returns::Returns;
use crate::registry::operators;
use crate::{Result, bail};

/// Calls the operator at place `index` in the table. The first call registers every kernel.
pub(super) fn call<R: Returns>(index: usize, args: &[Value]) -> Result<R> {
    let operator = &operators().builtins[index];
    let Some(result) = R::from_outputs(operator.call(args)?) else {
        bail!(
            Runtime,
            "a kernel returned the wrong number of tensors.\nExpected the results of {}.",
            operator.schema()
        );
    };
    Ok(result)
}
