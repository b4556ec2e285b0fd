//! Binary search, for all the elements at once.

use crate::dtype::{Category, category};
use crate::iterator::result_type;
use crate::ops::long_tail::steps::check_same_device;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::searchsorted, |args| {
        let (sequence, x, out_int32, right, side, sorter) = args;
        let sequence = in_order(sequence, sorter)?;
        searchsorted(&sequence, x, is_right(right, side)?, out_int32)
    });
    ops.compose(aten::searchsorted_number, |args| {
        let (sequence, number, out_int32, right, side, sorter) = args;
        let sequence = in_order(sequence, sorter)?;
        let x = Tensor::wrapped_number(number)?;
        searchsorted(&sequence, &x, is_right(right, side)?, out_int32)
    });
    ops.compose(aten::bucketize, |(x, boundaries, out_int32, right)| {
        bucketize(x, boundaries, right, out_int32)
    });
    ops.compose(aten::bucketize_number, |args| {
        let (number, boundaries, out_int32, right) = args;
        bucketize(
            &Tensor::wrapped_number(number)?,
            boundaries,
            right,
            out_int32,
        )
    });
    ops.compose(aten::isin, |(x, set, _, invert)| isin(x, set, invert));
    ops.compose(aten::isin_number, |(x, number, _, invert)| {
        isin(x, &Tensor::wrapped_number(number)?, invert)
    });
    ops.compose(aten::number_isin, |(number, set, _, invert)| {
        isin(&Tensor::wrapped_number(number)?, set, invert)
    });
}

fn is_right(right: bool, side: Option<&str>) -> Result<bool> {
    match (side, right) {
        (None, _) => Ok(right),
        (Some("right"), _) => Ok(true),
        (Some("left"), false) => Ok(false),
        (Some(side), _) => bail!(
            Runtime,
            "`side` is {side:?}, and `right` is {right}.\n\
             Expected \"left\" or \"right\", with `right` left out."
        ),
    }
}

fn in_order(sequence: &Tensor, sorter: Option<&Tensor>) -> Result<Tensor> {
    let Some(sorter) = sorter else {
        return Ok(sequence.clone());
    };
    ensure!(
        sorter.sizes() == sequence.sizes() && sorter.dtype() == DType::I64,
        Runtime,
        "`sorter` is a {} tensor of sizes {:?}.\nExpected int64, and the sequence's sizes {:?}.",
        sorter.dtype(),
        sorter.sizes(),
        sequence.sizes()
    );
    sequence.detach()?.gather(-1, sorter)
}

/// Returns both operands without their history, in one dtype. A number moves to the other's device.
fn comparable(a: &Tensor, b: &Tensor) -> Result<(Tensor, Tensor)> {
    if !a.is_wrapped_number() && !b.is_wrapped_number() {
        check_same_device(a, b)?;
    }
    let device = if a.is_wrapped_number() { b } else { a }.device();
    let dtype = result_type(&[a, b]).expect("there are operands");
    let convert = |x: &Tensor| x.detach()?.to_dtype(dtype)?.to_device(device);
    Ok((convert(a)?, convert(b)?))
}

fn bucketize(x: &Tensor, boundaries: &Tensor, right: bool, out_int32: bool) -> Result<Tensor> {
    ensure!(
        boundaries.dim() == 1,
        Runtime,
        "the boundaries have sizes {:?}.\nExpected a vector; `searchsorted` takes a batch.",
        boundaries.sizes()
    );
    searchsorted(boundaries, x, right, out_int32)
}

fn searchsorted(sequence: &Tensor, x: &Tensor, right: bool, out_int32: bool) -> Result<Tensor> {
    let batch_of = |x: &Tensor| x.sizes().split_last().map(|(_, batch)| batch.to_vec());
    ensure!(
        sequence.dim() == 1 || (sequence.dim() > 1 && batch_of(sequence) == batch_of(x)),
        Runtime,
        "cannot look for sizes {:?} in a sequence of sizes {:?}.\n\
         Expected the sequence to be a vector, or the two to differ only in their last size.",
        x.sizes(),
        sequence.sizes()
    );
    let (sequence, mut values) = comparable(sequence, x)?;
    if sequence.dim() == 1 {
        values = values.flatten()?;
    }
    // NaN fails both comparisons, and so goes to the end.
    let positions = first_where(&sequence, values.sizes(), |probes| {
        if right {
            probes.gt(&values)
        } else {
            probes.ge(&values)
        }
    })?;
    let dtype = if out_int32 { DType::I32 } else { DType::I64 };
    positions.reshape(x.sizes())?.to_dtype(dtype)
}

/// Runs a search for each element of `sizes`, in the matching row of `rows`. Each finds the first
/// position at which `holds` is true, or else the length of the row.
fn first_where(
    rows: &Tensor,
    sizes: &[usize],
    holds: impl Fn(&Tensor) -> Result<Tensor>,
) -> Result<Tensor> {
    let len = rows.size(-1)? as i64;
    let mut low = Tensor::zeros_with(sizes, DType::I64, rows.device())?;
    let mut high = low.full_like(len)?;
    // Each step halves the range, so the count of steps is the count of binary digits.
    for _ in 0..i64::BITS - len.leading_zeros() {
        let middle = (&low + &high)?.floor_divide(2)?;
        let is_past = holds(&rows.gather(-1, &middle.clamp_max(len - 1)?)?)?;
        high = middle.r#where(&is_past, &high)?;
        // The minimum keeps a search that has ended where it is.
        low = low.r#where(&is_past, middle + 1)?.minimum(&high)?;
    }
    Ok(low)
}

fn isin(x: &Tensor, set: &Tensor, invert: bool) -> Result<Tensor> {
    for dtype in [x.dtype(), set.dtype()] {
        ensure!(
            matches!(category(dtype), Category::Integer | Category::Float),
            Runtime,
            "it is not defined for {dtype}.\nExpected an integer or floating-point dtype."
        );
    }
    let (values, set) = comparable(x, set)?;
    if set.numel() == 0 {
        return Tensor::full_with(x.sizes(), invert, DType::Bool, values.device());
    }
    let values = values.flatten()?;
    let (sorted, _) = set.flatten()?.sort()?;
    // Unlike `ge`, this holds for the NaNs at the end of the sorted set.
    let positions = first_where(&sorted, values.sizes(), |probes| {
        probes.lt(&values)?.logical_not()
    })?;
    let candidates = sorted.gather(0, &positions.clamp_max(set.numel() as i64 - 1)?)?;
    candidates.eq(&values)?.ne(invert)?.view(x.sizes())
}
