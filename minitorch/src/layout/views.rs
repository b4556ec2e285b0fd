//! Views that reorder dimensions, add or drop them, or keep a part of one.

use super::{Dims, Layout, wrap_dim};
use crate::{Result, ensure};

impl Layout {
    /// Swaps two dimensions. A layout with no dimensions stays as it is.
    ///
    /// Either may count from the end: [`wrap_dim`] resolves that, and refuses one out of range,
    /// even for a layout with no dimensions.
    pub fn transpose(&self, dim0: i64, dim1: i64) -> Result<Layout> {
        // exercise: views/transpose
        let dim0 = wrap_dim(dim0, self.dim())?;
        let dim1 = wrap_dim(dim1, self.dim())?;
        let mut view = self.clone();
        if dim0 != dim1 {
            view.sizes.swap(dim0, dim1);
            view.strides.swap(dim0, dim1);
        }
        Ok(view)
        // end exercise
    }

    /// Reorders the dimensions: dimension `i` of the view is dimension `dims[i]` of `self`.
    ///
    /// Each may count from the end, and one out of range is [`wrap_dim`]'s error. Otherwise, unless
    /// `dims` names every dimension exactly once, it is a `Runtime` error that shows `{dims:?}`.
    pub fn permute(&self, dims: &[i64]) -> Result<Layout> {
        // exercise: views/permute
        let mut order = Dims::new();
        for &dim in dims {
            order.push(wrap_dim(dim, self.dim())?);
        }
        ensure!(
            order.len() == self.dim() && (0..self.dim()).all(|dim| order.contains(&dim)),
            Runtime,
            "{dims:?} is not an order for sizes {:?}.\nExpected each dimension exactly once.",
            self.sizes
        );
        Ok(self.reordered(&order))
        // end exercise
    }

    /// Keeps `start..end` of a dimension, taking every `step`th element: Python's `[start:end:step]`.
    ///
    /// A negative bound counts from the end. Then both are clamped to `0..=size`, and an `end`
    /// before `start` leaves nothing. Even then, the offset moves to the clamped index `start`.
    /// By the time that your code runs, `dim` and `step` are `usize`s, `dim` in range and `step`
    /// positive. Build the result with [`Layout::new`].
    pub fn slice(&self, dim: i64, start: i64, end: i64, step: i64) -> Result<Layout> {
        let dim = self.existing_dim(dim)?;
        ensure!(
            step > 0,
            Runtime,
            "the step is {step}.\nExpected a positive one."
        );
        // Any step past the size takes one element; bounding it keeps `step * stride` countable.
        let step = (step as usize)
            .min(isize::MAX as usize / self.strides[dim].max(1))
            .max(1);
        // exercise: views/slice
        let size = self.sizes[dim] as i64;
        let resolve = |bound: i64| {
            let from_start = if bound < 0 { bound + size } else { bound };
            from_start.clamp(0, size) as usize
        };
        let start = resolve(start);
        let end = resolve(end);
        let mut sizes = self.sizes.clone();
        let mut strides = self.strides.clone();
        sizes[dim] = end.saturating_sub(start).div_ceil(step);
        strides[dim] *= step;
        Layout::new(&sizes, &strides, self.offset + start * self.strides[dim])
        // end exercise
    }

    /// Keeps one `index` of a dimension, and drops the dimension: Python's `[index]`.
    ///
    /// A negative index counts from the end. By the time that your code runs, `dim` is a `usize`,
    /// and both it and `index` are in range.
    pub fn select(&self, dim: i64, index: i64) -> Result<Layout> {
        let dim = self.existing_dim(dim)?;
        let size = self.sizes[dim] as i64;
        ensure!(
            (-size..size).contains(&index),
            Index,
            "index {index} is out of range for dimension {dim} of sizes {:?}.\n\
             Expected one from -{size} up to, not including, {size}.",
            self.sizes
        );
        // exercise: views/select
        let from_start = if index < 0 { index + size } else { index };
        let mut view = self.clone();
        view.sizes.remove(dim);
        let stride = view.strides.remove(dim);
        view.offset += from_start as usize * stride;
        Ok(view)
        // end exercise
    }

    /// Drops a dimension if its size is 1. Otherwise the layout stays as it is, and so does one
    /// with no dimensions.
    ///
    /// `dim` may count from the end, and one out of range is [`wrap_dim`]'s error.
    pub fn squeeze(&self, dim: i64) -> Result<Layout> {
        // exercise: views/squeeze
        match self.sizes.get(wrap_dim(dim, self.dim())?) {
            Some(1) => self.select(dim, 0),
            _ => Ok(self.clone()),
        }
        // end exercise
    }

    /// Inserts a dimension of size 1, which becomes dimension `dim` of the result.
    ///
    /// `dim` may count from the end of the result, and one out of range is [`wrap_dim`]'s error.
    /// As in PyTorch, the new stride is the size times the stride of the dimension that follows
    /// it, or 1 if none follows. Build the result with [`Layout::new`].
    pub fn unsqueeze(&self, dim: i64) -> Result<Layout> {
        // exercise: views/unsqueeze
        let dim = wrap_dim(dim, self.dim() + 1)?;
        let mut sizes = self.sizes.clone();
        let mut strides = self.strides.clone();
        let stride = match sizes.get(dim) {
            Some(size) => size * strides[dim],
            None => 1,
        };
        strides.insert(dim, stride);
        sizes.insert(dim, 1);
        Layout::new(&sizes, &strides, self.offset)
        // end exercise
    }

    fn existing_dim(&self, dim: i64) -> Result<usize> {
        ensure!(
            self.dim() > 0,
            Index,
            "a 0-d tensor cannot be indexed.\nRead it with `item`."
        );
        wrap_dim(dim, self.dim())
    }
}
