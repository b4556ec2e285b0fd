//! Repeating a whole tensor, or each of its slices.

use crate::layout::{Dims, wrap_dim};
use crate::ops::long_tail::steps::{check_has_data, contiguous_copy, count_to};
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::tile, |(x, counts)| {
        let missing = vec![1; x.dim().saturating_sub(counts.len())];
        x.repeat(&[&missing[..], counts].concat())
    });
    ops.compose(aten::repeated_positions, |(counts, total)| {
        repeated_positions(counts, total)
    });
    ops.compose(aten::repeat_interleave, |(x, count, dim, total)| {
        let (x, dim) = with_dim(x, dim)?;
        repeat_slices(&x, dim, count, total)
    });
    ops.compose(aten::repeat_interleave_each, |(x, counts, dim, total)| {
        let (x, dim) = with_dim(x, dim)?;
        let len = x.sizes()[dim];
        ensure!(
            counts.dim() <= 1 && [1, len].contains(&counts.numel()),
            Runtime,
            "got counts of sizes {:?} for {len} slices.\nExpected one count, or a vector of {len}.",
            counts.sizes()
        );
        x.index_select(dim, &repeated_positions(&counts.expand([len])?, total)?)
    });
}

/// With no dimension, the tensor counts as a vector.
fn with_dim(x: &Tensor, dim: Option<i64>) -> Result<(Tensor, usize)> {
    let Some(dim) = dim else {
        return Ok((x.flatten()?, 0));
    };
    ensure!(
        x.dim() > 0,
        Index,
        "a 0-d tensor has no dimension {dim}.\nLeave `dim` out."
    );
    Ok((x.clone(), wrap_dim(dim, x.dim())?))
}

fn check_counts(smallest: i64, total: i64, promised: Option<i64>) -> Result<()> {
    ensure!(
        smallest >= 0,
        Runtime,
        "cannot repeat {smallest} times.\nExpected counts of at least 0."
    );
    let promised = promised.unwrap_or(total);
    ensure!(
        promised == total,
        Runtime,
        "`output_size` is {promised}, but the counts add up to {total}.\nLeave it out."
    );
    Ok(())
}

fn repeat_slices(x: &Tensor, dim: usize, count: i64, promised: Option<i64>) -> Result<Tensor> {
    let total = count.saturating_mul(x.sizes()[dim] as i64);
    check_counts(count, total, promised)?;
    let mut sizes = Dims::from_slice(x.sizes());
    sizes.insert(dim + 1, count as usize);
    let repeated = x.unsqueeze(dim + 1)?.expand(&sizes[..])?;
    contiguous_copy(&repeated)?.flatten_with(dim, dim + 1)
}

fn repeated_positions(counts: &Tensor, promised: Option<i64>) -> Result<Tensor> {
    ensure!(
        counts.dim() == 1,
        Runtime,
        "the counts have sizes {:?}.\nExpected a vector.",
        counts.sizes()
    );
    ensure!(
        matches!(counts.dtype(), DType::I64 | DType::I32),
        NotImplemented,
        "the counts are {}.\nExpected int64 or int32.",
        counts.dtype()
    );
    if counts.numel() == 0 {
        return counts.new_empty([0]);
    }
    if let Some(total) = promised.filter(|_| !counts.has_data()) {
        return counts.new_empty([total]);
    }
    check_has_data(counts)?;
    let ends = counts.cumsum(0)?;
    let total: i64 = ends.select(0, -1)?.item()?;
    check_counts(counts.min()?.to_dtype(DType::I64)?.item()?, total, promised)?;
    // An element's position is the number of runs that have ended before it.
    let ended = ends.new_zeros([total.saturating_add(1)])?;
    ended.scatter_add_(0, &ends, &ends.ones_like()?)?;
    ended.narrow(0, 0, total)?.cumsum_with(0, counts.dtype())
}

/// Joins the runs `starts[i]..starts[i] + lengths[i]`. Returns each element's `i`, and the elements.
pub(super) fn runs(starts: &Tensor, lengths: &Tensor) -> Result<(Tensor, Tensor)> {
    let owners = repeated_positions(lengths, None)?;
    let shifts = (starts + lengths - lengths.cumsum(0)?)?;
    let elements = (count_to(owners.numel(), owners.device())? + shifts.index_select(0, &owners))?;
    Ok((owners, elements))
}
