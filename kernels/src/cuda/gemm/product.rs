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

/// A batch of matrices as a kernel sees it. Strides count elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct DeviceMatrix {
    /// The address of the first element, in bytes.
    pub data: DevicePointer,
    /// The step from one matrix to the next.
    pub batch_stride: u64,
    /// The step from one row to the next.
    pub row_stride: u64,
    /// The step from one column to the next.
    pub col_stride: u64,
}

/// The products of one launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Product {
    /// The left factor, of `[m, k]`.
    pub a: DeviceMatrix,
    /// The right factor, of `[k, n]`.
    pub b: DeviceMatrix,
    /// The result, of `[m, n]`.
    pub c: DeviceMatrix,
    /// The columns of `a` and rows of `b`.
    pub k: u64,
    /// The rows of `a` and `c`.
    pub m: u32,
    /// The columns of `b` and `c`.
    pub n: u32,
    /// 1 to add to `c`, and 0 to overwrite it.
    pub accumulate: u64,
}

impl Product {
    /// Cuts `work`, on the current device, into pieces that one grid can cover. Calls `launch` with
    /// each, and the number of products in it.
    pub(in crate::cuda) fn for_each_slab(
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
        let on_device = |x: Matrix<&DeviceBuffer>, batch_stride: usize| -> Result<_> {
            Ok(DeviceMatrix {
                data: x.memory.pointer(c.dtype, x.offset)?,
                batch_stride: batch_stride as u64,
                row_stride: x.row_stride as u64,
                col_stride: x.col_stride as u64,
            })
        };
        let c = Matrix {
            memory: &*c.memory,
            offset: c.offset,
            row_stride: n,
            col_stride: 1,
        };
        let first = Self {
            a: on_device(a, batch.a_stride)?,
            b: on_device(b, batch.b_stride)?,
            c: on_device(c, m * n)?,
            k: k as u64,
            m: SLAB.min(m) as u32,
            n: SLAB.min(n) as u32,
            accumulate: accumulate.into(),
        };
        if batch.count <= MAX_BATCH && m.max(n) <= SLAB {
            return launch(first, batch.count as u32);
        }
        first.cut([batch.count, m, n], work.c.dtype.size(), launch)
    }

    /// Cuts `count` products, whose results are `[m, n]`, into slabs. It calls `launch` with each
    /// slab and the number of products in it, in any order, and stops at the first error.
    ///
    /// `self` is the slab that starts at element `[0, 0]` of the first product. A slab has
    /// `MAX_BATCH` products, `SLAB` rows and `SLAB` columns, or as many as are left. It has all of
    /// `k`. An element takes `element_size` bytes.
    ///
    /// If `k` is 0, the factors are never read and their strides may be anything. So the arithmetic
    /// on addresses must wrap around, and not panic.
    pub fn cut(
        self,
        [count, m, n]: [usize; 3],
        element_size: usize,
        mut launch: impl FnMut(Self, u32) -> Result<()>,
    ) -> Result<()> {
        // exercise: cuda-gemm/slabs
        let from = |mut x: DeviceMatrix, corner: [usize; 3]| {
            let strides = [x.batch_stride, x.row_stride, x.col_stride];
            for (index, stride) in corner.into_iter().zip(strides) {
                let skipped = stride.wrapping_mul((index * element_size) as u64);
                x.data = x.data.wrapping_add(skipped);
            }
            x
        };
        for first in (0..count).step_by(MAX_BATCH) {
            for top in (0..m).step_by(SLAB) {
                for left in (0..n).step_by(SLAB) {
                    let slab = Self {
                        a: from(self.a, [first, top, 0]),
                        b: from(self.b, [first, 0, left]),
                        c: from(self.c, [first, top, left]),
                        m: SLAB.min(m - top) as u32,
                        n: SLAB.min(n - left) as u32,
                        ..self
                    };
                    launch(slab, MAX_BATCH.min(count - first) as u32)?;
                }
            }
        }
        Ok(())
        // end exercise
    }
}
