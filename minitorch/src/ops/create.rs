//! Operators that make a tensor from nothing, or in the likeness of another.

use super::{Operators, aten};
use crate::dispatch::KeySet;
use crate::dtype::default_dtype;
use crate::layout::{Dims, Layout};
use crate::{DType, MemoryFormat, Result, Tensor, ensure};

pub fn register(ops: &Operators) {
    ops.implement(
        aten::empty,
        KeySet::BACKENDS,
        |(size, dtype, device, format)| {
            let format = format.unwrap_or(MemoryFormat::Contiguous);
            let layout = Layout::in_format(&to_sizes(size)?, format)?;
            let dtype = dtype.unwrap_or(DType::F32);
            Tensor::allocate(layout, dtype, device.unwrap_or_default())
        },
    );
    ops.compose(aten::empty_like, |(x, dtype, device, format)| {
        let layout = match format {
            None | Some(MemoryFormat::Preserve) => dense_like(x.layout())?,
            Some(format) => Layout::in_format(x.sizes(), format)?,
        };
        let dtype = dtype.unwrap_or(x.dtype());
        Tensor::allocate(layout, dtype, device.unwrap_or(x.device()))
    });
    ops.compose(aten::full, |(size, value, dtype, device)| {
        Tensor::empty_with(size, dtype.unwrap_or(default_dtype(value)), device, None)?.fill_(value)
    });
    ops.compose(aten::zeros, |(size, dtype, device)| {
        Tensor::full_with(size, 0.0, dtype, device)
    });
    ops.compose(aten::ones, |(size, dtype, device)| {
        Tensor::full_with(size, 1.0, dtype, device)
    });
    ops.compose(aten::full_like, |(x, value, dtype, device, format)| {
        x.empty_like_with(dtype, device, format)?.fill_(value)
    });
    ops.compose(aten::zeros_like, |(x, dtype, device, format)| {
        x.full_like_with(0, dtype, device, format)
    });
    ops.compose(aten::ones_like, |(x, dtype, device, format)| {
        x.full_like_with(1, dtype, device, format)
    });
    ops.compose(aten::eye, |(n, dtype, device)| {
        Tensor::eye_rectangular_with(n, n, dtype, device)
    });
    ops.compose(aten::eye_rectangular, |(n, m, dtype, device)| {
        let matrix = Tensor::zeros_with([n, m], dtype, device)?;
        matrix.diagonal()?.fill_(1)?;
        Ok(matrix)
    });
    ops.compose(aten::rand, |(size, dtype, device)| {
        Tensor::empty_with(size, dtype, device, None)?.uniform_()
    });
    ops.compose(aten::randn, |(size, dtype, device)| {
        Tensor::empty_with(size, dtype, device, None)?.normal_()
    });
}

pub(super) fn to_sizes(sizes: &[i64]) -> Result<Dims> {
    ensure!(
        sizes.iter().all(|&size| size >= 0),
        Runtime,
        "{sizes:?} are not valid sizes.\nExpected no negative size."
    );
    Ok(sizes.iter().map(|&size| size as usize).collect())
}

/// Returns a layout without gaps or repeats whose dimensions lie in the same order as `layout`'s.
pub(super) fn dense_like(layout: &Layout) -> Result<Layout> {
    if layout.is_dense() {
        return Layout::new(layout.sizes(), layout.strides(), 0);
    }
    // A repeated dimension has no place in that order, and stays where it is.
    let places: Dims = (0..layout.dim())
        .filter(|&dim| layout.strides()[dim] != 0)
        .collect();
    let mut sorted = places.clone();
    sorted.sort_by_key(|&dim| std::cmp::Reverse((layout.strides()[dim], layout.sizes()[dim])));
    let mut slowest_first: Dims = (0..layout.dim()).collect();
    for (&place, dim) in places.iter().zip(sorted) {
        slowest_first[place] = dim;
    }

    let mut back: Dims = (0..layout.dim()).collect();
    back.sort_by_key(|&place| slowest_first[place]);
    Ok(Layout::contiguous(layout.reordered(&slowest_first).sizes())?.reordered(&back))
}
