//! Batches of sequences that differ in length.
//!
//! A *packed* batch has a row for each element and no padding: first step 0 of every sequence, then
//! step 1 of those that have one, and so on. The longest sequence comes first in each step, and
//! `batch_sizes` says how many rows each step has.

use crate::ops::long_tail::steps::check_same_device;
use crate::ops::table::Signature;
use crate::ops::{Operators, aten};
use crate::{DType, Device, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::pad_sequence, |args| pad_sequence(args));
    ops.compose(aten::_pack_padded_sequence, |(x, lengths, batch_first)| {
        pack(x, lengths, batch_first)
    });
    ops.compose(aten::_pad_packed_sequence, |args| unpack(args));
}

fn pad_sequence(args: <aten::pad_sequence as Signature>::Args<'_>) -> Result<Tensor> {
    let (sequences, batch_first, fill, side) = args;
    let Some(first) = sequences.first() else {
        bail!(
            Runtime,
            "the list is empty.\nExpected at least one sequence."
        );
    };
    ensure!(
        matches!(side, "left" | "right"),
        Runtime,
        "padding_side is {side:?}.\nExpected \"left\" or \"right\"."
    );
    let mut longest = 0;
    for sequence in sequences {
        check_same_device(first, sequence)?;
        longest = longest.max(sequence.size(0)?);
    }
    let mut padded = Vec::new();
    for sequence in sequences {
        let mut pad = vec![0; 2 * sequence.dim()];
        let place = pad.len() - if side == "left" { 2 } else { 1 };
        pad[place] = longest - sequence.size(0)?;
        padded.push(
            sequence
                .to_dtype(first.dtype())?
                .constant_pad_nd_with(&pad, fill)?,
        );
    }
    Tensor::stack_with(&padded, i64::from(!batch_first))
}

fn pack(x: &Tensor, lengths: &Tensor, batch_first: bool) -> Result<(Tensor, Tensor)> {
    let lengths = read_falling("lengths", lengths)?;
    let by_step = if batch_first {
        x.transpose(0, 1)?
    } else {
        x.clone()
    };
    ensure!(
        x.dim() >= 2 && by_step.size(1)? == lengths.len() && lengths[0] <= by_step.size(0)?,
        Runtime,
        "the input has sizes {:?}, and the lengths are {lengths:?}.\n\
         Expected a length for each sequence, and none above the number of steps.",
        x.sizes()
    );
    let batch_sizes = transposed(&lengths);
    let places = padded_places(&batch_sizes)?.to_device(x.device())?;
    let data = by_step.flatten_with(0, 1)?.index_select(0, &places)?;
    Ok((data, to_tensor(&batch_sizes)?))
}

fn unpack(args: <aten::_pad_packed_sequence as Signature>::Args<'_>) -> Result<(Tensor, Tensor)> {
    let (data, batch_sizes, batch_first, fill, total_length) = args;
    let batch_sizes = read_batch_sizes(batch_sizes, data)?;
    let longest = batch_sizes.len();
    let steps = if total_length > 0 {
        total_length as usize
    } else {
        longest
    };
    ensure!(
        steps >= longest,
        Runtime,
        "total_length is {steps}.\nExpected at least {longest}, the length of the longest sequence."
    );
    let sizes = [&[steps, batch_sizes[0]], &data.sizes()[1..]].concat();
    let places = padded_places(&batch_sizes)?.to_device(data.device())?;
    let mut padded = data.new_full(&sizes, fill)?;
    padded.flatten_with(0, 1)?.index_copy_(0, &places, data)?;
    if batch_first {
        padded = padded.transpose(0, 1)?;
    }
    Ok((padded, to_tensor(&transposed(&batch_sizes))?))
}

pub(super) fn read_batch_sizes(batch_sizes: &Tensor, data: &Tensor) -> Result<Vec<usize>> {
    let sizes = read_falling("batch_sizes", batch_sizes)?;
    let rows = data.size(0)?;
    ensure!(
        sizes.iter().copied().fold(0, usize::saturating_add) == rows,
        Runtime,
        "batch_sizes is {sizes:?}.\nExpected numbers that add up to the data's {rows} rows."
    );
    Ok(sizes)
}

/// Reads at least one positive number, of which none exceeds the one before it.
fn read_falling(name: &str, counts: &Tensor) -> Result<Vec<usize>> {
    ensure!(
        counts.dim() == 1 && counts.dtype() == DType::I64 && counts.device() == Device::Cpu,
        Runtime,
        "`{name}` is {} {:?} on {}.\nExpected a vector of int64 on the CPU.",
        counts.dtype(),
        counts.sizes(),
        counts.device()
    );
    let counts = counts.to_vec::<i64>()?;
    ensure!(
        counts.last() > Some(&0) && counts.is_sorted_by(|a, b| a >= b),
        Runtime,
        "`{name}` is {counts:?}.\nExpected positive numbers, from the largest to the smallest. \
         To pack sequences in any order, pass `enforce_sorted=False`."
    );
    Ok(counts.iter().map(|&count| count as usize).collect())
}

/// Turns lengths into batch sizes, or back. Entry `i` is how many of `counts` exceed `i`.
fn transposed(counts: &[usize]) -> Vec<usize> {
    let exceeding = |i| counts.partition_point(|&count| count > i);
    (0..counts[0]).map(exceeding).collect()
}

/// Returns the place of each packed row in a padded batch that is flattened to `[steps * n, ...]`.
fn padded_places(batch_sizes: &[usize]) -> Result<Tensor> {
    let mut places = Vec::new();
    for (step, size) in batch_sizes.iter().enumerate() {
        let start = step * batch_sizes[0];
        places.extend(start..start + size);
    }
    to_tensor(&places)
}

fn to_tensor(counts: &[usize]) -> Result<Tensor> {
    let counts: Vec<i64> = counts.iter().map(|&count| count as i64).collect();
    Tensor::from_slice(&counts, &[counts.len()])
}
