//! Moving elements between channels and pixels, and the modes of `pad` under their own names.

use super::operands::{sizes_ending_in, spatial_sizes};
use crate::ops::layers::operands::finished;
use crate::ops::memory_format::suggested_format;
use crate::ops::{Operators, aten};
use crate::{MemoryFormat, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::pixel_shuffle, pixel_shuffle);
    ops.compose(aten::pixel_unshuffle, pixel_unshuffle);
    ops.compose(aten::channel_shuffle, channel_shuffle);
    ops.compose(aten::native_channel_shuffle, channel_shuffle);
    ops.compose(aten::reflection_pad1d, |args| pad(args, 1, "reflect"));
    ops.compose(aten::reflection_pad2d, |args| pad(args, 2, "reflect"));
    ops.compose(aten::reflection_pad3d, |args| pad(args, 3, "reflect"));
    ops.compose(aten::replication_pad1d, |args| pad(args, 1, "replicate"));
    ops.compose(aten::replication_pad2d, |args| pad(args, 2, "replicate"));
    ops.compose(aten::replication_pad3d, |args| pad(args, 3, "replicate"));
}

fn pixel_shuffle((x, factor): (&Tensor, i64)) -> Result<Tensor> {
    let ([count, channels, height, width], side) = images_and_side(x, factor)?;
    let square = side * side;
    ensure!(
        channels.is_multiple_of(square),
        Runtime,
        "cannot make squares of {side} by {side} pixels from {channels} channels.\n\
         Expected a multiple of {square}."
    );
    let parts = x.reshape([count, channels / square, side, side, height, width])?;
    let image = [height, width].map(|size| size.saturating_mul(side));
    let sizes = sizes_ending_in(x, &[channels / square, image[0], image[1]]);
    copied(&parts.permute([0, 1, 4, 2, 5, 3])?, &sizes, x)
}

fn pixel_unshuffle((x, factor): (&Tensor, i64)) -> Result<Tensor> {
    let ([count, channels, height, width], side) = images_and_side(x, factor)?;
    ensure!(
        height.is_multiple_of(side) && width.is_multiple_of(side),
        Runtime,
        "cannot cut images of {height} by {width} pixels into squares of {side} by {side}.\n\
         Expected both sizes to be multiples of {side}."
    );
    let rows = height / side;
    let columns = width / side;
    let parts = x.reshape([count, channels, rows, side, columns, side])?;
    let sizes = sizes_ending_in(x, &[channels.saturating_mul(side * side), rows, columns]);
    copied(&parts.permute([0, 1, 3, 5, 2, 4])?, &sizes, x)
}

/// Returns the sizes of `x` as one batch of images, and the side of a square of pixels.
fn images_and_side(x: &Tensor, factor: i64) -> Result<([usize; 4], usize)> {
    let Some((batch, &[channels, height, width])) = x.sizes().split_last_chunk() else {
        bail!(
            Runtime,
            "the input has sizes {:?}.\nExpected [..., c, h, w].",
            x.sizes()
        );
    };
    ensure!(
        factor > 0 && factor.checked_mul(factor).is_some(),
        Runtime,
        "the factor is {factor}.\nExpected a positive number whose square is below 2^63."
    );
    let count = batch.iter().product();
    Ok(([count, channels, height, width], factor as usize))
}

fn channel_shuffle((x, groups): (&Tensor, i64)) -> Result<Tensor> {
    ensure!(
        x.dim() > 2,
        Runtime,
        "the input has sizes {:?}.\nExpected [n, c, ...], with at least three dimensions.",
        x.sizes()
    );
    let channels = x.size(1)?;
    ensure!(
        groups > 0 && channels.is_multiple_of(groups as usize),
        Runtime,
        "cannot divide {channels} channels into {groups} groups.\nExpected a divisor of {channels}."
    );
    let groups = groups as usize;
    let parts = x.unflatten(1, [groups, channels / groups])?;
    copied(&parts.transpose(1, 2)?, x.sizes(), x)
}

/// Returns a copy of `parts` that has these `sizes`, and the memory format of `x`.
fn copied(parts: &Tensor, sizes: &[usize], x: &Tensor) -> Result<Tensor> {
    let copy = parts.deep_clone_with(MemoryFormat::Contiguous)?;
    finished(copy.view(sizes)?, x.dtype(), suggested_format(x))
}

fn pad((x, padding): (&Tensor, &[i64]), rank: usize, mode: &str) -> Result<Tensor> {
    spatial_sizes(x, rank)?;
    ensure!(
        padding.len() == 2 * rank,
        Runtime,
        "padding is {padding:?}.\nExpected {} numbers.",
        2 * rank
    );
    x.pad_options(padding).mode(mode).call()
}
