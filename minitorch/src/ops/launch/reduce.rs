//! Launching a kernel that works along one dimension. Every operand is contiguous.

use minitorch_kernels::work::{Reduce, ReduceOp, Softmax};

use super::{KernelMemory, with_operands};
use crate::{Result, Tensor};

/// Launches a reduction along the middle of `[outer, len, inner]`.
pub fn reduce<M: KernelMemory + ?Sized>(
    kernel: fn(Reduce<&M, &mut M>) -> Result<()>,
    op: ReduceOp,
    [outer, len, inner]: [usize; 3],
    input: &Tensor,
    out: &Tensor,
) -> Result<()> {
    with_operands([input], [out], |[input], [out]| {
        kernel(Reduce {
            op,
            outer,
            len,
            inner,
            input,
            out,
        })
    })
}

/// Launches the softmax of each row, or its logarithm.
pub fn softmax<M: KernelMemory + ?Sized>(
    kernel: fn(Softmax<&M, &mut M>) -> Result<()>,
    log: bool,
    input: &Tensor,
    out: &Tensor,
) -> Result<()> {
    let len = input.size(-1)?;
    let rows = input.numel().checked_div(len).unwrap_or(0);
    with_operands([input], [out], |[input], [out]| {
        kernel(Softmax {
            log,
            rows,
            len,
            input,
            out,
        })
    })
}
