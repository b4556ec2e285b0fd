//! Adaptive and fractional max pooling, whose windows are not evenly spaced.
//!
//! Each lists the elements of its windows along every dimension, and `largest` does the rest.

use super::adaptive_pool::AdaptiveWindows;
use super::operands::{counting, output_sizes, sizes_ending_in, spatial_sizes};
use crate::ops::create::to_sizes;
use crate::ops::layers::operands::{check_floating, check_matches, finished};
use crate::ops::memory_format::suggested_format;
use crate::ops::table::Signature;
use crate::ops::{Int, Operators, aten};
use crate::{DType, MemoryFormat, Result, Tensor, ensure};

type FractionalArguments<'a> = <aten::fractional_max_pool2d as Signature>::Args<'a>;

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::adaptive_max_pool1d, |(x, size)| adaptive(x, size, 1));
    ops.compose(aten::adaptive_max_pool2d, |(x, size)| adaptive(x, size, 2));
    ops.compose(aten::adaptive_max_pool3d, |(x, size)| adaptive(x, size, 3));
    ops.compose(aten::fractional_max_pool2d, |args| {
        fractional(args, &[1, 0])
    });
    ops.compose(aten::fractional_max_pool3d, |args| {
        fractional(args, &[0, 1, 2])
    });
}

fn adaptive(x: &Tensor, output_size: &[i64], rank: usize) -> Result<(Tensor, Tensor)> {
    let sizes = spatial_sizes(x, rank)?;
    let mut elements = Vec::new();
    for (&size, count) in sizes.iter().zip(output_sizes(output_size, rank)?) {
        let windows = AdaptiveWindows::new(size, count, x)?;
        elements.push(windows.elements.t()?.unsqueeze(0)?);
    }
    let format = match rank {
        2 => suggested_format(x),
        _ => MemoryFormat::Contiguous,
    };
    largest(x, &elements, format)
}

/// `sample_order` says which of a channel's samples places the windows of each dimension.
fn fractional(args: FractionalArguments, sample_order: &[usize]) -> Result<(Tensor, Tensor)> {
    let (x, kernel, output_size, samples) = args;
    let rank = sample_order.len();
    let sizes = spatial_sizes(x, rank)?;
    let counts = output_sizes(output_size, rank)?;
    let kernel = to_sizes(kernel)?;
    let fits = |dim: usize| kernel[dim] > 0 && counts[dim] + kernel[dim] - 1 <= sizes[dim];
    ensure!(
        kernel.len() == rank && (0..rank).all(fits),
        Runtime,
        "cannot place {counts:?} windows of kernel_size {kernel:?} in {sizes:?}.\n\
         Expected a positive kernel_size for each dimension, and room for windows that differ."
    );
    let samples = channel_samples(x, samples, rank)?;
    let mut elements = Vec::new();
    for (dim, &column) in sample_order.iter().enumerate() {
        let last_start = sizes[dim] - kernel[dim];
        let starts = random_starts(&samples.narrow(1, column, 1)?, counts[dim], last_start)?;
        elements.push((starts.unsqueeze(2)? + counting(kernel[dim], DType::I64, x))?);
    }
    largest(x, &elements, MemoryFormat::Contiguous)
}

/// Returns a row of `rank` samples for each channel of each example.
fn channel_samples(x: &Tensor, samples: &Tensor, rank: usize) -> Result<Tensor> {
    let (batch, channels) = x.sizes().split_at(x.dim() - rank - 1);
    let count = batch.iter().product();
    ensure!(
        matches!(*samples.sizes(), [n, c, r] if n >= count && c == channels[0] && r == rank),
        Runtime,
        "`random_samples` has sizes {:?}.\nExpected [{count}, {}, {rank}].",
        samples.sizes(),
        channels[0]
    );
    check_matches("tensor of samples", samples, x)?;
    samples.detach()?.narrow(0, 0, count)?.flatten_with(0, 1)
}

/// Spreads `count` starts evenly from 0 to `last_start`. A sample shifts them before they are rounded.
fn random_starts(samples: &Tensor, count: usize, last_start: usize) -> Result<Tensor> {
    let step = last_start as f64 / (count.max(2) - 1) as f64;
    let place = |number: &Tensor| (number * step)?.to_dtype(DType::I64);
    let numbers = counting(count, DType::I64, samples)?;
    let starts = (place(&(&numbers + samples)?)? - place(samples)?)?;
    starts.masked_fill(&numbers.eq(count.to_i64() - 1)?, last_start.to_i64())
}

/// Finds each window's largest element, and its index.
///
/// `elements` has a table `[planes, windows, taps]` for each dimension. A table of one plane serves
/// every channel of every example.
fn largest(x: &Tensor, elements: &[Tensor], format: MemoryFormat) -> Result<(Tensor, Tensor)> {
    check_floating(x.dtype())?;
    let first_dim = x.dim() - elements.len();
    let mut index = elements[0].clone();
    for (table, size) in elements.iter().zip(&x.sizes()[first_dim..]).skip(1) {
        // `[planes, windows so far, windows here, taps so far, taps here]`
        let outer = (index.unsqueeze(2)?.unsqueeze(4)? * size.to_i64())?;
        let combined = (outer + table.unsqueeze(1)?.unsqueeze(3)?)?;
        index = combined.flatten_with(3, 4)?.flatten_with(1, 2)?;
    }
    let rows = x
        .flatten_with(first_dim, -1)?
        .flatten_with(0, first_dim - 1)?;
    let planes = rows.size(0)?;
    let windows = index.size(1)?;
    let taps = index.size(2)?;
    let index = index.flatten_with(1, 2)?.expand([planes, windows * taps])?;
    let candidates = rows.detach()?.gather(1, &index)?;
    // Unlike `argmax`, a pool chooses the last of several NaNs.
    let (_, tap) = candidates
        .view([planes * windows, 1, 1, taps])?
        .max_pool2d_with_indices([1, taps])?;
    let first_taps = (counting(windows, DType::I64, x)? * taps.to_i64())?;
    let indices = index.gather(1, &(tap.view([planes, windows])? + first_taps)?)?;

    let counts = Vec::from_iter(elements.iter().map(|table| table.sizes()[1]));
    let sizes = sizes_ending_in(x, &counts);
    let values = rows.gather(1, &indices)?.view(&sizes)?;
    Ok((
        finished(values, x.dtype(), format)?,
        finished(indices.view(&sizes)?, DType::I64, format)?,
    ))
}
