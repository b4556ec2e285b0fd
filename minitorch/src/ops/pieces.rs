//! Operators that cut a tensor into several views.
//!
//! All but `chunk` have kernels of their own, so that autograd sees one call and gives all the pieces one node.

use super::create::to_sizes;
use super::{Operators, aten};
use crate::dispatch::KeySet;
use crate::layout::wrap_dim;
use crate::{Result, Tensor, ensure};

/// An expanded tensor can have more slices than memory could hold views of.
const MAX_PIECES: usize = 1 << 22;

pub(super) fn register(ops: &Operators) {
    let all = KeySet::BACKENDS;
    ops.implement(aten::split, all, |(x, length, dim)| {
        let size = size_to_cut(x, dim)?;
        ensure!(
            length > 0 || (length == 0 && size == 0),
            Runtime,
            "cannot cut {size} elements into pieces of {length}.\nExpected a positive split_size."
        );
        let length = length.max(1) as usize;
        pieces(size.div_ceil(length).max(1), |i| {
            x.narrow(dim, i * length, length.min(size - i * length))
        })
    });
    ops.implement(aten::split_with_sizes, all, |(x, lengths, dim)| {
        let size = size_to_cut(x, dim)?;
let lengths = to_sizes(lengths)?;
        ensure!(
            lengths.iter().copied().fold(0, usize::saturating_add) == size,
            Runtime,
            "cannot cut {size} elements into pieces of {lengths:?}.\nExpected them to add up to {size}."
        );
        let mut end = 0;
        pieces(lengths.len(), |i| {
            end += lengths[i];
            x.narrow(dim, end - lengths[i], lengths[i])
        })
    });
    ops.compose(aten::chunk, |(x, chunks, dim)| {
        ensure!(
            chunks > 0,
            Runtime,
            "chunks is {chunks}.\nExpected 1 or more."
        );
        let size = size_to_cut(x, dim)?;
        if size == 0 {
            check_count(chunks as usize)?;
            return x.split_with_sizes_with(&vec![0; chunks as usize], dim);
        }
        x.split_with(size.div_ceil(chunks as usize), dim)
    });
    ops.implement(aten::unbind, all, |(x, dim)| {
        pieces(x.size(dim)?, |i| x.select(dim, i))
    });
}

pub(super) fn size_to_cut(x: &Tensor, dim: i64) -> Result<usize> {
    ensure!(
        x.dim() > 0,
        Runtime,
        "a 0-d tensor cannot be cut.\nExpected at least one dimension."
    );
    Ok(x.sizes()[wrap_dim(dim, x.dim())?])
}

fn pieces(count: usize, piece: impl FnMut(usize) -> Result<Tensor>) -> Result<Vec<Tensor>> {
    check_count(count)?;
    (0..count).map(piece).collect()
}

fn check_count(count: usize) -> Result<()> {
    ensure!(
        count <= MAX_PIECES,
        Runtime,
        "that makes {count} pieces.\nExpected at most {MAX_PIECES}; take them one by one with `narrow`."
    );
    Ok(())
}
