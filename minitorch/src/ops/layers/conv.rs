//! Convolution as a matrix product: copy each window into a column, and multiply by the filters.
//!
//! The columns take `kh * kw` times the memory of the images, and the GEMM does all the arithmetic.

use super::operands::{check_matches, finished, widened};
use super::slide::{Motion, on_images};
use crate::ops::memory_format::suggested_format;
use crate::ops::{IntList, Operators, aten};
use crate::{DType, MemoryFormat, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(
        aten::conv2d,
        |(x, weight, bias, stride, padding, dilation, groups)| {
            on_images(x, |images| {
                #[cfg(feature = "long-tail")]
                if crate::ops::long_tail::vision::has_own_convolution(x.device()) {
                    return Tensor::convolution(
                        images,
                        weight,
                        bias,
                        stride,
                        padding,
                        dilation,
                        false,
                        [0],
                        groups,
                    );
                }
                check_parameters(images, weight, bias, groups)?;
                let kernel = &weight.sizes()[2..].to_ints();
                let motion = Motion::new(kernel, dilation, padding, stride);
                let filters = widened(weight)?;
                let mut maps = convolve(&widened(images)?, &filters, &motion, groups as usize)?;
                if let Some(bias) = bias {
                    maps = (maps + bias.view([-1, 1, 1]))?;
                }
                let format = match suggested_format(images) {
                    MemoryFormat::Contiguous if images.numel() > 0 => suggested_format(weight),
                    format => format,
                };
                finished(maps, x.dtype(), format)
            })
        },
    );
}

fn convolve(images: &Tensor, weight: &Tensor, motion: &Motion, groups: usize) -> Result<Tensor> {
    let [down, across] = motion.over(images.sizes())?;
    let columns = images.im2col(
        motion.kernel,
        motion.dilation,
        motion.padding,
        motion.stride,
    )?;
    let count = images.size(0)?;
    let places = columns.size(2)?;
    let outputs = weight.size(0)?;
    let filters = weight.reshape([groups, outputs / groups, weight.numel() / outputs])?;
    let columns = columns.view([count, groups, filters.size(2)?, places])?;
    // A product for each image needs no copy, but its backward pass makes a gradient of the filters
    // for each. Where those would outweigh the columns, all the images share one product.
    if outputs / groups <= places {
        let maps = filters.matmul(&columns)?;
        return maps.view([count, outputs, down.count, across.count]);
    }
    let maps = filters.bmm(&columns.permute([1, 2, 0, 3])?.flatten_with(2, 3)?)?;
    maps.view([outputs, count, down.count, across.count])?
        .transpose(0, 1)
}

fn check_parameters(
    images: &Tensor,
    weight: &Tensor,
    bias: Option<&Tensor>,
    groups: i64,
) -> Result<()> {
    let channels = images.size(1)?;
    ensure!(
        groups > 0 && channels.is_multiple_of(groups as usize),
        Runtime,
        "cannot divide {channels} channels into {groups} groups.\nExpected a divisor of {channels}."
    );
    let groups = groups as usize;
    let inputs = channels / groups;
    ensure!(
        matches!(*weight.sizes(), [out, c, _, _] if c == inputs && out > 0 && out.is_multiple_of(groups)),
        Runtime,
        "the weight has sizes {:?}, for {channels} channels with groups={groups}.\n\
         Expected [out, {inputs}, kh, kw], where out is a positive multiple of {groups}.",
        weight.sizes()
    );
    ensure!(
        images.dtype() != DType::Bool,
        NotImplemented,
        "it is not defined for bool.\nConvert with `to_dtype`."
    );
    check_matches("weight", weight, images)?;
    let Some(bias) = bias else { return Ok(()) };
    ensure!(
        bias.sizes() == &weight.sizes()[..1],
        Runtime,
        "the bias has sizes {:?}.\nExpected {:?}: one for each filter.",
        bias.sizes(),
        &weight.sizes()[..1]
    );
    check_matches("bias", bias, images)
}
