//! Launching a kernel that works along one dimension.

use minitorch_kernels::work::{Dense, Reduce, ReduceOp, Softmax};

use super::{Memory, readable, writable};
use crate::{Result, Tensor};

pub fn reduce<M: Memory + ?Sized>(
    kernel: fn(Reduce<&M, &mut M>) -> Result<()>,
    op: ReduceOp,
    [outer, len, inner]: [usize; 3],
    input: &Tensor,
    out: &Tensor,
) -> Result<()> {
    locked(input, out, |input, out| {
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

pub fn softmax<M: Memory + ?Sized>(
    kernel: fn(Softmax<&M, &mut M>) -> Result<()>,
    log: bool,
    input: &Tensor,
    out: &Tensor,
) -> Result<()> {
    let len = input.size(-1)?;
    let rows = input.numel().checked_div(len).unwrap_or(0);
    locked(input, out, |input, out| {
        kernel(Softmax {
            log,
            rows,
            len,
            input,
            out,
        })
    })
}

pub(super) fn locked<M: Memory + ?Sized>(
    input: &Tensor,
    out: &Tensor,
    work: impl FnOnce(Dense<&M>, Dense<&mut M>) -> Result<()>,
) -> Result<()> {
    let (mut data, locks) = out.storage().write([input.storage()]);
    let (dtype, offset) = (input.dtype(), input.layout().offset());
    work(
        Dense {
            memory: readable(&locks, input)?,
            dtype,
            offset,
        },
        writable(&mut data, out)?,
    )
}
