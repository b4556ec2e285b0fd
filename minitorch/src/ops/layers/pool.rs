//! Pooling.

use minitorch_kernels::work::Slide;

use super::operands::{finished, widened};
use super::slide::{Motion, on_images};
use crate::dtype::{Category, category};
use crate::ops::memory_format::suggested_format;
use crate::ops::{Int, Operators, aten};
use crate::{DType, Device, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(
        aten::max_pool2d,
        |(x, kernel, stride, padding, dilation, ceil_mode)| {
            let (values, _indices) =
                x.max_pool2d_with_indices_with(kernel, stride, padding, dilation, ceil_mode)?;
            Ok(values)
        },
    );
    ops.compose(
        aten::avg_pool2d,
        |(x, kernel, stride, padding, ceil_mode, count_padding, divisor)| {
            let means = on_images(x, |images| {
                let motion = Motion::new(kernel, &[1], padding, stride).of_a_pool(ceil_mode)?;
                avg_pool(images, motion.over(x.sizes())?, count_padding, divisor)
            })?;
            finished(means, x.dtype(), suggested_format(x))
        },
    );
    ops.compose(
        aten::avg_pool1d,
        |(x, kernel, stride, padding, ceil_mode, count_padding)| {
            ensure!(
                matches!(*x.sizes(), [_, c, l] | [c, l] if c * l > 0),
                Runtime,
                "the input has sizes {:?}.\nExpected [n, c, l] or [c, l], where only n may be 0.",
                x.sizes()
            );
            let stride = if stride.is_empty() { kernel } else { stride };
            let (&[kernel], &[stride], &[padding]) = (kernel, stride, padding) else {
                bail!(
                    Runtime,
                    "got kernel_size {kernel:?}, stride {stride:?} and padding {padding:?}.\n\
                     Expected one number for each."
                );
            };
            x.unsqueeze(-2)?
                .avg_pool2d_options([1, kernel])
                .stride([1, stride])
                .padding([0, padding])
                .ceil_mode(ceil_mode)
                .count_include_pad(count_padding)
                .call()?
                .squeeze_dim(-2)
        },
    );
    ops.compose(
        aten::lp_pool1d,
        |(x, norm_type, kernel, stride, ceil_mode)| {
            lp_pool(x, norm_type, kernel.iter(), |powers| {
                let pool = powers.avg_pool1d_options(kernel);
                pool.stride(stride).ceil_mode(ceil_mode).call()
            })
        },
    );
    ops.compose(
        aten::lp_pool2d,
        |(x, norm_type, kernel, stride, ceil_mode)| {
            lp_pool(x, norm_type, kernel.iter().cycle().take(2), |powers| {
                let pool = powers.avg_pool2d_options(kernel);
                pool.stride(stride).ceil_mode(ceil_mode).call()
            })
        },
    );
}

/// A rectangle's sum is that of its rows', so one dimension is done at a time.
fn avg_pool(
    images: &Tensor,
    [down, across]: [Slide; 2],
    count_padding: bool,
    divisor: Option<i64>,
) -> Result<Tensor> {
    let dtype = images.dtype();
    ensure!(
        category(dtype) == Category::Float || dtype == DType::I64,
        NotImplemented,
        "it is not defined for {dtype}.\nExpected a floating-point dtype or int64."
    );
    let divisor = match divisor {
        Some(0) => bail!(
            Runtime,
            "divisor_override is 0.\nPass another number, or `None`."
        ),
        Some(divisor) => Tensor::wrapped_number(divisor)?,
        None => {
            let lengths = |slide| window_lengths(slide, count_padding, images.device());
            (lengths(down)?.unsqueeze(1)? * lengths(across))?
        }
    };
    let column_sums = window_sums(&widened(images)?, 2, down)?;
    let sums = window_sums(&column_sums, 3, across)?;
    if dtype == DType::I64 {
        sums.div_rounded(divisor, "trunc")
    } else {
        sums / divisor
    }
}

fn window_sums(images: &Tensor, dim: usize, slide: Slide) -> Result<Tensor> {
    let end = (slide.count - 1) * slide.stride + slide.kernel;
    let margins = [
        slide.padding,
        end.saturating_sub(slide.padding + slide.size),
    ];
    let pad = [&[0, 0][..2 * (3 - dim)], &margins].concat();
    let padded = if margins == [0; 2] {
        images.clone()
    } else {
        images.constant_pad_nd(&pad)?
    };
    padded
        .unfold(dim, slide.kernel, slide.stride)?
        .sum_dims([-1])
}

/// Returns how many elements of each window count. What hangs over the padding never does.
pub(crate) fn window_lengths(slide: Slide, count_padding: bool, device: Device) -> Result<Tensor> {
    let padding = slide.padding.to_i64();
    let margin = if count_padding { padding } else { 0 };
    let limit = slide.size.to_i64().saturating_add(margin);
    let clamped = |places: &Tensor| places.clamp_with(-margin, limit);
    let windows = Tensor::arange_options(0, slide.count.to_i64())
        .device(device)
        .call()?;
    let starts = ((windows * slide.stride.to_i64())? - padding)?;
    let ends = (&starts + slide.kernel.to_i64())?;
    clamped(&ends)? - clamped(&starts)
}

/// As in PyTorch, a window that hangs over the edge is scaled up to the area of the `kernel`.
fn lp_pool<'a>(
    x: &Tensor,
    norm_type: f64,
    kernel: impl Iterator<Item = &'a i64>,
    average: impl FnOnce(&Tensor) -> Result<Tensor>,
) -> Result<Tensor> {
    check_norm_type(norm_type)?;
    let powers = widened(x)?.pow(norm_type)?;
    let means = average(&powers)?;
    // The root's derivative is infinite at 0. Selecting stops that gradient, and changes no value.
    let means = means.r#where(&means.ne(0)?, 0)?;
    let area: f64 = kernel.map(|&size| size as f64).product();
    let norms = (means * area)?.pow(1.0 / norm_type)?;
    if category(x.dtype()) == Category::Float {
        norms.to_dtype(x.dtype())
    } else {
        Ok(norms)
    }
}

fn check_norm_type(norm_type: f64) -> Result<()> {
    ensure!(
        norm_type != 0.0,
        Value,
        "norm_type is 0, and there is no 0th root.\nExpected another number, such as 2."
    );
    Ok(())
}
