//! Operators that depend on the order along a dimension: sorting, flipping and running sums.

use super::{Kernels, at_least_1d};
use crate::dispatch::Key;
use crate::dtype::{Category, category};
use crate::layout::{Dims, Layout, wrap_dim};
use crate::ops::reduce::{check_ordered, chosen_dims, sum_dtype};
use crate::ops::{Operators, aten};
use crate::{DType, MemoryFormat, Result, Tensor, ensure};

/// How many neighbours `topk` rules out by looking at their maximum.
const BLOCK: usize = 32;

pub(super) fn register(ops: &Operators, key: Key, kernels: Kernels) {
    ops.implement(aten::argsort, key, move |(x, dim, descending)| {
        check_ordered(x)?;
        laid_out_like(x, kernels.sorting_order(x, dim, descending)?)
    });
    ops.implement(aten::flip, key, move |(x, dims)| flip(kernels, x, dims));
    ops.implement(aten::cumsum, key, move |(x, dim, dtype)| {
        cumsum(kernels, x, wrap_dim(dim, x.dim())?, sum_dtype(x, dtype))
    });
}

pub(super) fn register_composites(ops: &Operators) {
    ops.compose(aten::sort, |(x, dim, descending)| {
        let order = x.argsort_with(dim, descending)?;
        Ok((laid_out_like(x, x.gather(dim, &order)?)?, order))
    });
    ops.compose(aten::topk, |(x, k, dim, largest, _sorted)| {
        topk(x, k, dim, largest)
    });
}

fn flip(kernels: Kernels, x: &Tensor, dims: &[i64]) -> Result<Tensor> {
    let chosen = chosen_dims(dims, x.dim())?;
    if dims.is_empty() || x.dim() == 0 || x.numel() == 0 {
        return x.deep_clone();
    }
    let mut flipped = x.clone();
    for dim in chosen {
        let mut index_sizes = Dims::from_elem(1, x.dim());
        index_sizes[dim] = x.sizes()[dim];
        let last = index_sizes[dim] as i64 - 1;
        let backwards = Tensor::arange_options(last, -1)
            .step(-1)
            .device(x.device())
            .call()?;
        let index = backwards.view(&index_sizes[..])?.expand(x.sizes())?;
        flipped = kernels.read(&flipped, dim, &index)?;
    }
    laid_out_like(x, flipped)
}

fn cumsum(kernels: Kernels, x: &Tensor, dim: usize, dtype: DType) -> Result<Tensor> {
    ensure!(
        dtype != DType::Bool,
        NotImplemented,
        "a running sum cannot be bool.\nLeave `dtype` out to count in int64."
    );
    let rounded = x.to_dtype(dtype)?;
    let input = rounded.to_dtype(dtype.compute_type())?.contiguous()?;
    let out = Tensor::allocate(Layout::contiguous(x.sizes())?, input.dtype(), x.device())?;
    let as_real = |x| match category(dtype) {
        Category::Complex => at_least_1d(x)?.view_as_real(),
        _ => at_least_1d(x),
    };
    let from = as_real(&input)?;
    let sizes = from.sizes();
    let outer = sizes[..dim].iter().product();
    let inner = sizes[dim + 1..].iter().product();
    (kernels.scan)([outer, sizes[dim], inner], &from, &as_real(&out)?)?;
    out.to_dtype(dtype)
}

fn topk(x: &Tensor, k: i64, dim: i64, largest: bool) -> Result<(Tensor, Tensor)> {
    let len = x.size(dim)?;
    ensure!(
        x.dtype() != DType::Bool,
        Runtime,
        "it is not defined for bool.\nConvert to uint8 with `to_dtype`."
    );
    ensure!(
        (0..=len as i64).contains(&k),
        Runtime,
        "cannot take {k} of the {len} elements along dimension {dim}.\n\
         Expected a `k` from 0 to {len}."
    );
    let is_few = k > 0 && k as usize <= len / (4 * BLOCK);
    let mut order = if largest && is_few && category(x.dtype()) == Category::Float {
        let rows = x.detach()?.transpose(dim, -1)?;
        order_of_largest(&rows, k)?.transpose(dim, -1)?
    } else {
        x.argsort_with(dim, largest)?
    };
    if x.dim() > 0 {
        let first = order.narrow(dim, 0, k)?;
        order = first.deep_clone_with(MemoryFormat::Contiguous)?;
    }
    Ok((x.gather(dim, &order)?, order))
}

/// Returns positions along the last dimension, of which the first `k` are those of a stable
/// descending sort.
///
/// Only a few elements are sorted: the `k` largest lie in the `k` blocks with the largest maxima, or
/// in the rest that fills no block.
fn order_of_largest(rows: &Tensor, k: i64) -> Result<Tensor> {
    let len = rows.size(-1)?;
    let batch = &rows.sizes()[..rows.dim() - 1];
    let blocks = len / BLOCK;
    let rest = len % BLOCK;
    let chosen = k as usize * BLOCK;
    let block_sizes = [batch, &[blocks, BLOCK]].concat();
    let in_blocks = rows.narrow(-1, 0, len - rest)?.reshape(&block_sizes)?;
    let maxima = in_blocks.amax([-1])?;
    let best = maxima
        .argsort_options()
        .descending(true)
        .call()?
        .narrow(-1, 0, k)?;
    // In their own order, so that a tie still goes to the earlier element.
    let (best, _) = best.sort()?;
    let starts = (best * BLOCK as i64)?.unsqueeze(-1)?;

    let count = Tensor::arange_options(0, BLOCK as i64)
        .device(rows.device())
        .call()?;
    let in_best = (starts + &count)?.flatten_with(-2, -1)?;
    let in_rest = (count.narrow(0, 0, rest)? + (len - rest) as i64)?;
    let sizes = [batch, &[chosen + rest]].concat();
    let positions = Tensor::empty_with(&sizes, DType::I64, rows.device(), None)?;
    positions.narrow(-1, 0, chosen)?.copy_(&in_best)?;
    positions.narrow(-1, chosen, rest)?.copy_(&in_rest)?;

    let candidates = rows.gather(-1, &positions)?;
    positions.gather(-1, &candidates.argsort_options().descending(true).call()?)
}

/// Returns `result`, which has the sizes of `x`, with the strides that a copy of `x` would have.
fn laid_out_like(x: &Tensor, result: Tensor) -> Result<Tensor> {
    if x.strides() == result.strides() {
        return Ok(result);
    }
    x.empty_like_options()
        .dtype(result.dtype())
        .call()?
        .copy_(&result)
}
