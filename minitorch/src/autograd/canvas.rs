//! Passing a gradient from one view of a storage to another.

use crate::dtype::{Category, category};
use crate::layout::{Dims, Layout};
use crate::{MemoryFormat, Result, Tensor};

/// Where a tensor lies in its storage. A complex one is counted in pairs of real numbers.
#[derive(Clone)]
pub(super) struct Region {
    sizes: Dims,
    strides: Dims,
    offset: usize,
    is_complex: bool,
}

impl Region {
    pub fn of(tensor: &Tensor) -> Self {
        let is_complex = category(tensor.dtype()) == Category::Complex;
        let (scale, pair) = if is_complex { (2, Some(2)) } else { (1, None) };
        Self {
            sizes: tensor.sizes().iter().copied().chain(pair).collect(),
            strides: tensor
                .strides()
                .iter()
                .map(|stride| stride * scale)
                .chain(pair.map(|_| 1))
                .collect(),
            offset: tensor.layout().offset().saturating_mul(scale),
            is_complex,
        }
    }

    /// Returns false only if no two indices share a position.
    fn may_repeat(&self) -> bool {
        let mut dims: Vec<_> = self
            .strides
            .iter()
            .zip(&self.sizes)
            .filter(|(_, size)| **size > 1)
            .collect();
        dims.sort();
        let mut reach = 0;
        dims.into_iter().any(|(&stride, &size)| {
            let overlaps = stride <= reach;
            reach += stride * (size - 1);
            overlaps
        })
    }
}

/// A stand-in for a storage, which holds the gradient of each of its elements.
///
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
        let span =
            |r: &Region| Layout::new(&r.sizes, &r.strides, r.offset).map(|layout| layout.span());
        let spans = [span(region)?, span(other)?];
        let spans = || spans.iter().filter(|span| !span.is_empty());
        // An even start keeps complex pairs at even offsets.
        let start = spans().map(|span| span.start / 2 * 2).min().unwrap_or(0);
        let len = spans().map(|span| span.end - start).max().unwrap_or(0);

        let gradient = if region.is_complex {
            gradient.view_as_real()?
        } else {
            gradient.clone()
        };
        let canvas = Self {
            cells: Tensor::zeros_with([len], gradient.dtype(), gradient.device())?,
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
            gradient = gradient.div(self.window(&uses.cells, region)?)?;
        }
        if region.is_complex {
            gradient = gradient
                .deep_clone_with(MemoryFormat::Contiguous)?
                .view_as_complex()?;
        }
        Ok(gradient)
    }

    /// Adds to cells that are still zero.
    fn add(&self, values: &Tensor, region: &Region) -> Result<()> {
        let is_expanded = |&dim: &usize| region.strides[dim] == 0 && region.sizes[dim] > 1;
        let expanded: Vec<_> = (0..region.sizes.len()).filter(is_expanded).collect();
        if !expanded.is_empty() {
            let sums = values.sum_dims_with(&expanded, true, None)?;
            self.add(
                &sums,
                &Region {
                    sizes: sums.sizes().into(),
                    ..region.clone()
                },
            )?;
        } else if region.may_repeat() {
            let all = Tensor::arange_with(0, self.cells.numel() as i64, 1, None, values.device())?;
            self.cells.scatter_add_(
                0,
                &self.window(&all, region)?.flatten()?,
                &values.flatten()?,
            )?;
        } else {
            self.window(&self.cells, region)?.copy_(values)?;
        }
        Ok(())
    }

    fn window(&self, cells: &Tensor, region: &Region) -> Result<Tensor> {
        let offset = region.offset.saturating_sub(self.start) as i64;
        cells.as_strided_with(&region.sizes[..], &region.strides[..], offset)
    }
}
