//! Passing a gradient from one view of a storage to another.

use std::ops::Range;

use crate::dtype::{Category, category};
use crate::layout::{Dims, Layout};
use crate::ops::conjugate::{applied, resolved};
use crate::tensor::MathBits;
use crate::{MemoryFormat, Result, Tensor};

/// Where a tensor lies in its storage. A complex one is counted in pairs of real numbers.
#[derive(Clone)]
pub(super) struct Region {
    sizes: Dims,
    strides: Dims,
    offset: usize,
    is_complex: bool,
    /// A canvas holds the gradients of the stored numbers, which a view from `conj` changes.
    math_bits: MathBits,
}

impl Region {
    pub fn of(tensor: &Tensor) -> Self {
        let is_complex = category(tensor.dtype()) == Category::Complex;
        let mut region = Self {
            sizes: tensor.sizes().into(),
            strides: tensor.strides().into(),
            offset: tensor.layout().offset(),
            is_complex,
            math_bits: tensor.math_bits(),
        };
        if is_complex {
            for stride in &mut region.strides {
                *stride *= 2;
            }
            region.offset = region.offset.saturating_mul(2);
            region.sizes.push(2);
            region.strides.push(1);
        }
        region
    }

    /// Returns the positions from its first element to its last.
    fn span(&self) -> Result<Range<usize>> {
        Ok(Layout::new(&self.sizes, &self.strides, self.offset)?.span())
    }

    /// Returns false only if no two indices share a position.
    fn may_repeat(&self) -> bool {
        let mut fastest_first: Dims = (0..self.sizes.len()).collect();
        fastest_first.sort_by_key(|&dim| self.strides[dim]);
        // How far the faster dimensions reach together. A step along the next must clear that.
        let mut reach = 0;
        for dim in fastest_first {
            if self.sizes[dim] <= 1 {
                continue;
            }
            if self.strides[dim] <= reach {
                return true;
            }
            reach += self.strides[dim] * (self.sizes[dim] - 1);
        }
        false
    }
}

/// A stand-in for a storage, which holds the gradient of each of its elements.
///
/// PyTorch has no type for it: its `as_strided_backward` calls this tensor `storage`.
/// It is made of operators, so what is read from it can be differentiated in turn.
pub(super) struct Canvas {
    cells: Tensor,
    /// The position in the storage that the first cell stands for.
    start: usize,
}

impl Canvas {
    /// Puts `gradient` at `region`, on zeros that also cover `other`. Where the region repeats a
    /// position, its gradients add up.
    pub fn new(gradient: &Tensor, region: &Region, other: &Region) -> Result<Self> {
        let mut spans = vec![region.span()?, other.span()?];
        spans.retain(|span| !span.is_empty());
        let first = spans.iter().map(|span| span.start).min().unwrap_or(0);
        let end = spans.iter().map(|span| span.end).max().unwrap_or(0);
        // An even start keeps complex pairs at even offsets.
        let start = first / 2 * 2;

        let mut gradient = resolved(&applied(region.math_bits, gradient)?)?;
        if region.is_complex {
            gradient = gradient.view_as_real()?;
        }
        let canvas = Self {
            cells: Tensor::zeros_with([end - start], gradient.dtype(), gradient.device())?,
            start,
        };
        canvas.add(&gradient, region)?;
        Ok(canvas)
    }

    /// Sets the gradient at `region` to zero.
    pub fn erase(&self, region: &Region) -> Result<()> {
        self.window(&self.cells, region)?.fill_(0).map(drop)
    }

    /// Returns the gradient at `region`. Indices that share a position share its gradient evenly.
    pub fn read(&self, region: &Region) -> Result<Tensor> {
        let mut gradient = self.window(&self.cells, region)?;
        if region.may_repeat() {
            let uses = Self {
                cells: self.cells.zeros_like()?,
                start: self.start,
            };
            uses.add(&gradient.ones_like()?, region)?;
            gradient = (gradient / self.window(&uses.cells, region))?;
        }
        if region.is_complex {
            let pairs = gradient.deep_clone_with(MemoryFormat::Contiguous)?;
            gradient = pairs.view_as_complex()?;
        }
        applied(region.math_bits, &gradient)
    }

    /// Adds `values`, which have the region's sizes, to the cells at `region`. Those are still zero.
    ///
    /// `self.window(&cells, region)` views the region in any flat tensor as long as `self.cells`.
    /// Unless the region `may_repeat` a position, the values can be copied there. Otherwise all the
    /// values for one position must add up, as they do in `scatter_add_`.
    ///
    /// `Tensor::arange_options(0, n).device(device).call()` makes the integers from 0 to `n - 1`.
    /// An index must be on the same device as the tensor that it indexes.
    fn add(&self, values: &Tensor, region: &Region) -> Result<()> {
        let is_expanded = |&dim: &usize| region.strides[dim] == 0 && region.sizes[dim] > 1;
        let expanded: Vec<_> = (0..region.sizes.len()).filter(is_expanded).collect();
        if !expanded.is_empty() {
            let sums = values.sum_dims_options(&expanded).keepdim(true).call()?;
            let mut summed = region.clone();
            summed.sizes = sums.sizes().into();
            return self.add(&sums, &summed);
        }
        // exercise: inplace/canvas
        if region.may_repeat() {
            let all = Tensor::arange_options(0, self.cells.numel() as i64)
                .device(values.device())
                .call()?;
            let positions = self.window(&all, region)?.flatten()?;
            self.cells.scatter_add_(0, &positions, &values.flatten()?)?;
        } else {
            self.window(&self.cells, region)?.copy_(values)?;
        }
        Ok(())
        // end exercise
    }

    fn window(&self, cells: &Tensor, region: &Region) -> Result<Tensor> {
        let offset = region.offset.saturating_sub(self.start) as i64;
        cells.as_strided_with(&region.sizes[..], &region.strides[..], offset)
    }
}
