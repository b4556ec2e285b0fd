//! Operators that cut a tensor into several views.
//!
//! They are not composed of `narrow` or `select`. Autograd must see one call, so that all the pieces
//! get one node.

use super::create::to_sizes;
use super::{Operators, aten};
use crate::dispatch::KeySet;
use crate::layout::wrap_dim;
use crate::{Result, Tensor, ensure};

/// An expanded tensor can have more slices than memory could hold views of.
const MAX_PIECES: usize = 1 << 22;

pub(super) fn register(ops: &Operators) {
    let all = KeySet::BACKENDS;
    ops.implement(aten::split, all, |(x, length, dim)| split(x, length, dim));
    ops.implement(aten::split_with_sizes, all, |(x, lengths, dim)| {
        split_with_sizes(x, &to_sizes(lengths)?, dim)
    });
    ops.implement(aten::unbind, all, |(x, dim)| unbind(x, dim));
    ops.compose(aten::chunk, |(x, chunks, dim)| chunk(x, chunks, dim));
}

fn split(x: &Tensor, length: i64, dim: i64) -> Result<Vec<Tensor>> {
    let size = size_to_cut(x, dim)?;
    ensure!(
        length > 0 || (length == 0 && size == 0),
        Runtime,
        "cannot cut {size} elements into pieces of {length}.\nExpected a positive split_size."
    );
    let length = length.max(1) as usize;
    let count = size.div_ceil(length).max(1);
    check_count(count)?;
    let mut lengths = vec![length; count];
    lengths[count - 1] = size - (count - 1) * length;
    split_with_sizes(x, &lengths, dim)
}

fn split_with_sizes(x: &Tensor, lengths: &[usize], dim: i64) -> Result<Vec<Tensor>> {
    let size = size_to_cut(x, dim)?;
    ensure!(
        lengths.iter().copied().fold(0, usize::saturating_add) == size,
        Runtime,
        "cannot cut {size} elements into pieces of {lengths:?}.\nExpected them to add up to {size}."
    );
    check_count(lengths.len())?;
    let mut pieces = Vec::with_capacity(lengths.len());
    let mut start = 0;
    for &length in lengths {
        let end = start + length as i64;
        pieces.push(x.with_layout(x.layout().slice(dim, start, end, 1)?)?);
        start = end;
    }
    Ok(pieces)
}

fn unbind(x: &Tensor, dim: i64) -> Result<Vec<Tensor>> {
    let count = x.size(dim)?;
    check_count(count)?;
    let piece = |index| x.with_layout(x.layout().select(dim, index)?);
    (0..count as i64).map(piece).collect()
}

fn chunk(x: &Tensor, chunks: i64, dim: i64) -> Result<Vec<Tensor>> {
    ensure!(
        chunks > 0,
        Runtime,
        "chunks is {chunks}.\nExpected 1 or more."
    );
    let chunks = chunks as usize;
    let size = size_to_cut(x, dim)?;
    if size == 0 {
        check_count(chunks)?;
        return x.split_with_sizes_with(&vec![0; chunks], dim);
    }
    x.split_with(size.div_ceil(chunks), dim)
}

pub(super) fn size_to_cut(x: &Tensor, dim: i64) -> Result<usize> {
    ensure!(
        x.dim() > 0,
        Runtime,
        "a 0-d tensor cannot be cut.\nExpected at least one dimension."
    );
    Ok(x.sizes()[wrap_dim(dim, x.dim())?])
}

fn check_count(count: usize) -> Result<()> {
    ensure!(
        count <= MAX_PIECES,
        Runtime,
        "that makes {count} pieces.\nExpected at most {MAX_PIECES}; take them one by one with `narrow`."
    );
    Ok(())
}
