//! Reading and writing a table at the places that an array of indices names.

use smallvec::SmallVec;

use super::order::check_real_compute_type;
use super::{Dense, Memory, Strided};
use crate::element::DType;
use crate::{Result, ensure};

/// An element of `table` for each coordinate below `sizes`: the one at that same coordinate, except
/// that along `dim` it is at the place that `index` holds there.
///
/// With strides of 0 in `index`, one number picks a whole row. Callers keep the indices in range; a
/// kernel that meets one that is not passes over it.
#[derive(Debug)]
pub struct Lookup<'a, Table, In> {
    /// The sizes of `index`.
    pub sizes: &'a [usize],
    /// The dimension that the indices count along.
    pub dim: usize,
    /// The size of `table` along `dim`.
    pub len: usize,
    /// The table, of any dtype.
    pub table: Strided<'a, Table>,
    /// The indices, which are `int64`.
    pub index: Strided<'a, In>,
}

/// One of the loops that visit a [`Lookup`]'s coordinates.
#[derive(Clone, Copy)]
pub(crate) struct Loop {
    pub size: usize,
    pub table_stride: usize,
    pub index_stride: usize,
}

impl<Table: Memory, In: Memory> Lookup<'_, Table, In> {
    /// Checks the dtypes and bounds, with those of `items`, which has an element for each index.
    fn check(&self, items: &Dense<impl Memory>) -> Result<()> {
        let Self {
            sizes,
            dim,
            len,
            table,
            index,
        } = self;
        ensure!(
            *dim < sizes.len(),
            Index,
            "sizes {sizes:?} have no dimension {dim}."
        );
        ensure!(
            index.dtype == DType::I64,
            Runtime,
            "expected int64 indices, not {}.",
            index.dtype
        );
        let mut table_sizes = SmallVec::<[usize; 5]>::from_slice(sizes);
        table_sizes[*dim] = *len;
        ensure!(
            *len > 0 || sizes.contains(&0),
            Index,
            "an empty table has nothing to look up."
        );
        table.check(&table_sizes)?;
        index.check(sizes)?;
        items.check(table.dtype, sizes)
    }

    /// Returns as few loops as visit the coordinates in row-major order, the innermost first. There
    /// is at least one. None moves the table along `dim`, which is for the indices to do.
    pub(crate) fn loops(&self) -> SmallVec<[Loop; 5]> {
        let mut loops = SmallVec::<[Loop; 5]>::new();
        for (dim, &size) in self
            .sizes
            .iter()
            .enumerate()
            .rev()
            .filter(|&(_, &size)| size > 1)
        {
            let table_stride = if dim == self.dim {
                0
            } else {
                self.table.strides[dim]
            };
            let index_stride = self.index.strides[dim];
            match loops.last_mut() {
                Some(inner)
                    if inner.table_stride * inner.size == table_stride
                        && inner.index_stride * inner.size == index_stride =>
                {
                    inner.size *= size;
                }
                _ => loops.push(Loop {
                    size,
                    table_stride,
                    index_stride,
                }),
            }
        }
        if loops.is_empty() {
            loops.push(Loop {
                size: 1,
                table_stride: 0,
                index_stride: 0,
            });
        }
        loops
    }
}

/// Copies each element that a [`Lookup`] names.
#[derive(Debug)]
pub struct Gather<'a, In, Out> {
    /// What to read.
    pub lookup: Lookup<'a, In, In>,
    /// An element for each index, of the table's dtype.
    pub out: Dense<Out>,
}

impl<In: Memory, Out: Memory> Gather<'_, In, Out> {
    /// Checks every operand's dtype and bounds.
    pub fn check(&self) -> Result<()> {
        self.lookup.check(&self.out)
    }
}

/// Writes to each element that a [`Lookup`] names. Of several writes to one, the last stays.
#[derive(Debug)]
pub struct Scatter<'a, In, Out> {
    /// What to write to.
    pub lookup: Lookup<'a, Out, In>,
    /// An element for each index, of the table's dtype.
    pub source: Dense<In>,
    /// Whether to add to the table, which is then `int64`, `float32` or `float64`.
    pub accumulate: bool,
}

impl<In: Memory, Out: Memory> Scatter<'_, In, Out> {
    /// Checks every operand's dtype and bounds.
    pub fn check(&self) -> Result<()> {
        if self.accumulate {
            check_real_compute_type("a scatter that adds", self.source.dtype)?;
        }
        self.lookup.check(&self.source)
    }
}
