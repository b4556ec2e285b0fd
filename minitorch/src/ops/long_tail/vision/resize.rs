//! Resizing one dimension. Every filter here is separable, so `upsample` does one at a time.

use super::filters::{Tap, cubic, cubic_taps, linear_taps};
use super::operands::{aligned, counting, select_slices};
use crate::ops::Int;
use crate::{DType, Result, Tensor};

/// How a new element is made from the old ones around it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Filter {
    Nearest,
    NearestExact,
    Linear,
    Cubic,
    AntialiasedLinear,
    AntialiasedCubic,
}

/// One dimension of a tensor, and what is to become of it.
pub(super) struct Resize<'a> {
    pub x: &'a Tensor,
    pub dim: usize,
    pub new_size: usize,
    /// The caller's own ratio of the new size to the old.
    pub scale: Option<f64>,
    pub align_corners: bool,
}

impl Resize<'_> {
    /// Returns `x` itself if there is nothing to do. Only the nearest filters take `uint8`.
    pub fn apply(&self, filter: Filter) -> Result<Tensor> {
        // As in PyTorch, some filters ignore a scale that leaves the size as it is. For images,
        // `Nearest` also ignores one that doubles it.
        let heeds_scale = match filter {
            Filter::Nearest => self.x.dim() != 4,
            Filter::NearestExact | Filter::Cubic => true,
            _ => false,
        };
        let doubles = !heeds_scale && self.new_size == 2 * self.size();
        if self.new_size == self.size() && (!heeds_scale || self.step() == 1.0) {
            return Ok(self.x.clone());
        }
        match filter {
            Filter::Nearest if doubles => self.nearest(0.0, 0.5),
            Filter::Nearest => self.nearest(0.0, self.step()),
            Filter::NearestExact => self.nearest(0.5, self.step()),
            Filter::Linear => self.blend(&linear_taps(&self.positions()?.clamp_min(0)?)?),
            Filter::Cubic => self.blend(&cubic_taps(&self.positions()?)?),
            Filter::AntialiasedLinear => self.antialiased(1.0, |distance| (1.0 - distance)?.relu()),
            // This curve is Pillow's.
            Filter::AntialiasedCubic => self.antialiased(2.0, |distance| cubic(distance, -0.5)),
        }
    }

    fn size(&self) -> usize {
        self.x.sizes()[self.dim]
    }

    /// Returns the distance from one new element to the next, counted in old elements.
    fn step(&self) -> f64 {
        let old = self.size() as f64;
        let new = self.new_size as f64;
        match self.scale {
            _ if self.align_corners && self.new_size == 1 => 0.0,
            _ if self.align_corners => (old - 1.0) / (new - 1.0),
            Some(scale) if scale > 0.0 => 1.0 / scale,
            _ => old / new,
        }
    }

    /// Returns `(i + offset) * step` for each new element `i`.
    fn places(&self, offset: f64, step: f64, dtype: DType) -> Result<Tensor> {
        (counting(self.new_size, dtype, self.x)? + offset)? * step
    }

    /// Returns the position of each new element among the old ones.
    fn positions(&self) -> Result<Tensor> {
        if self.align_corners {
            return self.places(0.0, self.step(), self.x.dtype());
        }
        self.places(0.5, self.step(), self.x.dtype())? - 0.5
    }

    /// Reads the slices at whole `positions`. Past an end, that end is repeated.
    fn read(&self, positions: &Tensor) -> Result<Tensor> {
        let last = self.size().to_i64() - 1;
        let index = positions.to_dtype(DType::I64)?.clamp_with(0, last)?;
        select_slices(self.x, self.dim, &index)
    }

    /// PyTorch finds these places in `float32` for every dtype, and its rounding decides a tie.
    fn nearest(&self, offset: f64, step: f64) -> Result<Tensor> {
        self.read(&self.places(offset, step, DType::F32)?)
    }

    fn blend(&self, taps: &[Tap]) -> Result<Tensor> {
        let weight = |tap: &Tap| aligned(&tap.weight, self.x, self.dim);
        let mut sum = (self.read(&taps[0].position)? * weight(&taps[0]))?;
        for tap in &taps[1..] {
            sum = sum.addcmul(&self.read(&tap.position)?, &weight(tap)?)?;
        }
        Ok(sum)
    }

    /// Stretches a `curve` of this `radius` over all the old elements that a new one stands for.
    fn antialiased(&self, radius: f64, curve: fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
        let dtype = self.x.dtype();
        let stretch = self.step().max(1.0);
        let reach = radius * stretch;
        let taps = (2.0 * reach.ceil() + 1.0).min(self.size() as f64) as usize;
        // Here element `i` covers the places from `i` to `i + 1`.
        let centers = self.places(0.5, self.step(), dtype)?;
        let firsts = ((&centers - reach)? + 0.5)?.floor()?.clamp_min(0)?;
        let ends = ((&centers + reach)? + 0.5)?.floor()?;
        let positions = (counting(taps, dtype, self.x)?.unsqueeze(1)? + firsts)?;
        let is_unused = positions.ge(ends.clamp_max(self.size().to_i64())?)?;

        let distances = (((&positions - centers)? + 0.5)? / stretch)?.abs()?;
        let weights = curve(&distances)?.masked_fill(&is_unused, 0)?;
        let totals = weights.sum_dims([0])?;
        let weights = (weights / totals.masked_fill(&totals.eq(0)?, 1))?;
        // A weight of 0 would not hide an infinity.
        let elements = self
            .read(&positions)?
            .masked_fill(&aligned(&is_unused, self.x, self.dim)?, 0)?;
        (elements * aligned(&weights, self.x, self.dim))?.sum_dims([self.dim])
    }
}
