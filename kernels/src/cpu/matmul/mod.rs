//! Matrix multiplication, as a ladder: each rung removes the limit that the one below it hits.
//!
//! | Rung | Idea |
//! |---|---|
//! | [`naive`] | The definition. |
//! | [`loop_order`] | Walk along rows. |
//! | [`register_tiles`] | Keep a [`tile`] of the result in registers. |
//! | [`cache_blocks`] | [`pack`] a block of `b`, and use it while it is in cache. |
//! | Threads | [`split`] the result among threads. |
//!
//! [`gemm`] runs the top rung, which is built from the two below it. Only products with one row
//! or a few, which have little to reuse, take other ways.

mod cache_blocks;
mod few_rows;
mod loop_order;
mod naive;
mod one_row;
mod pack;
mod product;
mod register_tiles;
mod strip;
mod threaded;

use std::sync::OnceLock;

pub use cache_blocks::{BLOCK_COLUMNS, BLOCK_DEPTH, cache_blocks};
pub use loop_order::loop_order;
pub use naive::naive;
pub use pack::pack;
pub use product::{Product, View};
pub use register_tiles::{TILE_ROWS, register_tiles, tile};
pub use strip::{Target, multiply_panel, multiply_strip, panel_width};
pub use threaded::{MIN_WORK, split};

use self::threaded::threaded;
use super::Cpu;
use super::bytes::{cast, element_bytes, output};
use super::simd::Number;
use super::threads::{GRAIN, Items};
use crate::element::DType;
use crate::work::{Batch, Gemm, Matrix};
use crate::{Result, bail};

/// Multiplies two matrices.
pub fn gemm(work: Gemm<&[u8], &mut [u8]>) -> Result<()> {
    Cpu::current().gemm(work)
}

/// Multiplies a batch of pairs of matrices.
pub fn batched_gemm(work: Gemm<&[u8], &mut [u8]>, batch: Batch) -> Result<()> {
    Cpu::current().batched_gemm(work, batch)
}

impl Cpu {
    /// Does what [`gemm`] does, with this much of the processor.
    pub fn gemm(self, work: Gemm<&[u8], &mut [u8]>) -> Result<()> {
        self.batched_gemm(work, Batch::ONE)
    }

    fn batched_gemm(self, work: Gemm<&[u8], &mut [u8]>, batch: Batch) -> Result<()> {
        work.check(batch)?;
        match work.c.dtype {
            DType::F32 => self.gemm_as::<f32>(work, batch),
            DType::F64 => self.gemm_as::<f64>(work, batch),
            DType::I64 => self.gemm_as::<i64>(work, batch),
            other => bail!(
                NotImplemented,
                "matrix products have no CPU kernel for {other}."
            ),
        }
    }

    fn gemm_as<T: Number>(self, work: Gemm<&[u8], &mut [u8]>, batch: Batch) -> Result<()> {
        let Gemm {
            m,
            n,
            k,
            a,
            b,
            c,
            accumulate,
        } = work;
        let len = batch.count.saturating_mul(m).saturating_mul(n);
        let a = view::<T>(a, m, k)?;
        let b = view::<T>(b, k, n)?;
        let c = output(c, len)?;
        if c.is_empty() || k == 0 {
            if !accumulate {
                c.fill(T::ZERO);
            }
            return Ok(());
        }
        // Threads take whole products if there are enough, and otherwise share each.
        let alone = Cpu::new(self.level, 1);
        let (between, within) = if batch.count < self.threads {
            (alone, self)
        } else {
            (self, alone)
        };
        let cost = (m * n).saturating_mul(k).div_ceil(MIN_WORK / GRAIN);
        let failure = OnceLock::new();
        let items = Items {
            len: batch.count,
            step: m * n,
            cost,
        };
        between.for_each_share(items, c, &|share, c| {
            for (index, c) in share.zip(c.chunks_mut(m * n)) {
                let a = View {
                    data: &a.data[index * batch.a_stride..],
                    ..a
                };
                let b = View {
                    data: &b.data[index * batch.b_stride..],
                    ..b
                };
                let product = Product {
                    a,
                    b,
                    c: c.chunks_mut(n).collect(),
                    accumulate,
                };
                if let Err(error) = threaded(within, product) {
                    failure.get_or_init(|| error);
                }
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}

fn view<T: Number>(matrix: Matrix<&[u8]>, rows: usize, columns: usize) -> Result<View<'_, T>> {
    let Matrix {
        memory,
        offset,
        row_stride,
        col_stride,
    } = matrix;
    let data = cast(&memory[element_bytes(memory, T::DTYPE, offset)?]);
    Ok(View {
        data,
        rows,
        columns,
        row_stride,
        column_stride: col_stride,
    })
}
