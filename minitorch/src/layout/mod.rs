//! How an index becomes a position in storage: sizes, strides and an offset.
//!
//! Nothing here touches an element. A view is a new [`Layout`] over the same storage.

mod format;
mod strides;
mod walk;

#[cfg(feature = "views")]
mod broadcast;
#[cfg(feature = "views")]
mod overlap;
#[cfg(feature = "views")]
mod reshape;
#[cfg(feature = "views")]
mod views;
#[cfg(feature = "views")]
mod windows;

#[cfg(feature = "views")]
pub use broadcast::broadcast_sizes;
pub use format::{MemoryFormat, channels_last_strides};
#[cfg(feature = "views")]
pub use overlap::Overlap;
#[cfg(feature = "views")]
pub use reshape::infer_sizes;
pub use strides::row_major_strides;
pub use walk::advance;

use crate::{Error, ErrorKind, Result, ensure};

/// One number for each dimension. Up to five need no allocation; otherwise it is like a `Vec`.
pub type Dims = smallvec::SmallVec<[usize; 5]>;

/// The most dimensions that a tensor can have.
pub const MAX_DIMS: usize = 64;

/// Maps each index below `sizes` to `offset + index[0] * strides[0] + ...`, counted in elements.
///
/// It never changes once made, and neither its number of elements nor its last position overflows.
///
/// ```
/// use minitorch::layout::Layout;
///
/// let layout = Layout::contiguous(&[2, 3])?;
/// assert_eq!(layout.strides(), [3, 1]);
/// assert_eq!(layout.position(&[1, 2])?, 5);
///
/// // The middle column of those elements.
/// let column = Layout::new(&[2], &[3], 1)?;
/// assert_eq!(column.position(&[1])?, 4);
/// assert!(!column.is_contiguous());
/// # Ok::<(), minitorch::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    sizes: Dims,
    strides: Dims,
    offset: usize,
}

impl Layout {
    /// Creates a layout, unless the lengths differ or the numbers are too large to count with.
    pub fn new(sizes: &[usize], strides: &[usize], offset: usize) -> Result<Self> {
        check_sizes(sizes)?;
        Self::of_checked_sizes(sizes, Dims::from_slice(strides), offset)
    }

    #[inline]
    fn of_checked_sizes(sizes: &[usize], strides: Dims, offset: usize) -> Result<Self> {
        ensure!(
            sizes.len() == strides.len(),
            Runtime,
            "got strides {strides:?} for sizes {sizes:?}.\nExpected one stride for each dimension."
        );
        let mut last = offset;
        let mut widest = 0;
        for (&size, &stride) in sizes.iter().zip(&strides) {
            last = last.saturating_add(size.saturating_sub(1).saturating_mul(stride));
            widest = stride.max(widest);
        }
        ensure!(
            last.max(widest) <= isize::MAX as usize,
            Runtime,
            "sizes {sizes:?} with strides {strides:?} and offset {offset} reach past 2^63.\n\
             Check the code that computed these strides."
        );
        Ok(Self {
            sizes: Dims::from_slice(sizes),
            strides,
            offset,
        })
    }

    /// Returns the size of each dimension.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// Returns how many elements one step along each dimension skips.
    pub fn strides(&self) -> &[usize] {
        &self.strides
    }

    /// Returns the position of the first element.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Returns the number of dimensions.
    pub fn dim(&self) -> usize {
        self.sizes.len()
    }

    /// Returns the number of elements: 1 for no dimensions.
    pub fn numel(&self) -> usize {
        self.sizes.iter().product()
    }

    /// Returns the positions from the first element to the last, gaps included.
    ///
    /// Like every range, it ends one past its last position. With no elements it is `0..0`,
    /// whatever the offset. There may be far too many elements to visit.
    pub fn span(&self) -> std::ops::Range<usize> {
        // exercise: strides/span
        if self.numel() == 0 {
            return 0..0;
        }
        let mut last = self.offset;
        for (size, stride) in self.sizes.iter().zip(&self.strides) {
            last += (size - 1) * stride;
        }
        self.offset..last + 1
        // end exercise
    }
}

/// Refuses sizes whose row-major strides or number of elements would overflow.
fn check_sizes(sizes: &[usize]) -> Result<()> {
    let dims = sizes.len();
    ensure!(
        dims <= MAX_DIMS,
        Runtime,
        "got {dims} dimensions.\nA tensor has at most {MAX_DIMS}."
    );
    let mut count: usize = 1;
    for &size in sizes {
        count = count.saturating_mul(size.max(1));
    }
    ensure!(
        count <= isize::MAX as usize,
        Runtime,
        "sizes {sizes:?} are too large: their product overflows.\nExpected fewer than 2^63 elements."
    );
    Ok(())
}

/// Turns a dimension that may count from the end (-1 is the last) into one below `rank`.
///
/// As in PyTorch, a tensor with no dimensions still accepts 0 and -1, and both give 0. Any
/// dimension out of range is the error `no_such_dim(dim, rank)`.
pub fn wrap_dim(dim: i64, rank: usize) -> Result<usize> {
    // exercise: views/wrap-dim
    let count = rank.max(1) as i64;
    if !(-count..count).contains(&dim) {
        return Err(no_such_dim(dim, rank));
    }
    let from_start = if dim < 0 { dim + count } else { dim };
    Ok(from_start as usize)
    // end exercise
}

#[cold]
fn no_such_dim(dim: i64, rank: usize) -> Error {
    let last = rank.saturating_sub(1);
    let message = format!(
        "dimension {dim} is out of range for a {rank}-d tensor.\nExpected one from -{} to {last}.",
        last + 1
    );
    Error::new(ErrorKind::Index, message)
}
