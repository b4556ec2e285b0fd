//! Broadcasting: repeating elements without copying them.

use super::{Dims, Layout};
use crate::{Error, ErrorKind, Result};

/// Returns the sizes that `a` and `b` broadcast to.
///
/// They line up at their last dimensions, and a missing size counts as 1. In each pair the sizes
/// are equal, or one is 1 and takes the other's value, even 0. If not, the error is
/// `cannot_broadcast(a, b)`.
pub fn broadcast_sizes(a: &[usize], b: &[usize]) -> Result<Dims> {
    // exercise: views/broadcast
    let (longer, shorter) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let mut sizes = Dims::from_slice(longer);
    for (size, &other) in sizes.iter_mut().rev().zip(shorter.iter().rev()) {
        if *size == 1 {
            *size = other;
        } else if other != 1 && other != *size {
            return Err(cannot_broadcast(a, b));
        }
    }
    Ok(sizes)
    // end exercise
}

impl Layout {
    /// Repeats the elements to fill `sizes`, by giving repeated dimensions a stride of 0.
    ///
    /// The dimensions line up at the last. One whose size stays the same keeps its stride; one of
    /// size 1 may take any other size; new ones may come in front, and one of those with size 1
    /// may have any stride. Anything else is the error `cannot_expand(self, sizes)`.
    ///
    /// Build the result with `Layout::new`, which refuses sizes whose product is too large.
    pub fn expand(&self, sizes: &[usize]) -> Result<Layout> {
        // exercise: views/expand
        let Some(new) = sizes.len().checked_sub(self.dim()) else {
            return Err(cannot_expand(self, sizes));
        };
        let mut strides = Dims::from_elem(0, sizes.len());
        for (dim, (&size, &stride)) in self.sizes.iter().zip(&self.strides).enumerate() {
            if size == sizes[new + dim] {
                strides[new + dim] = stride;
            } else if size != 1 {
                return Err(cannot_expand(self, sizes));
            }
        }
        // PyTorch gives a new dimension of size 1 the stride that `unsqueeze` would.
        for dim in (0..new).rev() {
            if sizes[dim] == 1 && self.dim() > 0 {
                strides[dim] = sizes[dim + 1].saturating_mul(strides[dim + 1]);
            }
        }
        Layout::new(sizes, &strides, self.offset)
        // end exercise
    }
}

fn cannot_broadcast(a: &[usize], b: &[usize]) -> Error {
    let message = format!(
        "sizes {a:?} and {b:?} do not broadcast.\n\
         Lined up at the last dimension, each pair must be equal or hold a 1. \
         `unsqueeze` adds a dimension of size 1."
    );
    Error::new(ErrorKind::Runtime, message)
}

fn cannot_expand(layout: &Layout, sizes: &[usize]) -> Error {
    let message = format!(
        "cannot expand sizes {:?} to {sizes:?}.\n\
         Only a dimension of size 1 can change its size, and new dimensions go in front.",
        layout.sizes
    );
    Error::new(ErrorKind::Runtime, message)
}
