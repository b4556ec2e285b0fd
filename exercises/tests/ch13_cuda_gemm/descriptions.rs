//! Products that are only looked at, and never computed.

use minitorch_kernels::cuda::DeviceBuffer;
use minitorch_kernels::element::DType;
use minitorch_kernels::work::{Dense, Gemm, Matrix};

pub type Work<'a> = Gemm<&'a DeviceBuffer, &'a mut DeviceBuffer>;

/// Calls `look` with a row-major product of `float32`, whose buffers are empty.
pub fn describe<T>([m, n, k]: [usize; 3], look: impl FnOnce(&mut Work) -> T) -> T {
    let [factors, mut result] = [0; 2].map(|nbytes| DeviceBuffer::new(0, nbytes).unwrap());
    let row_major = |row_stride| Matrix {
        memory: &factors,
        offset: 0,
        row_stride,
        col_stride: 1,
    };
    look(&mut Gemm {
        m,
        n,
        k,
        a: row_major(k),
        b: row_major(n),
        c: Dense {
            memory: &mut result,
            dtype: DType::F32,
            offset: 0,
        },
        accumulate: false,
    })
}
