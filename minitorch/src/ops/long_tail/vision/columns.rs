//! `im2col` and `col2im` for signals, images and volumes.
//!
//! Both treat each channel of each example alike, so here those are just `planes`.

use minitorch_kernels::work::Slide;

use super::window::Plane;
use crate::{Result, Tensor};

/// Copies each window of `x` into a column. The elements are in the order `[planes, taps, places]`.
pub(super) fn to_columns(x: &Tensor, slides: &[Slide]) -> Result<Tensor> {
    let layer = Plane::of_last(slides);
    let &[depth, _, _] = slides else {
        return layer.im2col(x);
    };
    let stacks = Plane::of_depth(depth, layer.area()).im2col(x)?;
    let planes = stacks.size(0)?;
    layer
        .im2col(&stacks)?
        .view([
            planes * depth.kernel,
            depth.count,
            layer.taps(),
            layer.places(),
        ])?
        .transpose(1, 2)
}

/// Adds each of the `columns` to the window that `to_columns` took it from.
pub(super) fn from_columns(columns: &Tensor, planes: usize, slides: &[Slide]) -> Result<Tensor> {
    let layer = Plane::of_last(slides);
    let taps = layer.taps();
    let places = layer.places();
    let &[depth, _, _] = slides else {
        return layer.col2im(&columns.reshape([planes, taps, places])?);
    };
    let by_layer = columns
        .reshape([planes * depth.kernel, taps, depth.count, places])?
        .transpose(1, 2)?
        .flatten_with(0, 1)?;
    let stacks = layer.col2im(&by_layer)?;
    let stacks = stacks.view([planes, depth.kernel, depth.count * layer.area()])?;
    Plane::of_depth(depth, layer.area()).col2im(&stacks)
}
