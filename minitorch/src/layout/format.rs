//! Memory formats: named orders of the dimensions in storage.

use super::{Dims, Layout, check_sizes, row_major_strides};
use crate::{Result, bail};

/// The order in which a new tensor's dimensions lie in storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemoryFormat {
    /// Row-major.
    Contiguous,
    /// For `[N, C, H, W]` images: the channels of a pixel lie side by side.
    ChannelsLast,
    /// The order of the tensor being copied.
    Preserve,
}

/// Returns the strides of `[N, C, H, W]` images stored in the order N, H, W, C.
///
/// The strides come back in the order of the sizes. Unlike in [`row_major_strides`], and as in
/// PyTorch, a size of 0 counts as 0.
pub fn channels_last_strides(sizes: [usize; 4]) -> Dims {
    // exercise: strides/channels-last
    let [_, channels, height, width] = sizes;
    Dims::from_slice(&[height * width * channels, 1, width * channels, channels])
    // end exercise
}

impl Layout {
    /// Lays `sizes` out in row-major order, from position 0.
    pub fn contiguous(sizes: &[usize]) -> Result<Self> {
        check_sizes(sizes)?;
        Self::of_checked_sizes(sizes, row_major_strides(sizes), 0)
    }

    /// Lays `sizes` out in `format`, from position 0.
    pub fn in_format(sizes: &[usize], format: MemoryFormat) -> Result<Self> {
        match (format, sizes) {
            (MemoryFormat::Contiguous, _) => Self::contiguous(sizes),
            (MemoryFormat::ChannelsLast, &[n, c, h, w]) => {
                check_sizes(sizes)?;
                Self::of_checked_sizes(sizes, channels_last_strides([n, c, h, w]), 0)
            }
            (MemoryFormat::ChannelsLast, _) => bail!(
                Runtime,
                "sizes {sizes:?} cannot be channels-last.\nExpected 4 dimensions: [N, C, H, W]."
            ),
            (MemoryFormat::Preserve, _) => bail!(
                Runtime,
                "there is no format to preserve here.\nPass `Contiguous` or `ChannelsLast`."
            ),
        }
    }

    /// Returns whether the elements lie in `format` with no gaps.
    ///
    /// `Preserve` counts as `Contiguous`. A layout is in `ChannelsLast` if it has four dimensions,
    /// and is [contiguous](Self::is_contiguous) once they are put in the order N, H, W, C.
    pub fn is_contiguous_in(&self, format: MemoryFormat) -> bool {
        // exercise: strides/format
        match format {
            MemoryFormat::Contiguous | MemoryFormat::Preserve => self.is_contiguous(),
            MemoryFormat::ChannelsLast => {
                self.dim() == 4 && self.reordered(&[0, 2, 3, 1]).is_contiguous()
            }
        }
        // end exercise
    }
}
