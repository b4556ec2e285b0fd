//! Counting the elements that fall into each bin.

use crate::dispatch::KeySet;
use crate::dtype::{Category, category};
use crate::ops::long_tail::steps::{check_has_data, widened};
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    // They are not composed, because in PyTorch they have no derivative.
    ops.implement(aten::bincount, KeySet::BACKENDS, |(x, weights, fewest)| {
        bincount(x, weights, fewest)
    });
    ops.implement(aten::histc, KeySet::BACKENDS, |(x, bins, min, max)| {
        histc(x, bins, min.to(), max.to())
    });
}

/// Returns the smallest and the largest element of a tensor that is not empty.
fn extremes(x: &Tensor, dtype: DType) -> Result<Tensor> {
    Tensor::stack(&[x.min()?, x.max()?])?.to_dtype(dtype)
}

fn bincount(x: &Tensor, weights: Option<&Tensor>, fewest: i64) -> Result<Tensor> {
    ensure!(
        category(x.dtype()) == Category::Integer,
        NotImplemented,
        "it is not defined for {}.\nExpected an integer dtype; `histc` counts other numbers.",
        x.dtype()
    );
    ensure!(
        x.dim() == 1 && fewest >= 0,
        Runtime,
        "got sizes {:?} and a `minlength` of {fewest}.\nExpected a vector, and a length of at least 0.",
        x.sizes()
    );
    let bins = x.to_dtype(DType::I64)?;
    if x.numel() == 0 {
        return bins.new_zeros([fewest]);
    }
    check_has_data(x)?;
    let range: Vec<i64> = extremes(x, DType::I64)?.to_vec()?;
    ensure!(
        range[0] >= 0,
        Runtime,
        "there is no bin for {}.\nExpected no negative element.",
        range[0]
    );
    let weights = match weights {
        None => bins.new_ones(())?.expand(x.sizes())?,
        Some(weights) if weights.dtype() == DType::F32 => weights.clone(),
        Some(weights) => weights.to_dtype(DType::F64)?,
    };
    ensure!(
        weights.sizes() == x.sizes(),
        Runtime,
        "got weights of sizes {:?} for sizes {:?}.\nExpected a weight for each element.",
        weights.sizes(),
        x.sizes()
    );
    let totals = weights.new_zeros([range[1].saturating_add(1).max(fewest)])?;
    totals.scatter_add_(0, &bins, &weights)
}

fn histc(x: &Tensor, bins: i64, mut min: f64, mut max: f64) -> Result<Tensor> {
    ensure!(
        matches!(category(x.dtype()), Category::Integer | Category::Float),
        NotImplemented,
        "it is not defined for {}.\nExpected an integer or floating-point dtype.",
        x.dtype()
    );
    if min == max && x.numel() > 0 && x.has_data() {
        let range: Vec<f64> = extremes(x, DType::F64)?.to_vec()?;
        min = range[0];
        max = range[1];
    }
    if min == max {
        min -= 1.0;
        max += 1.0;
    }
    ensure!(
        bins > 0 && min.is_finite() && max.is_finite() && min < max,
        Runtime,
        "cannot cut the range from {min} to {max} into {bins} bins.\n\
         Expected at least one bin, and finite bounds with the lower one first."
    );
    let values = match category(x.dtype()) {
        Category::Float => widened(&x.flatten()?)?,
        _ => x.flatten()?.to_dtype(DType::F64)?,
    };
    let is_inside = values.ge(min)?.logical_and(&values.le(max)?)?;
    let positions = ((values - min)? * bins)?;
    let positions = (positions / (max - min))?.r#where(&is_inside, 0)?;
    // The last bin holds its upper bound too.
    let index = positions.to_dtype(DType::I64)?.clamp_max(bins - 1)?;
    let counts = index.new_zeros([bins])?;
    counts.scatter_add_(0, &index, &is_inside.to_dtype(DType::I64)?)?;
    counts.to_dtype(x.dtype())
}
