//! Visiting every element of a layout, one at a time.

use super::{Dims, Layout};
use crate::Result;

/// Moves `index` to the next one in row-major order, like an odometer: the last digit turns
/// fastest, and a digit that reaches its size returns to 0 and carries into the one before.
///
/// After the last index it is all zeros again. No size is 0.
pub fn advance(index: &mut [usize], sizes: &[usize]) {
    // exercise: strides/advance
    for (digit, &size) in index.iter_mut().zip(sizes).rev() {
        *digit += 1;
        if *digit < size {
            return;
        }
        *digit = 0;
    }
    // end exercise
}

impl Layout {
    /// Returns the position of each element, in row-major order of the indices.
    ///
    /// It serves any strides, slowly. Kernels get their speed from `TensorIterator`.
    pub fn positions(&self) -> impl Iterator<Item = Result<usize>> {
        Positions {
            layout: self,
            index: Dims::from_elem(0, self.dim()),
            remaining: self.numel(),
        }
    }
}

/// A walk over a layout that is under way.
struct Positions<'a> {
    layout: &'a Layout,
    /// The index of the next element. It starts as all zeros.
    index: Dims,
    /// How many elements have not been visited yet.
    remaining: usize,
}

impl Iterator for Positions<'_> {
    type Item = Result<usize>;

    /// Returns what [`Layout::position`] gives for the next element, and moves both fields past
    /// that element. Once no element remains, every call returns `None`.
    fn next(&mut self) -> Option<Result<usize>> {
        // exercise: strides/positions
        if self.remaining == 0 {
            return None;
        }
        let position = self.layout.position(&self.index);
        advance(&mut self.index, self.layout.sizes());
        self.remaining -= 1;
        Some(position)
        // end exercise
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}
