//! Checking a tensor of indices.
//!
//! A GPU kernel cannot return an error, and PyTorch's stops the whole device with an assertion. We
//! look at the indices first instead, which costs a wait for the device. A CUDA graph cannot wait, so
//! it looks for itself, and reports later.

use std::ops::Range;

use minitorch_kernels::RangeCheck;

use crate::ops::copy::without_repeats;
use crate::{DType, Error, ErrorKind, Result, Tensor, ensure};

/// Up to this many indices are quicker to fetch than to reduce where they are.
const FEW: usize = 4096;

/// Returns an index that is not empty as `int64`, if all of it is in `allowed`. That range ends at
/// the size of the dimension.
pub(super) fn checked(index: &Tensor, allowed: Range<i64>) -> Result<Tensor> {
    check_dtype(index)?;
    let Range { start, end } = allowed;
    ensure!(
        end > 0,
        Index,
        "a dimension of size 0 has nothing to pick.\nPass an empty index."
    );
    // Work on an index should not grow with the rows that it picks.
    let distinct = without_repeats(index)?.to_dtype(DType::I64)?;
    let error = move |stray| {
        let message = format!(
            "index {stray} is out of range for a dimension of size {end}.\n\
             Expected one from {start} to {}.",
            end - 1
        );
        Error::new(ErrorKind::Index, message)
    };
    let check = RangeCheck {
        allowed,
        exception: None,
        error: Box::new(error),
    };
    if index.is_deferred() {
        distinct.contiguous()?.check_later(check)?;
    } else if index.has_data() && distinct.numel() <= FEW {
        check.apply(&distinct.contiguous()?.to_vec()?)?;
    } else if index.has_data() {
        check.apply(&[distinct.amin(())?.item()?, distinct.amax(())?.item()?])?;
    }
    distinct.expand(index.sizes())
}

pub(super) fn check_dtype(index: &Tensor) -> Result<()> {
    ensure!(
        matches!(index.dtype(), DType::I64 | DType::I32),
        Runtime,
        "the index is {}.\nExpected int64 or int32; convert it with `to_dtype`.",
        index.dtype()
    );
    Ok(())
}
