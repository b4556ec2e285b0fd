//! Launching a matrix product.

use minitorch_kernels::work::{Batch, Dense, Gemm, Matrix};

use super::{KernelMemory, with_operands};
use crate::{Result, Tensor};

/// Launches `c = a × b`, or `c += a × b`, on three matrices or three batches of them.
///
/// `c` is contiguous, and its storage overlaps neither of the others.
pub fn gemm<M: KernelMemory + ?Sized>(
    kernel: fn(Gemm<&M, &mut M>, Batch) -> Result<()>,
    [a, b, c]: [&Tensor; 3],
    accumulate: bool,
) -> Result<()> {
    let batch = match *c.sizes() {
        [count, _, _] => Batch {
            count,
            a_stride: a.strides()[0],
            b_stride: b.strides()[0],
        },
        _ => Batch::ONE,
    };
    with_operands([a, b], [c], |[left, right], [out]| {
        let work = Gemm {
            m: c.size(-2)?,
            n: c.size(-1)?,
            k: a.size(-1)?,
            a: matrix(left, a),
            b: matrix(right, b),
            c: out,
            accumulate,
        };
        kernel(work, batch)
    })
}

fn matrix<M>(operand: Dense<M>, x: &Tensor) -> Matrix<M> {
    Matrix {
        memory: operand.memory,
        offset: operand.offset,
        row_stride: x.strides()[x.dim() - 2],
        col_stride: x.strides()[x.dim() - 1],
    }
}
