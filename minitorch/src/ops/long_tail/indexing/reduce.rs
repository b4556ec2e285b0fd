//! `scatter_reduce`, from a scatter that adds and a scatter in which the last write stays.

use crate::dispatch::KeySet;
use crate::dtype::{Category, category};
use crate::layout::wrap_dim;
use crate::ops::index::at_least_1d;
use crate::ops::long_tail::steps::{check_alike, widened};
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::scatter_reduce, |args| {
        let (x, dim, index, src, reduce, include_self) = args;
        check_alike(x, src)?;
        let index = at_least_1d(index)?;
        let scatter = Scatter {
            x: &widened(&at_least_1d(x)?)?,
            dim: wrap_dim(dim, x.dim())? as i64,
            index: &index,
            src: &widened(&used_part(&at_least_1d(src)?, &index)?)?,
            include_self,
        };
        let result = scatter.reduce(reduce)?.to_dtype(x.dtype())?;
        if x.dim() == 0 {
            return result.squeeze();
        }
        Ok(result)
    });
    ops.implement(aten::scatter_extreme, KeySet::BACKENDS, |args| {
        let (x, dim, index, src, largest, include_self) = args;
        let scatter = Scatter {
            x,
            dim,
            index,
            src,
            include_self,
        };
        scatter.extreme(largest)
    });
}

/// Returns the corner of `src` that has the sizes of `index`.
fn used_part(src: &Tensor, index: &Tensor) -> Result<Tensor> {
    if index.numel() == 0 {
        return src.flatten()?.narrow(0, 0, 0)?.view(index.sizes());
    }
    let mut pairs = index.sizes().iter().zip(src.sizes());
    ensure!(
        index.dim() == src.dim() && pairs.all(|(used, size)| used <= size),
        Runtime,
        "the index has sizes {:?}, but `src` has {:?}.\nExpected an element of `src` for each index.",
        index.sizes(),
        src.sizes()
    );
    let mut part = src.clone();
    for (dim, &size) in index.sizes().iter().enumerate() {
        part = part.narrow(dim, 0, size)?;
    }
    Ok(part)
}

/// The operands. None is 0-d, and `src` has the sizes of `index`.
struct Scatter<'a> {
    x: &'a Tensor,
    dim: i64,
    index: &'a Tensor,
    src: &'a Tensor,
    include_self: bool,
}

impl Scatter<'_> {
    fn reduce(&self, name: &str) -> Result<Tensor> {
        let extreme = |largest| {
            let x = self.x;
            x.scatter_extreme(self.dim, self.index, self.src, largest, self.include_self)
        };
        match name {
            "sum" | "prod" | "mean" | "amax" | "amin" if self.index.numel() == 0 => self.sum(),
            "sum" => self.sum(),
            "prod" => self.product(),
            "mean" => self.mean(),
            "amax" => extreme(true),
            "amin" => extreme(false),
            _ => bail!(
                Runtime,
                "`reduce` is {name:?}.\nExpected \"sum\", \"prod\", \"mean\", \"amax\" or \"amin\"."
            ),
        }
    }

    fn sum(&self) -> Result<Tensor> {
        if self.include_self {
            return self.x.scatter_add(self.dim, self.index, self.src);
        }
        let cleared = self.x.scatter_value(self.dim, self.index, 0)?;
        cleared.scatter_add_(self.dim, self.index, self.src)
    }

    fn mean(&self) -> Result<Tensor> {
        let sum = self.sum()?;
        let start = i64::from(self.include_self);
        let counts = Tensor::full_with(sum.sizes(), start, DType::I64, sum.device())?;
        let ones = counts.new_ones(())?.expand(self.index.sizes())?;
        counts.scatter_add_(self.dim, self.index, &ones)?;
        let counts = counts.clamp_min(1)?;
        if category(sum.dtype()) >= Category::Float {
            return sum / counts;
        }
        sum.floor_divide(counts)?.to_dtype(sum.dtype())
    }

    /// Sorts by index, so that each place's factors are neighbours. Then a *segmented scan* doubles
    /// the number of factors in each partial product at every step. It never divides, so the
    /// gradient is right at zeros too.
    fn product(&self) -> Result<Tensor> {
        let dim = self.dim;
        let (index, order) = self.index.sort_with(dim, false)?;
        let mut products = self.src.gather(dim, &order)?;
        let len = index.size(dim)?;
        let one = products.new_ones(())?;
        let mut gap = 1;
        while gap < len {
            let earlier = |x: &Tensor| x.narrow(dim, 0, len - gap);
            let later = |x: &Tensor| x.narrow(dim, gap, len - gap);
            let is_same_place = earlier(&index)?.eq(later(&index))?;
            let factors = earlier(&products)?.r#where(&is_same_place, &one)?;
            let finished = products.narrow(dim, 0, gap)?;
            products = Tensor::cat_with(&[finished, (later(&products) * factors)?], dim)?;
            gap *= 2;
        }
        // `scatter` gives a gradient to the writes that it overwrites too, so those are cut off.
        let next = index.slice(dim, 1, None)?;
        let end = index.narrow(dim, 0, 1)?.full_like(-1)?;
        let is_last = index.ne(Tensor::cat_with(&[next, end], dim))?;
        let products = products.r#where(&is_last, &one)?;
        if self.include_self {
            return self.x * self.x.ones_like()?.scatter_(dim, &index, &products);
        }
        self.x.scatter(dim, &index, &products)
    }

    /// Writes the elements in such an order that the extreme one, or a NaN, comes last.
    fn extreme(&self, largest: bool) -> Result<Tensor> {
        let dim = self.dim;
        let order = match (largest, category(self.src.dtype())) {
            (true, _) => self.src.argsort_with(dim, false)?,
            // A descending sort would put NaN first.
            (false, Category::Float) => self.src.neg()?.argsort_with(dim, false)?,
            (false, _) => self.src.argsort_with(dim, true)?,
        };
        let index = self.index.gather(dim, &order)?;
        let extremes = self
            .x
            .scatter(dim, &index, &self.src.gather(dim, &order)?)?;
        match (self.include_self, largest) {
            (false, _) => Ok(extremes),
            (true, true) => extremes.maximum(self.x),
            (true, false) => extremes.minimum(self.x),
        }
    }
}
