//! Padding, with a constant or with the tensor's own elements.

use super::operands::finished;
use crate::dispatch::KeySet;
use crate::layout::Dims;
use crate::ops::memory_format::suggested_format;
use crate::ops::{Operators, aten};
use crate::{DType, MemoryFormat, Result, Scalar, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.implement(
        aten::constant_pad_nd,
        KeySet::BACKENDS,
        |(x, pad, value)| pad_with_constant(x, &margins(x, pad)?, value),
    );
    ops.compose(aten::pad, |(x, pad, mode, value)| {
        let value = value.unwrap_or(0.0);
        let mode = match mode {
            "constant" => return x.constant_pad_nd_with(pad, value),
            "reflect" => Mode::Reflect,
            "replicate" => Mode::Replicate,
            "circular" => Mode::Circular,
            _ => bail!(
                NotImplemented,
                "{mode:?} is not a mode.\n\
                 Expected \"constant\", \"reflect\", \"replicate\" or \"circular\"."
            ),
        };
        let margins = margins(x, pad)?;
        ensure!(
            value == 0.0,
            Runtime,
            "got the value {value}.\nOnly \"constant\" mode takes one."
        );
        check_rank(x.dim(), pad.len())?;
        pad_with_elements(x, &margins, mode)
    });
}

/// How the elements 1 2 3 go on to the right.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// 2 1
    Reflect,
    /// 3 3
    Replicate,
    /// 1 2
    Circular,
}

/// What is added to each end of one dimension, or if negative is cut from it.
struct Margin {
    dim: usize,
    size: i64,
    before: i64,
    after: i64,
    padded_size: i64,
}

impl Margin {
    /// Returns the part of `x` that negative numbers leave.
    fn crop(&self, x: &Tensor) -> Result<Tensor> {
        let Self {
            dim,
            size,
            before,
            after,
            ..
        } = *self;
        let left = (size + before.min(0)).saturating_add(after.min(0));
        ensure!(
            left >= 0,
            Runtime,
            "padding ({before}, {after}) cuts too much from dimension {dim}.\n\
             Expected to cut at most its size, {size}."
        );
        x.narrow(dim, -before.min(0), left)
    }
}

fn margins(x: &Tensor, pad: &[i64]) -> Result<Vec<Margin>> {
    let (pairs, rest) = pad.as_chunks();
    ensure!(
        rest.is_empty() && pairs.len() <= x.dim(),
        Runtime,
        "got padding {pad:?} for sizes {:?}.\nExpected pairs of numbers, and at most {} pairs.",
        x.sizes(),
        x.dim()
    );
    let mut margins = Vec::new();
    for (&[before, after], dim) in pairs.iter().zip((0..x.dim()).rev()) {
        let size = x.sizes()[dim] as i64;
        let sum = size
            .checked_add(before)
            .and_then(|sum| sum.checked_add(after));
        let Some(padded_size @ 0..) = sum else {
            bail!(
                Runtime,
                "cannot pad dimension {dim}, of size {size}, by ({before}, {after}).\n\
                 Expected the three to add up to a size that is not negative and is below 2^63."
            );
        };
        margins.push(Margin {
            dim,
            size,
            before,
            after,
            padded_size,
        });
    }
    Ok(margins)
}

fn pad_with_constant(x: &Tensor, margins: &[Margin], value: Scalar) -> Result<Tensor> {
    let mut kept = x.clone();
    let mut sizes = Dims::from_slice(x.sizes());
    for margin in margins {
        kept = margin.crop(&kept)?;
        sizes[margin.dim] = margin.padded_size as usize;
    }
    let only_cuts = |margin: &Margin| margin.before <= 0 && margin.after <= 0;
    if margins.iter().all(only_cuts) {
        return kept.deep_clone();
    }
    let padded = Tensor::empty_with(&sizes[..], x.dtype(), x.device(), suggested_format(x))?;
    let mut middle = padded.fill_(value)?;
    for margin in margins {
        middle = middle.narrow(margin.dim, margin.before.max(0), kept.sizes()[margin.dim])?;
    }
    middle.copy_(&kept)?;
    Ok(padded)
}

/// Checks that the modes other than "constant" can pad a tensor of this rank by `count` numbers.
fn check_rank(rank: usize, count: usize) -> Result<()> {
    ensure!(
        matches!((count, rank), (2, 2 | 3) | (4, 3 | 4) | (6, 4 | 5)),
        NotImplemented,
        "this mode cannot pad a {rank}-d tensor by {count} numbers.\n\
         Expected 2 for a 2-d or 3-d tensor, 4 for 3-d or 4-d, or 6 for 4-d or 5-d; see `unsqueeze`."
    );
    Ok(())
}

/// Along each dimension, works out where every element comes from, and selects those.
fn pad_with_elements(x: &Tensor, margins: &[Margin], mode: Mode) -> Result<Tensor> {
    let mut padded = x.clone();
    if mode == Mode::Circular {
        for margin in margins {
            padded = wrap_around(&padded, margin)?;
        }
        return finished(padded, x.dtype(), MemoryFormat::Contiguous);
    }
    ensure!(
        x.dtype() != DType::Bool,
        NotImplemented,
        "this mode is not defined for bool.\nConvert to uint8 with `to_dtype`."
    );
    ensure!(
        !x.sizes()[x.dim() - margins.len() - 1..].contains(&0)
            && margins.iter().all(|margin| margin.padded_size > 0),
        Runtime,
        "sizes {:?} are empty, before or after padding.\nIn this mode only the batch may be empty.",
        x.sizes()
    );
    for margin in margins {
        padded = extend(&padded, margin, mode)?;
    }
    let format = if margins.len() == 2 {
        suggested_format(x)
    } else {
        MemoryFormat::Contiguous
    };
    finished(padded, x.dtype(), format)
}

fn extend(x: &Tensor, margin: &Margin, mode: Mode) -> Result<Tensor> {
    let last = margin.size - 1;
    let places = Tensor::arange_options(0, margin.padded_size)
        .device(x.device())
        .call()?;
    let places = (places - margin.before)?;
    let sources = if mode == Mode::Reflect {
        check_reach(margin, last)?;
        // Fold at 0, and then at `last`.
        let from_last = (places.abs()? - last)?.abs()?;
        (last - from_last)?
    } else {
        places.clamp_with(0, last)?
    };
    x.index_select(margin.dim, &sources)
}

/// What is cut off does not come round again.
fn wrap_around(x: &Tensor, margin: &Margin) -> Result<Tensor> {
    let kept = margin.crop(x)?;
    let size = kept.sizes()[margin.dim] as i64;
    check_reach(margin, size)?;
    let places = Tensor::arange_options(0, margin.padded_size)
        .device(x.device())
        .call()?;
    let sources = (places - margin.before.max(0))?.remainder(size.max(1))?;
    kept.index_select(margin.dim, &sources)
}

fn check_reach(margin: &Margin, most: i64) -> Result<()> {
    let Margin {
        dim, before, after, ..
    } = *margin;
    ensure!(
        before.max(after) <= most,
        Runtime,
        "padding ({before}, {after}) runs out of elements in dimension {dim}.\n\
         Expected at most {most} on each side; pad twice for more."
    );
    Ok(())
}
