//! Launching the kernels for sliding windows. Every operand is contiguous, and every output new.

use minitorch_kernels::work::{MaxPool, Unfold, Unpool, Windows};

use super::{KernelMemory, with_operands};
use crate::{Result, Tensor};

/// Launches the copying of each window to a column or, with `fold`, the adding of them back.
pub fn unfold<M: KernelMemory + ?Sized>(
    kernel: fn(Unfold<&M, &mut M>) -> Result<()>,
    windows: Windows,
    fold: bool,
    [input, out]: [&Tensor; 2],
) -> Result<()> {
    with_operands([input], [out], |[input], [out]| {
        kernel(Unfold {
            windows,
            fold,
            input,
            out,
        })
    })
}

/// Launches the search for each window's largest element, and for its index.
pub fn max_pool<M: KernelMemory + ?Sized>(
    kernel: fn(MaxPool<&M, &mut M>) -> Result<()>,
    windows: Windows,
    [input, indices, out]: [&Tensor; 3],
) -> Result<()> {
    with_operands([input], [indices, out], |[input], [indices, out]| {
        kernel(MaxPool {
            windows,
            input,
            indices,
            out,
        })
    })
}

/// Launches the adding of each window's element of `input` at that window's index.
pub fn unpool<M: KernelMemory + ?Sized>(
    kernel: fn(Unpool<&M, &mut M>) -> Result<()>,
    windows: Windows,
    [input, indices, out]: [&Tensor; 3],
) -> Result<()> {
    with_operands([input, indices], [out], |[input, indices], [out]| {
        kernel(Unpool {
            windows,
            input,
            indices,
            out,
        })
    })
}
