//! What these layers share: the sizes of their operands, and a few small tensors.

use crate::layout::Dims;
use crate::ops::Int;
use crate::ops::create::to_sizes;
use crate::{DType, Result, Tensor, ensure};

/// Returns how a message writes the last `rank` sizes.
pub(super) fn size_names(rank: usize) -> &'static str {
    match rank {
        1 => "l",
        2 => "h, w",
        _ => "d, h, w",
    }
}

/// Checks that `x` is a batch of this rank, or one example. Returns its sizes after the channels.
pub(super) fn spatial_sizes(x: &Tensor, rank: usize) -> Result<&[usize]> {
    let sizes = x.sizes();
    let names = size_names(rank);
    ensure!(
        (rank + 1..=rank + 2).contains(&x.dim()) && !sizes[x.dim() - rank - 1..].contains(&0),
        Runtime,
        "the input has sizes {sizes:?}.\n\
         Expected [n, c, {names}] or [c, {names}], where only n may be 0."
    );
    Ok(&sizes[x.dim() - rank..])
}

/// Reads an argument `output_size`, which has a number for each of `rank` dimensions.
pub(super) fn output_sizes(output_size: &[i64], rank: usize) -> Result<Dims> {
    ensure!(
        output_size.len() == rank,
        Runtime,
        "output_size is {output_size:?}.\nExpected [{}].",
        size_names(rank)
    );
    to_sizes(output_size)
}

/// Returns the sizes of `x`, with `last` in place of as many of its last ones.
pub(super) fn sizes_ending_in(x: &Tensor, last: &[usize]) -> Vec<usize> {
    [&x.sizes()[..x.dim() - last.len()], last].concat()
}

/// Returns 0, 1 and so on up to `count`, on the device of `x`.
pub(super) fn counting(count: usize, dtype: DType, x: &Tensor) -> Result<Tensor> {
    Tensor::arange_options(0, count.to_i64())
        .dtype(dtype)
        .device(x.device())
        .call()
}

/// Replaces dimension `dim` of `x` by those of `index`, which names a slice for each of its elements.
pub(super) fn select_slices(x: &Tensor, dim: usize, index: &Tensor) -> Result<Tensor> {
    let sizes = [&x.sizes()[..dim], index.sizes(), &x.sizes()[dim + 1..]].concat();
    x.index_select(dim, &index.flatten()?)?.view(&sizes)
}

/// Returns a view of `table` that broadcasts along the dimensions of `x` after `dim`.
pub(super) fn aligned(table: &Tensor, x: &Tensor, dim: usize) -> Result<Tensor> {
    let mut sizes = table.sizes().to_vec();
    sizes.resize(table.dim() + x.dim() - dim - 1, 1);
    table.reshape(&sizes)
}

/// Returns the gradient if a backward operator's `output_mask` wants it, else no elements.
pub(super) fn if_wanted(
    is_wanted: bool,
    x: &Tensor,
    gradient: impl FnOnce() -> Result<Tensor>,
) -> Result<Tensor> {
    if is_wanted {
        gradient()
    } else {
        x.new_empty([0])
    }
}
