//! Windows of any rank, and how the kernels for images serve them.
//!
//! A signal is an image of one row. A volume takes two steps: one along its depth, in which each
//! layer counts as a row, and one within the layers.

use minitorch_kernels::work::{Slide, Windows};

use crate::layout::Dims;
use crate::ops::layers::slide::counted;
use crate::{Result, Tensor, ensure};

/// A layer's `kernel_size`, `stride`, `padding` and `dilation`, in that order.
pub(super) type WindowArguments<'a> = [&'a [i64]; 4];

/// How a window moves, with a number for each dimension.
pub(super) struct Window {
    pub kernel: Dims,
    pub stride: Dims,
    pub padding: Dims,
    pub dilation: Dims,
    /// Whether a last window may hang over the edge of the padding.
    ceil_mode: bool,
}

impl Window {
    pub fn new(rank: usize, [kernel, stride, padding, dilation]: WindowArguments) -> Result<Self> {
        Ok(Self {
            kernel: per_dimension("kernel_size", kernel, rank, 1)?,
            stride: per_dimension("stride", stride, rank, 1)?,
            padding: per_dimension("padding", padding, rank, 0)?,
            dilation: per_dimension("dilation", dilation, rank, 1)?,
            ceil_mode: false,
        })
    }

    /// Applies a pool's default for the stride, and its limit on the padding.
    pub fn of_a_pool(rank: usize, arguments: WindowArguments, ceil_mode: bool) -> Result<Self> {
        let [kernel, stride, padding, dilation] = arguments;
        let stride = if stride.is_empty() { kernel } else { stride };
        let window = Self::new(rank, [kernel, stride, padding, dilation])?;
        ensure!(
            (0..rank).all(|dim| window.padding[dim] <= window.kernel[dim] / 2),
            Runtime,
            "padding {padding:?} is too wide for kernel_size {kernel:?}.\n\
             Expected at most half the kernel."
        );
        Ok(Self {
            ceil_mode,
            ..window
        })
    }

    /// Returns the length of the window in a dimension, with the gaps that dilation leaves in it.
    pub fn span(&self, dim: usize) -> usize {
        (self.kernel[dim] - 1) * self.dilation[dim] + 1
    }

    /// Returns the slide along each of `sizes`.
    pub fn over(&self, sizes: &[usize]) -> Result<Vec<Slide>> {
        let mut slides = Vec::new();
        for (dim, &size) in sizes.iter().enumerate() {
            let slide = Slide {
                size,
                count: 0,
                kernel: self.kernel[dim],
                stride: self.stride[dim],
                padding: self.padding[dim],
                dilation: self.dilation[dim],
            };
            slides.push(counted(slide, self.ceil_mode));
        }
        ensure!(
            slides.iter().all(|slide| slide.count > 0),
            Runtime,
            "a window that spans {:?} does not fit into {sizes:?} with padding {:?}.\n\
             Use a smaller kernel or dilation, or more padding.",
            Vec::from_iter(slides.iter().map(Slide::span)),
            self.padding
        );
        Ok(slides)
    }
}

/// Reads an argument that has a number for each of `rank` dimensions, or one for them all.
pub(super) fn per_dimension(name: &str, numbers: &[i64], rank: usize, least: i64) -> Result<Dims> {
    const LIMIT: i64 = Windows::LIMIT as i64;
    ensure!(
        [1, rank].contains(&numbers.len()) && numbers.iter().all(|n| (least..=LIMIT).contains(n)),
        Runtime,
        "{name} is {numbers:?}.\n\
         Expected a number from {least} to {LIMIT}, or one for each of {rank} dimensions."
    );
    let repeated = numbers.iter().cycle().take(rank);
    Ok(repeated.map(|&number| number as usize).collect())
}

/// Returns the number of windows along each dimension.
pub(super) fn counts(slides: &[Slide]) -> Vec<usize> {
    slides.iter().map(|slide| slide.count).collect()
}

/// Slides along the rows and the columns of an image.
#[derive(Clone, Copy)]
pub(super) struct Plane([Slide; 2]);

impl Plane {
    /// Takes a signal's slide, or the last two of any others.
    pub fn of_last(slides: &[Slide]) -> Self {
        match slides.last_chunk() {
            Some(&last) => Self(last),
            None => Self([one_by_one(1), slides[0]]),
        }
    }

    /// Slides along the depth of a volume, whose layers are rows of `layer_len` elements.
    pub fn of_depth(depth: Slide, layer_len: usize) -> Self {
        Self([depth, one_by_one(layer_len)])
    }

    pub fn sizes(self) -> [usize; 2] {
        self.0.map(|slide| slide.size)
    }

    /// Returns the number of elements in the image.
    pub fn area(self) -> usize {
        self.sizes().iter().product()
    }

    /// Returns the number of elements in a window.
    pub fn taps(self) -> usize {
        self.0[0].kernel * self.0[1].kernel
    }

    /// Returns the number of windows.
    pub fn places(self) -> usize {
        self.0[0].count.saturating_mul(self.0[1].count)
    }

    pub fn im2col(self, x: &Tensor) -> Result<Tensor> {
        let [kernel, stride, padding, dilation] = self.arguments();
        self.as_images(x)?.im2col(kernel, dilation, padding, stride)
    }

    pub fn col2im(self, columns: &Tensor) -> Result<Tensor> {
        let [kernel, stride, padding, dilation] = self.arguments();
        columns.col2im(self.sizes(), kernel, dilation, padding, stride)
    }

    pub fn max_pool(self, x: &Tensor, ceil_mode: bool) -> Result<(Tensor, Tensor)> {
        let [kernel, stride, padding, dilation] = self.arguments();
        self.as_images(x)?
            .max_pool2d_with_indices_with(kernel, stride, padding, dilation, ceil_mode)
    }

    pub fn sum_pool(self, x: &Tensor, ceil_mode: bool) -> Result<Tensor> {
        let [kernel, stride, padding, _] = self.arguments();
        self.as_images(x)?
            .avg_pool2d_options(kernel)
            .stride(stride)
            .padding(padding)
            .ceil_mode(ceil_mode)
            .divisor_override(1)
            .call()
    }

    /// Cuts all the elements of `x` into images of one channel.
    fn as_images(self, x: &Tensor) -> Result<Tensor> {
        let [height, width] = self.sizes();
        x.reshape([x.numel() / self.area(), 1, height, width])
    }

    fn arguments(self) -> [[usize; 2]; 4] {
        [
            self.0.map(|slide| slide.kernel),
            self.0.map(|slide| slide.stride),
            self.0.map(|slide| slide.padding),
            self.0.map(|slide| slide.dilation),
        ]
    }
}

/// Returns the slide that makes a window of each element.
fn one_by_one(size: usize) -> Slide {
    Slide {
        size,
        count: size,
        kernel: 1,
        stride: 1,
        padding: 0,
        dilation: 1,
    }
}
