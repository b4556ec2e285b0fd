//! The convolutions of one rank each. They take a single example too, and call `convolution`.

use super::operands::spatial_sizes;
use super::window::Window;
use crate::ops::table::Signature;
use crate::ops::{Int, IntList, Operators, aten};
use crate::{Result, Tensor, ensure};

type Arguments<'a> = <aten::conv1d as Signature>::Args<'a>;
type NamedPaddingArguments<'a> = <aten::conv1d_padding as Signature>::Args<'a>;
type TransposedArguments<'a> = <aten::conv_transpose1d as Signature>::Args<'a>;

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::conv1d, |args| conv(1, args));
    ops.compose(aten::conv3d, |args| conv(3, args));
    ops.compose(aten::conv1d_padding, |args| with_named_padding(1, args));
    ops.compose(aten::conv2d_padding, |args| with_named_padding(2, args));
    ops.compose(aten::conv3d_padding, |args| with_named_padding(3, args));
    ops.compose(aten::conv_transpose1d, |args| conv_transpose(1, args));
    ops.compose(aten::conv_transpose2d, |args| conv_transpose(2, args));
    ops.compose(aten::conv_transpose3d, |args| conv_transpose(3, args));
}

fn conv(rank: usize, args: Arguments) -> Result<Tensor> {
    let (x, weight, bias, stride, padding, dilation, groups) = args;
    on_batch(x, rank, |x| {
        Tensor::convolution(
            x,
            weight,
            bias,
            stride,
            padding,
            dilation,
            false,
            [0],
            groups,
        )
    })
}

fn conv_transpose(rank: usize, args: TransposedArguments) -> Result<Tensor> {
    let (x, weight, bias, stride, padding, extra, groups, dilation) = args;
    on_batch(x, rank, |x| {
        Tensor::convolution(
            x, weight, bias, stride, padding, dilation, true, extra, groups,
        )
    })
}

fn with_named_padding(rank: usize, args: NamedPaddingArguments) -> Result<Tensor> {
    let (x, weight, bias, stride, name, dilation, groups) = args;
    if name == "valid" {
        return conv(rank, (x, weight, bias, stride, &[0], dilation, groups));
    }
    ensure!(
        name == "same" && stride.iter().all(|&step| step == 1),
        Runtime,
        "got padding {name:?} with stride {stride:?}.\n\
         Expected numbers, \"valid\", or \"same\" with a stride of 1."
    );
    spatial_sizes(x, rank)?;
    ensure!(
        weight.dim() == rank + 2,
        Runtime,
        "the weight has sizes {:?}.\nExpected {} dimensions.",
        weight.sizes(),
        rank + 2
    );
    let kernel = weight.sizes()[2..].to_ints();
    let window = Window::new(rank, [&kernel[..], stride, &[0], dilation])?;
    // `convolution` pads both ends alike. An odd element goes at the last end, in a copy.
    let totals = Vec::from_iter((0..rank).map(|dim| window.span(dim).to_i64() - 1));
    let halves = Vec::from_iter(totals.iter().map(|total| total / 2));
    let odd = Vec::from_iter(totals.iter().rev().flat_map(|total| [0, total % 2]));
    let x = if odd.contains(&1) {
        &x.constant_pad_nd(&odd)?
    } else {
        x
    };
    conv(rank, (x, weight, bias, stride, &halves, dilation, groups))
}

/// Applies `layer`, a function of a batch, to a batch or to a single example.
fn on_batch(
    x: &Tensor,
    rank: usize,
    layer: impl FnOnce(&Tensor) -> Result<Tensor>,
) -> Result<Tensor> {
    spatial_sizes(x, rank)?;
    if x.dim() == rank + 2 {
        layer(x)
    } else {
        layer(&x.unsqueeze(0)?)?.squeeze_dim(0)
    }
}
