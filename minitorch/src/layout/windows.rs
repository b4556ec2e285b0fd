//! Views that make a new dimension out of the steps of old ones: diagonals and sliding windows.

use super::{Dims, Layout, wrap_dim};
use crate::{Result, ensure};

impl Layout {
    /// Takes a diagonal of the matrices whose rows are counted by `dim1` and columns by `dim2`.
    ///
    /// Those two dimensions go, the others keep their order, and the diagonal becomes the last.
    /// It starts at row 0 and column `shift`, or for a negative `shift` at row `-shift` and column
    /// 0, and runs until the rows or the columns end. `shift` may be any `i64`. If the diagonal
    /// has length 0, the offset stays as it is. By the time that your code runs, `rows` and
    /// `columns` are two different dimensions. Build the result with [`Layout::new`].
    pub fn diagonal(&self, shift: i64, dim1: i64, dim2: i64) -> Result<Layout> {
        let rows = wrap_dim(dim1, self.dim())?;
        let columns = wrap_dim(dim2, self.dim())?;
        ensure!(
            rows != columns,
            Runtime,
            "dim1 and dim2 are both dimension {rows}.\nExpected two different dimensions."
        );
        // exercise: views/diagonal
        let shifted = if shift < 0 { rows } else { columns };
        let other = if shifted == rows { columns } else { rows };
        let skipped = shift.unsigned_abs() as usize;
        let len = self.sizes[shifted].saturating_sub(skipped);
        let len = len.min(self.sizes[other]);
        let mut offset = self.offset;
        if len > 0 {
            offset += skipped * self.strides[shifted];
        }

        let mut sizes = Dims::new();
        let mut strides = Dims::new();
        for dim in 0..self.dim() {
            if dim != rows && dim != columns {
                sizes.push(self.sizes[dim]);
                strides.push(self.strides[dim]);
            }
        }
        sizes.push(len);
        // One step along a diagonal is a step along both dimensions.
        strides.push(self.strides[rows] + self.strides[columns]);
        Layout::new(&sizes, &strides, offset)
        // end exercise
    }

    /// Slides a window of `size` elements along `dim`, and moves it by `step` elements each time.
    pub fn unfold(&self, dim: i64, size: i64, step: i64) -> Result<Layout> {
        let dim = wrap_dim(dim, self.dim())?;
        // A 0-d tensor counts as one element.
        let length = self.sizes.get(dim).copied().unwrap_or(1);
        ensure!(
            (0..=length as i64).contains(&size) && step > 0,
            Runtime,
            "cannot take windows of {size} in steps of {step} from {length} elements.\n\
             Expected a size from 0 to {length}, and a positive step."
        );
        if self.dim() == 0 {
            return Layout::new(&[size as usize], &[1], self.offset);
        }
        self.windows(dim, size as usize, step as usize)
    }

    /// Returns the layout in which `dim` counts windows, and a new last dimension counts the `size`
    /// elements of one window. Window `w` starts at the old index `w * step`.
    ///
    /// Only whole windows count. `dim` is in range, `size` is at most that dimension's size, and
    /// `step` is positive. It may be huge, so multiply a stride by it with [`stride_of_steps`].
    /// Build the result with [`Layout::new`].
    fn windows(&self, dim: usize, size: usize, step: usize) -> Result<Layout> {
        // exercise: views/unfold
        let mut sizes = self.sizes.clone();
        let mut strides = self.strides.clone();
        sizes[dim] = (self.sizes[dim] - size) / step + 1;
        strides[dim] = stride_of_steps(self.strides[dim], step);
        sizes.push(size);
        strides.push(self.strides[dim]);
        Layout::new(&sizes, &strides, self.offset)
        // end exercise
    }
}

/// Returns `stride * step`, or the largest stride if that is too large to count. A step so long
/// leaves one window, whose stride is never used.
fn stride_of_steps(stride: usize, step: usize) -> usize {
    stride.saturating_mul(step).min(isize::MAX as usize)
}
