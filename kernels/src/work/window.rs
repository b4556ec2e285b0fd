//! Work on windows that slide over images: what convolution and pooling are made of.

use std::ops::Range;

use super::order::check_real_compute_type;
use super::{Dense, Memory};
use crate::element::DType;
use crate::{Result, ensure};

/// Windows along one dimension. Tap `t` of window `w` lies at `w * stride + t * dilation - padding`.
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    /// The size of the dimension, before padding.
    pub size: usize,
    /// The number of windows.
    pub count: usize,
    /// The number of taps in a window.
    pub kernel: usize,
    /// The step from one window to the next.
    pub stride: usize,
    /// How far before the first element the first window starts.
    pub padding: usize,
    /// The step from one tap to the next.
    pub dilation: usize,
}

impl Slide {
    /// Returns the length of a window, with the gaps that dilation leaves in it.
    pub fn span(&self) -> usize {
        (self.kernel - 1) * self.dilation + 1
    }

    /// Returns the elements from a window's first tap outside the padding to the window's end.
    pub(crate) fn reach(&self, window: usize) -> Range<usize> {
        let start = window * self.stride;
        let skipped = self
            .padding
            .saturating_sub(start)
            .next_multiple_of(self.dilation);
        let end = (start + self.span()).saturating_sub(self.padding);
        start + skipped - self.padding..end.min(self.size)
    }

    /// Returns the windows that have an element, not padding, under `tap`, and the first one's element.
    pub(crate) fn windows_with(&self, tap: usize) -> (Range<usize>, usize) {
        let offset = tap * self.dilation;
        let before = |edge: usize| edge.saturating_sub(offset).div_ceil(self.stride);
        let first = before(self.padding);
        let end = before(self.padding + self.size);
        (
            first..end.min(self.count),
            first * self.stride + offset - self.padding,
        )
    }
}

/// The same windows on each of `[planes, height, width]`.
#[derive(Clone, Copy, Debug)]
pub struct Windows {
    /// The number of images times their channels.
    pub planes: usize,
    /// Down the height, and across the width.
    pub slides: [Slide; 2],
}

impl Windows {
    /// The largest kernel, stride, padding or dilation. Below it, no arithmetic on them overflows.
    pub const LIMIT: usize = i32::MAX as usize;

    /// Returns the sizes of the images.
    pub fn images(&self) -> [usize; 3] {
        [self.planes, self.slides[0].size, self.slides[1].size]
    }

    /// Returns the sizes of an array with an element for each window.
    pub fn pooled(&self) -> [usize; 3] {
        [self.planes, self.slides[0].count, self.slides[1].count]
    }

    /// Returns how many elements one plane of the images has.
    pub fn image_len(&self) -> usize {
        self.slides[0].size * self.slides[1].size
    }

    /// Returns how many windows one plane has.
    pub fn pooled_len(&self) -> usize {
        self.slides[0].count * self.slides[1].count
    }

    /// Returns the sizes of an array with an element for each tap of each window.
    pub fn columns(&self) -> [usize; 5] {
        let [down, across] = self.slides;
        [
            self.planes,
            down.kernel,
            across.kernel,
            down.count,
            across.count,
        ]
    }

    fn check(&self, dtype: DType) -> Result<()> {
        for slide in self.slides {
            let Slide {
                size,
                count,
                kernel,
                stride,
                padding,
                dilation,
            } = slide;
            let are_positive = ![size, count, kernel, stride, dilation].contains(&0);
            let are_small = kernel.max(stride).max(padding).max(dilation) <= Self::LIMIT;
            ensure!(
                are_positive
                    && are_small
                    && count - 1 <= size.saturating_add(2 * padding) / stride + 1,
                Value,
                "cannot slide as {slide:?}.\nExpected positive numbers, and windows that meet the image."
            );
        }
        check_real_compute_type("a sliding window", dtype)
    }
}

/// Copies images into [columns](Windows::columns) or, folding, sums columns into images.
#[derive(Debug)]
pub struct Unfold<In, Out> {
    /// The geometry. Padding counts as 0.
    pub windows: Windows,
    /// Whether the input is the columns, and the output the images.
    pub fold: bool,
    /// `int64`, `float32` or `float64`.
    pub input: Dense<In>,
    /// Of the input's dtype.
    pub out: Dense<Out>,
}

impl<In: Memory, Out: Memory> Unfold<In, Out> {
    /// Checks the geometry, and both operands' dtypes and bounds.
    pub fn check(&self) -> Result<()> {
        let dtype = self.input.dtype;
        let images = &self.windows.images()[..];
        let columns = &self.windows.columns()[..];
        self.windows.check(dtype)?;
        self.input
            .check(dtype, if self.fold { columns } else { images })?;
        self.out
            .check(dtype, if self.fold { images } else { columns })
    }
}

/// Finds each window's first largest element, or its last NaN.
#[derive(Debug)]
pub struct MaxPool<In, Out> {
    /// The geometry. Padding never counts.
    pub windows: Windows,
    /// The images: `int64`, `float32` or `float64`.
    pub input: Dense<In>,
    /// For each window, its element's `int64` position in its plane.
    pub indices: Dense<Out>,
    /// For each window, its element.
    pub out: Dense<Out>,
}

impl<In: Memory, Out: Memory> MaxPool<In, Out> {
    /// Checks the geometry, and every operand's dtype and bounds.
    pub fn check(&self) -> Result<()> {
        self.windows.check(self.input.dtype)?;
        self.input.check(self.input.dtype, &self.windows.images())?;
        self.indices.check(DType::I64, &self.windows.pooled())?;
        self.out.check(self.input.dtype, &self.windows.pooled())
    }
}

/// The way back from a [`MaxPool`]: each element gets the sum of the windows that chose it.
#[derive(Debug)]
pub struct Unpool<In, Out> {
    /// The geometry.
    pub windows: Windows,
    /// A number for each window: `int64`, `float32` or `float64`.
    pub input: Dense<In>,
    /// What the pool found. An index outside its plane is ignored, and one outside its window may be.
    pub indices: Dense<In>,
    /// The images.
    pub out: Dense<Out>,
}

impl<In: Memory, Out: Memory> Unpool<In, Out> {
    /// Checks the geometry, and every operand's dtype and bounds.
    pub fn check(&self) -> Result<()> {
        self.windows.check(self.input.dtype)?;
        self.input.check(self.input.dtype, &self.windows.pooled())?;
        self.indices.check(DType::I64, &self.windows.pooled())?;
        self.out.check(self.input.dtype, &self.windows.images())
    }
}
