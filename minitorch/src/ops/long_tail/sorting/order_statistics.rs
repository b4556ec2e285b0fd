//! Choosing one element by its place in the sorted order.

use super::unique::run_numbers;
use crate::dispatch::KeySet;
use crate::ops::index::at_least_1d;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, ensure};

/// What a NaN among the elements does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Nan {
    Propagates,
    IsIgnored,
}

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::msort, |x| Ok(x.sort_with(0, false)?.0));
    ops.compose(aten::kthvalue, |(x, k, dim, keepdim)| {
        check_not_bool(x)?;
        choose(x, dim, keepdim, |sorted| kth(sorted, k))
    });
    ops.compose(aten::median_dim, |(x, dim, keepdim)| {
        median(x, dim, keepdim, Nan::Propagates)
    });
    ops.compose(aten::nanmedian_dim, |(x, dim, keepdim)| {
        median(x, dim, keepdim, Nan::IsIgnored)
    });
    // These two share their gradient among equal elements, so they have a formula.
    ops.implement(aten::median, KeySet::BACKENDS, |x| {
        median_of_all(x, Nan::Propagates)
    });
    ops.implement(aten::nanmedian, KeySet::BACKENDS, |x| {
        median_of_all(x, Nan::IsIgnored)
    });
    ops.compose(aten::mode, |(x, dim, keepdim)| {
        choose(x, dim, keepdim, end_of_longest_run)
    });
}

fn check_not_bool(x: &Tensor) -> Result<()> {
    ensure!(
        x.dtype() != DType::Bool,
        NotImplemented,
        "it is not defined for bool.\nConvert to uint8 with `to_dtype`."
    );
    Ok(())
}

/// Returns one element of each row along `dim`, and its index. `place` gets the sorted rows along
/// the last dimension, and returns a position in each.
fn choose(
    x: &Tensor,
    dim: i64,
    keepdim: bool,
    place: impl Fn(&Tensor) -> Result<Tensor>,
) -> Result<(Tensor, Tensor)> {
    ensure!(
        x.size(dim)? > 0,
        Index,
        "sizes {:?} have no element to choose along dimension {dim}.\nExpected a size of at least 1.",
        x.sizes()
    );
    let table = at_least_1d(x)?;
    let (sorted, order) = table.detach()?.transpose(dim, -1)?.sort()?;
    let chosen = order.gather(-1, &place(&sorted)?)?;
    let indices = chosen.transpose(dim, -1)?.contiguous()?;
    let values = table.gather(dim, &indices)?;
    if keepdim && x.dim() > 0 {
        return Ok((values, indices));
    }
    Ok((values.squeeze_dim(dim)?, indices.squeeze_dim(dim)?))
}

/// Returns the same position for every row.
fn in_each_row(sorted: &Tensor, position: i64) -> Result<Tensor> {
    let first = sorted.narrow(-1, 0, 1)?;
    Tensor::full_with(first.sizes(), position, DType::I64, sorted.device())
}

fn kth(sorted: &Tensor, k: i64) -> Result<Tensor> {
    let len = sorted.size(-1)? as i64;
    ensure!(
        (1..=len).contains(&k),
        Runtime,
        "there is no element number {k} among {len}.\nExpected a `k` from 1 to {len}."
    );
    in_each_row(sorted, k - 1)
}

/// Counts the elements of each row that are not NaN. Sorting puts them first.
pub(super) fn count_numbers(rows: &Tensor) -> Result<Tensor> {
    rows.eq(rows)?.sum_dims_options([-1]).keepdim(true).call()
}

fn median(x: &Tensor, dim: i64, keepdim: bool, nan: Nan) -> Result<(Tensor, Tensor)> {
    check_not_bool(x)?;
    choose(x, dim, keepdim, |sorted| {
        let count = count_numbers(sorted)?;
        let middle = (&count - 1)?.clamp_min(0)?.floor_divide(2)?;
        if nan == Nan::IsIgnored {
            return Ok(middle);
        }
        // The first NaN comes directly after the numbers.
        middle.r#where(&count.eq(sorted.size(-1)? as i64)?, &count)
    })
}

fn median_of_all(x: &Tensor, nan: Nan) -> Result<Tensor> {
    if x.numel() == 0 {
        return Tensor::full_with((), f64::NAN, None, x.device())?.to_dtype(x.dtype());
    }
    Ok(median(&x.flatten()?, 0, false, nan)?.0)
}

fn end_of_longest_run(sorted: &Tensor) -> Result<Tensor> {
    let runs = run_numbers(sorted)?;
    let lengths = runs.zeros_like()?;
    lengths.scatter_add_(-1, &runs, &runs.ones_like()?)?;
    let longest = lengths.argmax_options().dim(-1).keepdim(true).call()?;
    lengths.cumsum(-1)?.gather(-1, &longest)? - 1
}
