//! Launching the kernels that look up, sort and scan.

use minitorch_kernels::work::{ArgSort, Gather, Lookup, Scan, Scatter};

use super::operands::{KernelMemory, strided, with_operands};
use crate::{Result, Tensor};

/// Launches the lookup of `index` along `dim` of `table`. `out` is contiguous.
pub fn gather<M: KernelMemory + ?Sized>(
    kernel: fn(Gather<&M, &mut M>) -> Result<()>,
    dim: usize,
    [table, index, out]: [&Tensor; 3],
) -> Result<()> {
    with_operands([table, index], [out], |[entries, indices], [out]| {
        let lookup = Lookup {
            sizes: index.sizes(),
            dim,
            len: table.sizes()[dim],
            table: strided(entries, table.strides()),
            index: strided(indices, index.strides()),
        };
        kernel(Gather { lookup, out })
    })
}

/// Launches the writing of a contiguous `source` to the places that `index` names in `table`.
pub fn scatter<M: KernelMemory + ?Sized>(
    kernel: fn(Scatter<&M, &mut M>) -> Result<()>,
    dim: usize,
    [table, index, source]: [&Tensor; 3],
    accumulate: bool,
) -> Result<()> {
    with_operands([index, source], [table], |[indices, source], [entries]| {
        let lookup = Lookup {
            sizes: index.sizes(),
            dim,
            len: table.sizes()[dim],
            table: strided(entries, table.strides()),
            index: strided(indices, index.strides()),
        };
        kernel(Scatter {
            lookup,
            source,
            accumulate,
        })
    })
}

/// Launches a sort of each row of a contiguous `input`.
pub fn argsort<M: KernelMemory + ?Sized>(
    kernel: fn(ArgSort<&M, &mut M>) -> Result<()>,
    descending: bool,
    input: &Tensor,
    out: &Tensor,
) -> Result<()> {
    let len = input.size(-1)?;
    let rows = input.numel().checked_div(len).unwrap_or(0);
    with_operands([input], [out], |[input], [out]| {
        kernel(ArgSort {
            descending,
            rows,
            len,
            input,
            out,
        })
    })
}

/// Launches a running sum along the middle of `sizes`, which describe a contiguous `input`.
pub fn scan<M: KernelMemory + ?Sized>(
    kernel: fn(Scan<&M, &mut M>) -> Result<()>,
    sizes: [usize; 3],
    input: &Tensor,
    out: &Tensor,
) -> Result<()> {
    with_operands([input], [out], |[input], [out]| {
        kernel(Scan { sizes, input, out })
    })
}
