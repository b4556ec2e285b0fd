//! Matrix multiplication.

use super::{Dense, Memory, check_bounds};
use crate::Result;
use crate::element::DType;

/// A matrix with any strides, so that a transposed operand needs no copy.
#[derive(Clone, Copy, Debug)]
pub struct Matrix<M> {
    /// The whole storage.
    pub memory: M,
    /// The position of the first element.
    pub offset: usize,
    /// The step from one row to the next.
    pub row_stride: usize,
    /// The step from one column to the next.
    pub col_stride: usize,
}

impl<M> Matrix<M> {
    /// Returns the same elements with rows and columns exchanged.
    pub fn transposed(self) -> Self {
        Self {
            row_stride: self.col_stride,
            col_stride: self.row_stride,
            ..self
        }
    }
}

/// `c = a @ b`, or `c += a @ b`, for `a` of `[m, k]`, `b` of `[k, n]` and `c` of `[m, n]`.
#[derive(Debug)]
pub struct Gemm<In, Out> {
    /// The rows of `a` and `c`.
    pub m: usize,
    /// The columns of `b` and `c`.
    pub n: usize,
    /// The columns of `a` and rows of `b`.
    pub k: usize,
    /// The left factor, of `c`'s dtype.
    pub a: Matrix<In>,
    /// The right factor, of `c`'s dtype.
    pub b: Matrix<In>,
    /// The result, of a [compute type](DType::compute_type) or, for tensor cores, a half.
    pub c: Dense<Out>,
    /// Whether to add to `c`. If not, what it held is ignored, even NaN.
    pub accumulate: bool,
}

/// Repeats a [`Gemm`] on further matrices. Each `c` follows straight after the one before.
#[derive(Clone, Copy, Debug)]
pub struct Batch {
    /// The number of products.
    pub count: usize,
    /// The step from one `a` to the next.
    pub a_stride: usize,
    /// The step from one `b` to the next.
    pub b_stride: usize,
}

impl Batch {
    /// A single product.
    pub const ONE: Self = Self {
        count: 1,
        a_stride: 0,
        b_stride: 0,
    };
}

impl<In: Memory, Out: Memory> Gemm<In, Out> {
    /// Checks the dtype and every operand's bounds, for each product of `batch`.
    pub fn check(&self, batch: Batch) -> Result<()> {
        self.check_as(self.c.dtype.compute_type(), batch)
    }

    pub(crate) fn check_as(&self, dtype: DType, batch: Batch) -> Result<()> {
        let Batch {
            count,
            a_stride,
            b_stride,
        } = batch;
        let &Self {
            m,
            n,
            k,
            ref a,
            ref b,
            ..
        } = self;
        self.c.check(dtype, &[count, m, n])?;
        for (matrix, sizes, stride) in [(a, [count, m, k], a_stride), (b, [count, k, n], b_stride)]
        {
            let capacity = matrix.memory.nbytes() / dtype.size();
            let strides = [stride, matrix.row_stride, matrix.col_stride];
            check_bounds(capacity, matrix.offset, &sizes, &strides)?;
        }
        Ok(())
    }
}
