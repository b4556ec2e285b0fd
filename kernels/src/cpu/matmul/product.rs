//! The operands of the upper rungs, and ways to take a part of them.

use std::ops::Range;

use crate::cpu::elementwise::vector_loop;
use crate::cpu::simd::{Level, Number, prefetch};
use crate::cpu::transpose::transpose;
use crate::{inlined, with_simd};

/// How many rows ahead a copy asks for.
const ROWS_AHEAD: usize = 24;

/// A matrix whose element `(i, j)` is `data[i * row_stride + j * column_stride]`.
#[derive(Clone, Copy, Debug)]
pub struct View<'a, T> {
    /// The elements, from the first on.
    pub data: &'a [T],
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// The step from one row to the next.
    pub row_stride: usize,
    /// The step from one column to the next.
    pub column_stride: usize,
}

impl<'a, T: Number> View<'a, T> {
    /// Views a row-major matrix.
    pub fn row_major(data: &'a [T], rows: usize, columns: usize) -> Self {
        Self {
            data,
            rows,
            columns,
            row_stride: columns,
            column_stride: 1,
        }
    }

    /// Returns some of the rows and columns. A range starts inside the matrix, and is cut short
    /// where it runs past the edge.
    #[track_caller]
    pub fn block(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        assert!(
            rows.start < self.rows && columns.start < self.columns,
            "rows {rows:?} and columns {columns:?} start outside a matrix of [{}, {}]",
            self.rows,
            self.columns
        );
        Self {
            data: &self.data[rows.start * self.row_stride + columns.start * self.column_stride..],
            rows: rows.end.min(self.rows) - rows.start,
            columns: columns.end.min(self.columns) - columns.start,
            ..self
        }
    }

    /// Returns the transpose.
    pub(super) fn t(self) -> Self {
        let Self {
            data,
            rows,
            columns,
            row_stride,
            column_stride,
        } = self;
        Self {
            data,
            rows: columns,
            columns: rows,
            row_stride: column_stride,
            column_stride: row_stride,
        }
    }

    /// Copies element `(i, j)` to `to[i * stride + j]`, in the quickest way for these strides.
    pub fn copy_to(self, level: Level, to: &mut [T], stride: usize) {
        let Self {
            data,
            rows,
            columns,
            row_stride,
            column_stride,
        } = self;
        if column_stride == 1 {
            with_simd!(level, simd => for i in 0..rows {
                let row = &data[i * row_stride..][..columns];
                // The rows of a panel are too short for the processor to see the next coming.
                prefetch(row, ROWS_AHEAD * row_stride, columns);
                vector_loop(simd, [row], &mut to[i * stride..][..columns], inlined!(|[x]| x));
            });
        } else if row_stride == 1 {
            transpose(level, (data, column_stride), (to, stride), [columns, rows]);
        } else {
            for i in 0..rows {
                for j in 0..columns {
                    to[i * stride + j] = data[i * row_stride + j * column_stride];
                }
            }
        }
    }
}

/// `c = a @ b`, or `c += a @ b`. No size is 0.
#[derive(Debug)]
pub struct Product<'a, T> {
    /// The left factor, of `[m, k]`.
    pub a: View<'a, T>,
    /// The right factor, of `[k, n]`.
    pub b: View<'a, T>,
    /// The `m` rows of the result. A slice for each lets two threads own the two ends of a row.
    pub c: Vec<&'a mut [T]>,
    /// Whether to add to `c`. If not, what it held is ignored, even NaN.
    pub accumulate: bool,
}

impl<T: Number> Product<'_, T> {
    /// Returns `[m, n, k]`.
    pub fn sizes(&self) -> [usize; 3] {
        [self.a.rows, self.b.columns, self.a.columns]
    }

    /// Splits into the products that make the first `rows` rows of `c` and the rest. Neither may
    /// be empty.
    #[track_caller]
    pub fn split_rows(mut self, rows: usize) -> [Self; 2] {
        let [m, _, k] = self.sizes();
        let top = self.a.block(0..rows, 0..k);
        let bottom = self.a.block(rows..m, 0..k);
        let rest = Self {
            a: bottom,
            c: self.c.split_off(rows),
            ..self
        };
        [Self { a: top, ..self }, rest]
    }

    /// Splits into the products that make the first `columns` columns of `c` and the rest. Neither
    /// may be empty.
    #[track_caller]
    pub fn split_columns(self, columns: usize) -> [Self; 2] {
        let [_, n, k] = self.sizes();
        let left = self.b.block(0..k, 0..columns);
        let right = self.b.block(0..k, columns..n);
        let (first, rest) = self
            .c
            .into_iter()
            .map(|row| row.split_at_mut(columns))
            .unzip();
        [
            Self {
                b: left,
                c: first,
                ..self
            },
            Self {
                b: right,
                c: rest,
                ..self
            },
        ]
    }
}
