//! More ways to read and write at indices. All come down to `gather`, `scatter` and `argsort`.

mod elements;
mod reduce;
mod slices;

use crate::ops::Operators;
use crate::{DType, Error, ErrorKind, Result, Tensor};

pub(super) fn register(ops: &Operators) {
    elements::register(ops);
    reduce::register(ops);
    slices::register(ops);
}

/// Some of PyTorch's operators take no `int32` index. They differ in the `kind` of the error.
fn check_int64(index: &Tensor, kind: ErrorKind) -> Result<()> {
    if index.dtype() == DType::I64 {
        return Ok(());
    }
    let message = format!(
        "the index is {}.\nExpected int64; convert it with `to_dtype`.",
        index.dtype()
    );
    Err(Error::new(kind, message))
}
