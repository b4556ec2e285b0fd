//! How far apart two vectors are, and how far their directions agree.

use super::{NONE, loss};
use crate::dtype::{Category, category, promote_types};
use crate::layout::broadcast_sizes;
use crate::ops::long_tail::floats::in_float;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::pairwise_distance, |(x, y, p, eps, keepdim)| {
        loss([x, y], NONE, |[x, y]| distance(x, y, p, eps, keepdim))
    });
    ops.compose(aten::cosine_similarity, |(x, y, dim, eps)| {
        let dtype = promote_types(x.dtype(), y.dtype());
        ensure!(
            category(dtype) == Category::Float,
            Runtime,
            "the vectors are {dtype}.\nExpected a floating-point dtype; see `to_dtype`."
        );
        ensure!(eps >= 0.0, Runtime, "eps is {eps}.\nExpected 0 or more.");
        let sizes = broadcast_sizes(x.sizes(), y.sizes())?;
        let direction = |x: &Tensor| {
            let x = x.expand(&sizes[..])?;
            let length = x.norm_with(2, [dim], true, None)?;
            // As in PyTorch, a length that is raised to `eps` keeps its gradient.
            let shortfall = (eps - length.detach()?)?.clamp_min(0)?;
            x / (length + shortfall)
        };
        in_float([x, y], |[x, y]| {
            (direction(x)? * direction(y))?.sum_dims([dim])
        })
    });
}

pub(super) fn distance(x: &Tensor, y: &Tensor, p: f64, eps: f64, keepdim: bool) -> Result<Tensor> {
    ((x - y)? + eps)?.norm_with(p, [-1], keepdim, None)
}
