//! Launching the kernels for sliding windows. Every operand is contiguous, and every output new.

use minitorch_kernels::work::{Dense, MaxPool, Unfold, Unpool, Windows};

use super::reduce::locked;
use super::{Memory, readable, writable};
use crate::{Result, Tensor};

pub fn unfold<M: Memory + ?Sized>(
    kernel: fn(Unfold<&M, &mut M>) -> Result<()>,
    windows: Windows,
    fold: bool,
    [input, out]: [&Tensor; 2],
) -> Result<()> {
    locked(input, out, |input, out| {
        kernel(Unfold {
            windows,
            fold,
            input,
            out,
        })
    })
}

pub fn max_pool<M: Memory + ?Sized>(
    kernel: fn(MaxPool<&M, &mut M>) -> Result<()>,
    windows: Windows,
    [input, indices, out]: [&Tensor; 3],
) -> Result<()> {
    // No other thread has seen the indices yet, so the order of the locks does not matter.
    let (mut data, _) = indices.storage().write([]);
    let indices = writable(&mut data, indices)?;
    locked(input, out, |input, out| {
        kernel(MaxPool {
            windows,
            input,
            indices,
            out,
        })
    })
}

pub fn unpool<M: Memory + ?Sized>(
    kernel: fn(Unpool<&M, &mut M>) -> Result<()>,
    windows: Windows,
    [input, indices, out]: [&Tensor; 3],
) -> Result<()> {
    let (mut data, locks) = out.storage().write([input.storage(), indices.storage()]);
    let [input, indices] = [input, indices].map(|x| {
        let (dtype, offset) = (x.dtype(), x.layout().offset());
        readable(&locks, x).map(|memory| Dense {
            memory,
            dtype,
            offset,
        })
    });
    kernel(Unpool {
        windows,
        input: input?,
        indices: indices?,
        out: writable(&mut data, out)?,
    })
}
