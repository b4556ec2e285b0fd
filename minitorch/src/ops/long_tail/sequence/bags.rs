//! One embedding for each *bag* of indices, such as the words of a sentence.

use super::embedding::{embedding, occurrences, to_vector};
use crate::ops::layers::operands::{check_floating, check_matches, check_sizes};
use crate::ops::long_tail::floats::require;
use crate::ops::long_tail::steps::{count_to, widened};
use crate::ops::table::Signature;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, bail, ensure};

// The values of an argument `mode`.
const SUM: i64 = 0;
const MEAN: i64 = 1;
const MAX: i64 = 2;

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::_embedding_bag, |args| embedding_bag(args));
    ops.compose(aten::embedding_bag, |args| {
        let (table, indices, offsets, by_frequency, mode, sparse, weights, has_end, padding) = args;
        let rows = table.size(0)? as i64;
        let padding = match padding {
            None => -1,
            Some(row) if (-rows..rows).contains(&row) => row.rem_euclid(rows),
            Some(row) => bail!(
                Runtime,
                "padding_idx is {row}.\nExpected one of the table's {rows} rows."
            ),
        };
        embedding_bag((
            table,
            indices,
            offsets,
            by_frequency,
            mode,
            sparse,
            weights,
            has_end,
            padding,
        ))
    });
}

fn embedding_bag(
    args: <aten::_embedding_bag as Signature>::Args<'_>,
) -> Result<(Tensor, Tensor, Tensor, Tensor)> {
    let (table, indices, offsets, by_frequency, mode, sparse, weights, has_end, padding) = args;
    check_floating(table.dtype())?;
    ensure!(
        indices.dim() == 1 && offsets.dim() == 1 && offsets.numel() >= usize::from(has_end),
        Runtime,
        "got indices {:?} and offsets {:?}.\nExpected two vectors, with an offset for each bag, \
         and one more if include_last_offset is set.",
        indices.sizes(),
        offsets.sizes()
    );
    let indices = to_vector(indices)?;
    let mut rows = widened(&embedding((
        table,
        &indices,
        padding,
        by_frequency,
        sparse,
    ))?)?;
    if let Some(weights) = weights {
        ensure!(
            mode == SUM,
            Runtime,
            "per_sample_weights is given, but the mode is not the sum.\nLeave one of them out."
        );
        check_sizes("per_sample_weights", weights, indices.sizes())?;
        check_matches("weight of each index", weights, table)?;
        rows = (rows * weights.unsqueeze(1))?;
    }

    // The indices that belong to no bag go to an extra one, which is dropped at the end.
    let bag_count = offsets.numel() - usize::from(has_end);
    let bag_of_each = bag_of_each(&to_vector(offsets)?, indices.numel())?;
    let is_counted = indices.ne(padding)?.logical_and(&bag_of_each.ge(0)?)?;
    let bags = bag_of_each.r#where(&is_counted, bag_count as i64)?;
    let sizes = occurrences(&bags, bag_count + 1)?;

    let zeros = rows.new_zeros([bag_count + 1, table.size(1)?])?;
    let mut largest_rows = sizes.zeros_like()?;
    let pooled = match mode {
        SUM => zeros.index_add_(0, &bags, &rows)?,
        MEAN => (zeros.index_add_(0, &bags, &rows)? / sizes.clamp_min(1)?.unsqueeze(1))?,
        MAX => {
            // The place of an empty bag is one past the end, where the padding puts zeros.
            let places = places_of_maxima(&rows.detach()?, &bags, &zeros)?;
            let padded_indices = indices.constant_pad_nd([0, 1])?;
            largest_rows = padded_indices.index(std::slice::from_ref(&places))?;
            rows.constant_pad_nd([0, 0, 0, 1])?.gather(0, &places)?
        }
        _ => bail!(
            Runtime,
            "the mode is {mode}.\nExpected 0 for the sum, 1 for the mean or 2 for the maximum."
        ),
    };
    let real_bags = |x: Tensor| x.narrow(0, 0, bag_count)?.deep_clone();
    let pooled = real_bags(pooled.to_dtype(table.dtype())?)?;
    Ok((
        pooled,
        bag_of_each,
        real_bags(sizes)?,
        real_bags(largest_rows)?,
    ))
}

/// Returns the bag of each of `count` indices: the last one that starts at or before it.
fn bag_of_each(offsets: &Tensor, count: usize) -> Result<Tensor> {
    if offsets.numel() > 0 {
        let ends = offsets.constant_pad_nd_with([-1, 1], count as i64)?;
        require(
            &offsets
                .le(ends)?
                .logical_and(&offsets.select(0, 0)?.eq(0)?)?,
            "the offsets are out of order or out of range.\n\
             Expected them to start at 0, and to rise to no more than the number of indices.",
        )?;
    }
    let starts = occurrences(offsets, count + 1)?.narrow(0, 0, count)?;
    starts.cumsum(0)? - 1
}

/// For each bag and column, finds the first of `rows` that holds the maximum. Only that one gets a
/// gradient. `zeros` has the sizes of the result.
fn places_of_maxima(rows: &Tensor, bags: &Tensor, zeros: &Tensor) -> Result<Tensor> {
    let count = rows.size(0)?;
    let bags = bags.unsqueeze(1)?.expand_as(rows)?;
    let maxima = zeros.scatter_reduce_with(0, &bags, rows, "amax", false)?;
    let is_maximum = rows
        .eq(maxima.gather(0, &bags))?
        .logical_or(&rows.isnan()?)?;
    let places = count_to(count, rows.device())?.unsqueeze(1)?;
    let candidates = places.r#where(&is_maximum, count as i64)?;
    let nowhere = bags.new_full(zeros.sizes(), count as i64)?;
    nowhere.scatter_reduce(0, &bags, &candidates, "amin")
}
