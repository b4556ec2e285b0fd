//! Launching a matrix product.

use minitorch_kernels::work::{Batch, Gemm, Matrix};

use super::{Memory, readable, writable};
use crate::{Result, Tensor};

/// The operands are three matrices, or three batches of them.
pub fn gemm<M: Memory + ?Sized>(
    kernel: fn(Gemm<&M, &mut M>, Batch) -> Result<()>,
    [a, b, c]: [&Tensor; 3],
    accumulate: bool,
) -> Result<()> {
    let (mut data, locks) = c.storage().write([a.storage(), b.storage()]);
    let matrix = |x: &Tensor| -> Result<_> {
        let (offset, strides) = (x.layout().offset(), &x.strides()[x.dim() - 2..]);
        let (row_stride, col_stride) = (strides[0], strides[1]);
        Ok(Matrix {
            memory: readable(&locks, x)?,
            offset,
            row_stride,
            col_stride,
        })
    };
    let batch = match *c.sizes() {
        [count, _, _] => Batch {
            count,
            a_stride: a.strides()[0],
            b_stride: b.strides()[0],
        },
        _ => Batch::ONE,
    };
    let (m, n, k) = (c.size(-2)?, c.size(-1)?, a.size(-1)?);
    let (a, b, c) = (matrix(a)?, matrix(b)?, writable(&mut data, c)?);
    kernel(
        Gemm {
            m,
            n,
            k,
            a,
            b,
            c,
            accumulate,
        },
        batch,
    )
}
