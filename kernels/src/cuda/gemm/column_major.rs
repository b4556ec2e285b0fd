//! Asking a column-major library for a row-major product, with no copy.

/// One side of `a @ b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    /// The left one.
    A,
    /// The right one.
    B,
}

/// A matrix as BLAS reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlasOperand {
    /// Whose memory it reads.
    pub factor: Factor,
    /// If false, element `(i, j)` is at `i + j * leading`. If true, it is at `j + i * leading`.
    pub transposed: bool,
    /// BLAS refuses one below the number of rows or, if `transposed`, of columns.
    pub leading: usize,
}

/// A call of BLAS's `gemm`: a `[rows, depth]` operand times a `[depth, columns]` one. Element
/// `(i, j)` of the result goes to `i + j * rows`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlasCall {
    /// `[rows, columns, depth]`.
    pub sizes: [usize; 3],
    /// The left operand, then the right.
    pub operands: [BlasOperand; 2],
}

impl BlasCall {
    /// Returns the call that leaves `a @ b` in memory in row-major order, for `a` of `[m, k]` and
    /// `b` of `[k, n]`. Each has strides `[row, column]`, and no size is 0.
    ///
    /// Returns `None` if no `BlasOperand` can describe one of them: it needs a stride of 1, and
    /// another that steps over a whole row or column. A dimension of size 1 is never stepped
    /// along, so its stride, whatever it is, is no obstacle.
    pub fn for_row_major([m, n, k]: [usize; 3], a: [usize; 2], b: [usize; 2]) -> Option<Self> {
        // exercise: cuda-gemm/cublas
        let transpose_of = |factor, [rows, cols]: [usize; 2], [down, across]: [usize; 2]| {
            let lines = |transposed, len, step, count, gap| {
                let leading = if count == 1 { len } else { gap };
                let fits = (len == 1 || step == 1) && leading >= len;
                fits.then_some(BlasOperand {
                    factor,
                    transposed,
                    leading,
                })
            };
            lines(false, cols, across, rows, down).or(lines(true, rows, down, cols, across))
        };
        // A row-major `c` is a column-major `c.t()`, which is `b.t() @ a.t()`.
        let operands = [
            transpose_of(Factor::B, [k, n], b)?,
            transpose_of(Factor::A, [m, k], a)?,
        ];
        Some(Self {
            sizes: [n, m, k],
            operands,
        })
        // end exercise
    }
}
