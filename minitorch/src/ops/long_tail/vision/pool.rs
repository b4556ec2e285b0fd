//! Pooling of signals and volumes by the kernels for images, and the gradient of `avg_pool2d`.

use minitorch_kernels::work::Slide;

use super::operands::{sizes_ending_in, spatial_sizes};
use super::window::{Plane, Window, counts};
use crate::ops::layers::operands::{check_floating, check_matches, check_sizes, finished, widened};
use crate::ops::layers::pool::window_lengths;
use crate::ops::memory_format::suggested_format;
use crate::ops::table::Signature;
use crate::ops::{Int, Operators, aten};
use crate::{DType, MemoryFormat, Result, Tensor, ensure};

type MaxArguments<'a> = <aten::max_pool1d as Signature>::Args<'a>;

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::max_pool1d, |args| Ok(max_pool1d(args)?.0));
    ops.compose(aten::max_pool1d_with_indices, max_pool1d);
    ops.compose(aten::max_pool3d, |args| Ok(max_pool3d(args)?.0));
    ops.compose(aten::max_pool3d_with_indices, max_pool3d);
    ops.compose(aten::avg_pool3d, avg_pool3d);
    ops.compose(aten::avg_pool2d_backward, avg_pool2d_backward);
}

fn max_pool1d(args: MaxArguments) -> Result<(Tensor, Tensor)> {
    let (x, kernel, stride, padding, dilation, ceil_mode) = args;
    let window = Window::of_a_pool(1, [kernel, stride, padding, dilation], ceil_mode)?;
    let slides = window.over(spatial_sizes(x, 1)?)?;
    let (values, indices) = Plane::of_last(&slides).max_pool(x, ceil_mode)?;
    let sizes = sizes_ending_in(x, &counts(&slides));
    Ok((values.view(&sizes)?, indices.view(&sizes)?))
}

/// Finds the largest within each layer first, so that a tie goes to the first in row-major order.
fn max_pool3d(args: MaxArguments) -> Result<(Tensor, Tensor)> {
    let (x, kernel, stride, padding, dilation, ceil_mode) = args;
    let window = Window::of_a_pool(3, [kernel, stride, padding, dilation], ceil_mode)?;
    let slides = window.over(spatial_sizes(x, 3)?)?;
    let depth = slides[0];
    let layer = Plane::of_last(&slides);
    let places = layer.places();
    let (in_layers, index_in_layer) = layer.max_pool(x, ceil_mode)?;
    let (values, chosen) = Plane::of_depth(depth, places).max_pool(&in_layers, ceil_mode)?;

    let candidates = depth.size * places;
    let chosen = chosen.flatten_with(1, -1)?;
    // A window that holds only padding has an index past the end.
    let inside = chosen.clamp_max(candidates.to_i64() - 1)?;
    let index_in_layer = index_in_layer
        .reshape([chosen.size(0)?, candidates])?
        .gather(1, &inside)?;
    let layer_number = chosen.floor_divide(places.to_i64())?;
    let indices = (layer_number * layer.area().to_i64() + index_in_layer)?;
    let sizes = sizes_ending_in(x, &counts(&slides));
    Ok((values.view(&sizes)?, indices.view(&sizes)?))
}

fn avg_pool3d(args: <aten::avg_pool3d as Signature>::Args<'_>) -> Result<Tensor> {
    let (x, kernel, stride, padding, ceil_mode, count_padding, divisor) = args;
    let window = Window::of_a_pool(3, [kernel, stride, padding, &[1]], ceil_mode)?;
    let volume = spatial_sizes(x, 3)?;
    ensure!(
        (0..3).all(|dim| window.kernel[dim] <= volume[dim]),
        Runtime,
        "kernel_size is {kernel:?}, for volumes of sizes {volume:?}.\n\
         Expected a kernel that fits into them even without padding."
    );
    if x.dtype() != DType::I64 {
        check_floating(x.dtype())?;
    }
    let slides = window.over(volume)?;
    let divisors = divisors(x, &slides, count_padding, divisor)?;
    let layer = Plane::of_last(&slides);
    let layer_sums = layer.sum_pool(&widened(x)?, ceil_mode)?;
    let sums = Plane::of_depth(slides[0], layer.places())
        .sum_pool(&layer_sums, ceil_mode)?
        .reshape(&sizes_ending_in(x, &counts(&slides)))?;
    let rounding = (x.dtype() == DType::I64).then_some("trunc");
    let means = sums.div_rounded(divisors, rounding)?;
    finished(means, x.dtype(), MemoryFormat::Contiguous)
}

fn avg_pool2d_backward(args: <aten::avg_pool2d_backward as Signature>::Args<'_>) -> Result<Tensor> {
    let (grad, x, kernel, stride, padding, ceil_mode, count_padding, divisor) = args;
    let window = Window::of_a_pool(2, [kernel, stride, padding, &[1]], ceil_mode)?;
    let slides = window.over(spatial_sizes(x, 2)?)?;
    check_sizes("grad_output", grad, &sizes_ending_in(x, &counts(&slides)))?;
    check_matches("gradient", grad, x)?;
    check_floating(x.dtype())?;
    let mut shares = (widened(grad)? / divisors(x, &slides, count_padding, divisor)?)?;
    let mut margins = Vec::new();
    for (slide, dim) in slides.iter().rev().zip((0..x.dim()).rev()) {
        let windows = [shares.sizes(), &[slide.kernel]].concat();
        let covered = (slide.count - 1) * slide.stride + slide.kernel;
        let mut sizes = shares.sizes().to_vec();
        sizes[dim] = covered;
        shares = shares.unsqueeze(-1)?.expand(&windows)?.unfold_backward(
            &sizes,
            dim,
            slide.kernel,
            slide.stride,
        )?;
        // Cut the padding off, and add zeros for the elements that no window reached.
        let padding = slide.padding.to_i64();
        margins.extend([-padding, slide.size.to_i64() + padding - covered.to_i64()]);
    }
    finished(
        shares.constant_pad_nd(&margins)?,
        x.dtype(),
        suggested_format(x),
    )
}

/// Returns the number by which each window's sum is divided.
fn divisors(
    x: &Tensor,
    slides: &[Slide],
    count_padding: bool,
    divisor_override: Option<i64>,
) -> Result<Tensor> {
    if let Some(divisor) = divisor_override {
        ensure!(
            divisor != 0,
            Runtime,
            "divisor_override is 0.\nPass another number, or `None`."
        );
        return Tensor::wrapped_number(divisor);
    }
    let mut sizes = window_lengths(slides[0], count_padding, x.device())?;
    for &slide in &slides[1..] {
        sizes = (sizes.unsqueeze(-1)? * window_lengths(slide, count_padding, x.device()))?;
    }
    Ok(sizes)
}
