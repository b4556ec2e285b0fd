//! A device's four kernels, and the step from any dtype and layout to the few that they take.

use crate::dtype::{Category, category};
use crate::layout::Layout;
use crate::ops::copy::without_repeats;
use crate::{DType, Device, Result, Tensor};

/// A device's part. Tables and indices have any strides; all else is contiguous.
#[derive(Clone, Copy, Debug)]
pub struct Kernels {
    /// Reads the elements of a table that an index names along `dim`.
    pub gather: fn(dim: usize, table_index_out: [&Tensor; 3]) -> Result<()>,
    /// Writes or adds to those elements. Except on the CPU, the index comes sorted along `dim`.
    pub scatter: fn(dim: usize, table_index_source: [&Tensor; 3], accumulate: bool) -> Result<()>,
    /// Along the last dimension.
    pub argsort: fn(descending: bool, input: &Tensor, out: &Tensor) -> Result<()>,
    /// Along the middle of `[outer, len, inner]`.
    pub scan: fn([usize; 3], input: &Tensor, out: &Tensor) -> Result<()>,
}

impl Kernels {
    /// Meta's have nothing to do.
    pub const META: Self = Self {
        gather: |_, _| Ok(()),
        scatter: |_, _, _| Ok(()),
        argsort: |_, _, _| Ok(()),
        scan: |_, _, _| Ok(()),
    };

    /// Does what `gather` does, for an `int64` index that has been checked.
    pub(super) fn read(self, table: &Tensor, dim: usize, index: &Tensor) -> Result<Tensor> {
        let layout = Layout::contiguous(index.sizes())?;
        let out = Tensor::allocate(layout, table.dtype(), table.device())?;
        (self.gather)(dim, [table, index, &out])?;
        Ok(out)
    }

    /// Does what `scatter_` or `scatter_add_` does, for an `int64` index that has been checked and
    /// a source of the same sizes. To add, the table must be of a compute type.
    pub(super) fn write(
        self,
        table: &Tensor,
        dim: usize,
        (index, source): (&Tensor, &Tensor),
        accumulate: bool,
    ) -> Result<()> {
        let source = source.to_dtype(table.dtype())?;
        if accumulate && category(table.dtype()) == Category::Complex {
            let source = source.view_as_real()?;
            let index = index.unsqueeze(-1)?.expand(source.sizes())?;
            return self.write(&table.view_as_real()?, dim, (&index, &source), true);
        }
        let distinct = without_repeats(index)?;
        let sizes = index.sizes();
        let (index, source) = if table.device() != Device::Cpu && distinct.sizes()[dim] > 1 {
            // A GPU needs equal indices side by side. The sort is stable, so the last stays last.
            let order = self.sorting_order(&distinct, dim as i64, false)?;
            let sorted = self.read(&distinct, dim, &order)?;
            (
                sorted.expand(sizes)?,
                self.read(&source, dim, &order.expand(sizes)?)?,
            )
        } else {
            // No kernel reads one part of a storage while it writes another.
            let apart = |x: Tensor| {
                if x.storage().overlaps(table.storage()) {
                    return x.deep_clone();
                }
                Ok(x)
            };
            (apart(index.clone())?, apart(source)?.contiguous()?)
        };
        (self.scatter)(dim, [table, &index, &source], accumulate)
    }

    /// Does what `argsort` does, with any strides in the result.
    pub(super) fn sorting_order(self, x: &Tensor, dim: i64, descending: bool) -> Result<Tensor> {
        let rows = x
            .transpose(dim, -1)?
            .contiguous()?
            .to_dtype(x.dtype().compute_type())?;
        let out = Tensor::allocate(Layout::contiguous(rows.sizes())?, DType::I64, x.device())?;
        (self.argsort)(descending, &rows, &out)?;
        out.transpose(dim, -1)
    }
}

/// Lets `write` change `x`; or, if it adds and no kernel adds in that dtype, a wider copy of `x`.
pub(super) fn write_widened(
    x: &Tensor,
    accumulate: bool,
    write: impl FnOnce(&Tensor) -> Result<()>,
) -> Result<Tensor> {
    let table = if accumulate {
        x.to_dtype(x.dtype().compute_type())?
    } else {
        x.clone()
    };
    write(&table)?;
    if table.dtype() == x.dtype() {
        Ok(x.clone())
    } else {
        x.copy_(&table)
    }
}
