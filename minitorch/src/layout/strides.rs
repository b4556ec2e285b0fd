//! What strides say about a layout.

use super::{Dims, Layout};
use crate::{Result, ensure};

/// Returns the strides that lay `sizes` out in row-major order: the last dimension moves fastest.
///
/// A size of 0 counts as 1, so that an empty tensor still has usable strides.
pub fn row_major_strides(sizes: &[usize]) -> Dims {
    // exercise: strides/row-major
    let mut strides = Dims::from_elem(1, sizes.len());
    for dim in (1..sizes.len()).rev() {
        strides[dim - 1] = strides[dim] * sizes[dim].max(1);
    }
    strides
    // end exercise
}

impl Layout {
    /// Returns the position in storage of the element at `index`, counted in elements.
    ///
    /// The index has been checked by the time that your code runs.
    pub fn position(&self, index: &[usize]) -> Result<usize> {
        let sizes = self.sizes();
        ensure!(
            index.len() == sizes.len() && index.iter().zip(sizes).all(|(i, size)| i < size),
            Index,
            "index {index:?} is out of range for sizes {sizes:?}.\n\
             Expected one number for each dimension, below its size."
        );
        // exercise: strides/position
        let mut position = self.offset;
        for (i, stride) in index.iter().zip(&self.strides) {
            position += i * stride;
        }
        Ok(position)
        // end exercise
    }

    /// Returns whether walking the indices in row-major order walks the storage one element at a
    /// time, from wherever the offset is.
    ///
    /// The stride of a dimension of size 1 is never used, so it may be anything. A layout with no
    /// elements is contiguous. There may be far too many elements to visit.
    pub fn is_contiguous(&self) -> bool {
        // exercise: strides/contiguous
        let mut expected = 1;
        for (&size, &stride) in self.sizes.iter().zip(&self.strides).rev() {
            if size != 1 && stride != expected {
                return self.numel() == 0;
            }
            expected *= size;
        }
        true
        // end exercise
    }

    /// Returns whether the elements fill a run of storage with no gap and no position used twice:
    /// whether some order of the dimensions is contiguous.
    ///
    /// This is PyTorch's `is_non_overlapping_and_dense`. A layout with no elements is dense.
    /// There may be far too many elements to visit.
    pub fn is_dense(&self) -> bool {
        // exercise: strides/dense
        let mut slowest_first: Dims = (0..self.dim()).collect();
        slowest_first.sort_by_key(|&dim| std::cmp::Reverse(self.strides[dim]));
        self.reordered(&slowest_first).is_contiguous()
        // end exercise
    }

    /// Returns the layout whose dimension `i` is dimension `order[i]` of this one.
    ///
    /// The offset stays. The caller has checked that `order` names each dimension exactly once.
    #[doc(hidden)]
    pub fn reordered(&self, order: &[usize]) -> Layout {
        // exercise: strides/reorder
        let pick = |values: &Dims| order.iter().map(|&dim| values[dim]).collect();
        Layout {
            sizes: pick(&self.sizes),
            strides: pick(&self.strides),
            offset: self.offset,
        }
        // end exercise
    }
}
