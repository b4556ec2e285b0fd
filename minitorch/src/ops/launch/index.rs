//! Launching the kernels that look up, sort and scan.

use minitorch_kernels::work::{ArgSort, Dense, Gather, Lookup, Scan, Scatter, Strided};

use super::reduce::locked;
use super::{Memory, readable, writable};
use crate::{Result, Tensor};

pub fn gather<M: Memory + ?Sized>(
    kernel: fn(Gather<&M, &mut M>) -> Result<()>,
    dim: usize,
    [table, index, out]: [&Tensor; 3],
) -> Result<()> {
    let (mut data, locks) = out.storage().write([table.storage(), index.storage()]);
    let lookup = lookup(
        dim,
        (table, readable(&locks, table)?),
        (index, readable(&locks, index)?),
    );
    kernel(Gather {
        lookup,
        out: writable(&mut data, out)?,
    })
}

pub fn scatter<M: Memory + ?Sized>(
    kernel: fn(Scatter<&M, &mut M>) -> Result<()>,
    dim: usize,
    [table, index, source]: [&Tensor; 3],
    accumulate: bool,
) -> Result<()> {
    let (mut data, locks) = table.storage().write([index.storage(), source.storage()]);
    let Dense { memory, dtype, .. } = writable(&mut data, table)?;
    let lookup = lookup(dim, (table, memory), (index, readable(&locks, index)?));
    let offset = source.layout().offset();
    let source = Dense {
        memory: readable(&locks, source)?,
        dtype,
        offset,
    };
    kernel(Scatter {
        lookup,
        source,
        accumulate,
    })
}

pub fn argsort<M: Memory + ?Sized>(
    kernel: fn(ArgSort<&M, &mut M>) -> Result<()>,
    descending: bool,
    input: &Tensor,
    out: &Tensor,
) -> Result<()> {
    let len = input.size(-1)?;
    let rows = input.numel().checked_div(len).unwrap_or(0);
    locked(input, out, |input, out| {
        kernel(ArgSort {
            descending,
            rows,
            len,
            input,
            out,
        })
    })
}

pub fn scan<M: Memory + ?Sized>(
    kernel: fn(Scan<&M, &mut M>) -> Result<()>,
    sizes: [usize; 3],
    input: &Tensor,
    out: &Tensor,
) -> Result<()> {
    locked(input, out, |input, out| kernel(Scan { sizes, input, out }))
}

/// Each tensor comes with its locked memory.
fn lookup<'a, Table, In>(
    dim: usize,
    table: (&'a Tensor, Table),
    index: (&'a Tensor, In),
) -> Lookup<'a, Table, In> {
    let (sizes, len) = (index.0.sizes(), table.0.sizes()[dim]);
    Lookup {
        sizes,
        dim,
        len,
        table: strided(table),
        index: strided(index),
    }
}

fn strided<M>((x, memory): (&Tensor, M)) -> Strided<'_, M> {
    Strided {
        memory,
        dtype: x.dtype(),
        offset: x.layout().offset(),
        strides: x.strides(),
    }
}
