//! Adaptive average pooling: the caller gives the number of windows, and their lengths follow.

use super::operands::{aligned, counting, output_sizes, select_slices, size_names};
use crate::ops::layers::operands::{check_floating, check_matches, finished, widened};
use crate::ops::memory_format::suggested_format;
use crate::ops::{Int, Operators, aten};
use crate::{DType, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::adaptive_avg_pool1d, |(x, size)| average(x, size, 1));
    ops.compose(aten::adaptive_avg_pool2d, |(x, size)| average(x, size, 2));
    ops.compose(aten::adaptive_avg_pool3d, |(x, size)| average(x, size, 3));
    ops.compose(aten::_adaptive_avg_pool2d, |(x, size)| average(x, size, 2));
    ops.compose(aten::_adaptive_avg_pool3d, |(x, size)| average(x, size, 3));
    ops.compose(aten::_adaptive_avg_pool2d_backward, |(grad, x)| {
        check_input(x, 2)?;
        check_matches("gradient", grad, x)?;
        let batch = &x.sizes()[..x.dim() - 2];
        ensure!(
            grad.dim() == x.dim() && grad.sizes().starts_with(batch),
            Runtime,
            "`grad_output` has sizes {:?}.\nExpected {batch:?}, and then two more.",
            grad.sizes()
        );
        let mut shares = widened(grad)?;
        for dim in batch.len()..x.dim() {
            shares = share_along(&shares, dim, x.sizes()[dim])?;
        }
        finished(shares, x.dtype(), suggested_format(x))
    });
}

/// The windows along one dimension.
pub(super) struct AdaptiveWindows {
    /// `[longest, count]`: the elements of each. One that is shorter repeats its last element.
    pub elements: Tensor,
    /// `[longest, count]`: where such a repeat is.
    is_repeat: Tensor,
    /// `[count]`.
    lengths: Tensor,
}

impl AdaptiveWindows {
    /// Covers `size` elements with `count` windows, on the device of `x`.
    pub fn new(size: usize, count: usize, x: &Tensor) -> Result<Self> {
        let numbers = counting(count, DType::I64, x)?;
        let divisor = count.max(1);
        // A window that starts inside one element and ends inside another takes both whole.
        let longest = size.div_ceil(divisor) + usize::from(!size.is_multiple_of(divisor));
        let size = size.to_i64();
        let divisor = divisor.to_i64();
        let firsts = (&numbers * size)?.floor_divide(divisor)?;
        let ends = ((numbers + 1)? * size)?;
        let lasts = (ends - 1)?.floor_divide(divisor)?;
        let places = (counting(longest, DType::I64, x)?.unsqueeze(1)? + &firsts)?;
        Ok(Self {
            elements: places.minimum(&lasts)?,
            is_repeat: places.gt(&lasts)?,
            lengths: ((lasts - firsts)? + 1)?,
        })
    }
}

/// A box's mean is the mean of its rows' means, so one dimension is done at a time.
fn average(x: &Tensor, output_size: &[i64], rank: usize) -> Result<Tensor> {
    let counts = output_sizes(output_size, rank)?;
    let means = if x.dim() >= rank && counts.iter().all(|&count| count == 1) {
        let dims = Vec::from_iter(x.dim() - rank..x.dim());
        x.mean_dims_options(&dims).keepdim(true).call()?
    } else {
        check_input(x, rank)?;
        let mut means = widened(x)?;
        for (dim, &count) in (x.dim() - rank..).zip(&counts) {
            means = average_along(&means, dim, count)?;
        }
        means
    };
    finished(means, x.dtype(), suggested_format(x))
}

fn average_along(x: &Tensor, dim: usize, count: usize) -> Result<Tensor> {
    let size = x.sizes()[dim];
    if size.is_multiple_of(count) {
        return x
            .unflatten(dim, [count, size / count])?
            .mean_dims([dim + 1]);
    }
    let windows = AdaptiveWindows::new(size, count, x)?;
    let sums = select_slices(x, dim, &windows.elements)?
        .masked_fill(&aligned(&windows.is_repeat, x, dim)?, 0)?
        .sum_dims([dim])?;
    sums / aligned(&windows.lengths, x, dim)?
}

/// Shares each element of `grad` among those of its window, in a dimension of `size` elements.
fn share_along(grad: &Tensor, dim: usize, size: usize) -> Result<Tensor> {
    let windows = AdaptiveWindows::new(size, grad.sizes()[dim], grad)?;
    let shares = (grad / aligned(&windows.lengths, grad, dim)?)?
        .unsqueeze(dim)?
        .masked_fill(&aligned(&windows.is_repeat, grad, dim)?, 0)?
        .flatten_with(dim, dim + 1)?;
    let index = aligned(&windows.elements.flatten()?, grad, dim)?.expand(shares.sizes())?;
    let mut sizes = grad.sizes().to_vec();
    sizes[dim] = size;
    grad.new_zeros(&sizes)?.scatter_add_(dim, &index, &shares)
}

fn check_input(x: &Tensor, rank: usize) -> Result<()> {
    let names = size_names(rank);
    ensure!(
        (rank + 1..=rank + 2).contains(&x.dim()) && !x.sizes()[x.dim() - rank..].contains(&0),
        Runtime,
        "the input has sizes {:?}.\n\
         Expected [n, c, {names}] or [c, {names}], where only n and c may be 0.",
        x.sizes()
    );
    check_floating(x.dtype())
}
