//! The argument of every GEMM kernel: the structs of `product.cuh`.

use bytemuck::{Pod, Zeroable};

use super::Work;
use crate::Result;
use crate::cuda::grid::MAX_BLOCKS;
use crate::cuda::{DeviceBuffer, DevicePointer};
use crate::work::{Batch, Gemm, Matrix};

/// The most rows or columns of one launch: a grid has at most 65535 blocks along y.
const SLAB: usize = 1 << 19;

/// The most products of one launch.
const MAX_BATCH: usize = MAX_BLOCKS[2] as usize;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct DeviceMatrix {
    pub data: DevicePointer,
    pub batch_stride: u64,
    pub row_stride: u64,
    pub col_stride: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Product {
    pub a: DeviceMatrix,
    pub b: DeviceMatrix,
    pub c: DeviceMatrix,
    pub k: u64,
    pub m: u32,
    pub n: u32,
    pub accumulate: u64,
}

impl Product {
    /// Cuts `work`, on the current device, into pieces that one grid can cover. Calls `launch` with
    /// each, and the number of products in it.
    pub fn for_each_slab(
        work: &Work,
        batch: Batch,
        launch: impl Fn(Self, u32) -> Result<()>,
    ) -> Result<()> {
        let &Gemm {
            m,
            n,
            k,
            a,
            b,
            ref c,
            accumulate,
        } = work;
        if [batch.count, m, n].contains(&0) {
            return Ok(());
        }
        let from = |x: Matrix<&DeviceBuffer>, batch_stride, corner: [usize; 3]| -> Result<_> {
            let strides = [batch_stride, x.row_stride, x.col_stride];
            // With a `k` of 0 nothing is read, and the factors' strides have not been checked.
            let skipped = corner
                .iter()
                .zip(strides)
                .map(|(at, stride)| at.wrapping_mul(stride));
            let data = x
                .memory
                .pointer(c.dtype, skipped.fold(x.offset, usize::wrapping_add))?;
            let [batch_stride, row_stride, col_stride] = strides.map(|stride| stride as u64);
            Ok(DeviceMatrix {
                data,
                batch_stride,
                row_stride,
                col_stride,
            })
        };
        let c = Matrix {
            memory: &*c.memory,
            offset: c.offset,
            row_stride: n,
            col_stride: 1,
        };
        for first in (0..batch.count).step_by(MAX_BATCH) {
            for top in (0..m).step_by(SLAB) {
                for left in (0..n).step_by(SLAB) {
                    let slab = Self {
                        a: from(a, batch.a_stride, [first, top, 0])?,
                        b: from(b, batch.b_stride, [first, 0, left])?,
                        c: from(c, m * n, [first, top, left])?,
                        k: k as u64,
                        m: SLAB.min(m - top) as u32,
                        n: SLAB.min(n - left) as u32,
                        accumulate: accumulate.into(),
                    };
                    launch(slab, MAX_BATCH.min(batch.count - first) as u32)?;
                }
            }
        }
        Ok(())
    }
}
