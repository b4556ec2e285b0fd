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
    ops.implement(aten::flip, key, move |(x, dims)| {
        let mut flipped = x.clone();
        for dim in chosen_dims(dims, x.dim())? {
            if !dims.is_empty() && x.numel() > 0 {
                let mut upright = Dims::from_elem(1, x.dim());
                upright[dim] = x.sizes()[dim];
                let last = upright[dim] as i64 - 1;
                let backwards = Tensor::arange_with(last, -1, -1, None, x.device())?;
                let index = backwards.view(&upright[..])?.expand(x.sizes())?;
                flipped = kernels.read(&flipped, dim, &index)?;
            }
        }
        if flipped.is(x) {
            x.deep_clone()
        } else {
            laid_out_like(x, flipped)
        }
    });
    ops.implement(aten::cumsum, key, move |(x, dim, dtype)| {
        let (dim, dtype) = (wrap_dim(dim, x.dim())?, sum_dtype(x, dtype));
        ensure!(
            dtype != DType::Bool,
            NotImplemented,
            "a running sum cannot be bool.\nLeave `dtype` out to count in int64."
        );
        let input = x
            .to_dtype(dtype)?
            .to_dtype(dtype.compute_type())?
            .contiguous()?;
        let out = Tensor::allocate(Layout::contiguous(x.sizes())?, input.dtype(), x.device())?;
        let [from, to] = [&input, &out].map(|x| match category(dtype) {
            Category::Complex => at_least_1d(x)?.view_as_real(),
            _ => at_least_1d(x),
        });
        let (from, to) = (from?, to?);
        let (outer, inner) = (&from.sizes()[..dim], &from.sizes()[dim + 1..]);
        (kernels.scan)(
            [
                outer.iter().product(),
                from.sizes()[dim],
                inner.iter().product(),
            ],
            &from,
            &to,
        )?;
        out.to_dtype(dtype)
    });
}

pub(super) fn register_composites(ops: &Operators) {
    ops.compose(aten::sort, |(x, dim, descending)| {
        let order = x.argsort_with(dim, descending)?;
        Ok((laid_out_like(x, x.gather(dim, &order)?)?, order))
    });
    ops.compose(aten::topk, |(x, k, dim, largest, _sorted)| {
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
        let mut order = match largest && is_few && category(x.dtype()) == Category::Float {
            true => order_of_largest(&x.detach()?.transpose(dim, -1)?, k)?.transpose(dim, -1)?,
            false => x.argsort_with(dim, largest)?,
        };
        if x.dim() > 0 {
            order = order
                .narrow(dim, 0, k)?
                .deep_clone_with(MemoryFormat::Contiguous)?;
        }
        Ok((x.gather(dim, &order)?, order))
    });
}

/// Returns positions along the last dimension, of which the first `k` are those of a stable
/// descending sort.
///
/// Only a few elements are sorted: the `k` largest lie in the `k` blocks with the largest maxima, or
/// in the rest that fills no block.
fn order_of_largest(rows: &Tensor, k: i64) -> Result<Tensor> {
    let (len, batch) = (rows.size(-1)?, &rows.sizes()[..rows.dim() - 1]);
    let (blocks, rest, chosen) = (len / BLOCK, len % BLOCK, k as usize * BLOCK);
    let in_blocks = rows
        .narrow(-1, 0, len - rest)?
        .reshape(&[batch, &[blocks, BLOCK]].concat())?;
    let best = in_blocks
        .amax([-1])?
        .argsort_with(-1, true)?
        .narrow(-1, 0, k)?;
    // In their own order, so that a tie still goes to the earlier element.
    let starts = best.sort()?.0.mul(BLOCK as i64)?.unsqueeze(-1)?;

    let count = Tensor::arange_with(0, BLOCK as i64, 1, None, rows.device())?;
    let sizes = [batch, &[chosen + rest]].concat();
    let positions = Tensor::empty_with(&sizes, DType::I64, rows.device(), None)?;
    positions
        .narrow(-1, 0, chosen)?
        .copy_(&starts.add(&count)?.flatten_with(-2, -1)?)?;
    let last = count.narrow(0, 0, rest)?.add((len - rest) as i64)?;
    positions.narrow(-1, chosen, rest)?.copy_(&last)?;
    positions.gather(-1, &rows.gather(-1, &positions)?.argsort_with(-1, true)?)
}

/// Returns `result`, which has the sizes of `x`, with the strides that a copy of `x` would have.
fn laid_out_like(x: &Tensor, result: Tensor) -> Result<Tensor> {
    if x.strides() == result.strides() {
        return Ok(result);
    }
    x.empty_like_with(result.dtype(), None, None)?
        .copy_(&result)
}
