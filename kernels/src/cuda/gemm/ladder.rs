//! The ladder of GEMM kernels, and their one launcher.

use super::{Product, Work};
use crate::cuda::kernel::{cpp_type, source};
use crate::cuda::{DeviceBuffer, Grid, Header, Kernel, Source, on_device};
use crate::element::DType;
use crate::work::{Batch, Gemm};
use crate::{Result, bail, ensure};

/// Every rung's kernel, compiled with `$prelude` in front of `product.cuh`.
macro_rules! ladder {
    ($prelude:literal) => {
        ladder!($prelude,
            "naive.cu" gemm_naive, "coalesced.cu" gemm_coalesced, "shared.cu" gemm_shared,
            "registers.cu" gemm_registers, "vectors.cu" gemm_vectors, "warps.cu" gemm_warps)
    };
    ($prelude:literal, $($file:literal $name:ident),+) => {{
        const HEADERS: &[Header] = &[
            Header { name: "../common.cuh", text: include_str!("../common.cuh") },
            Header { name: "product.cuh", text: concat!($prelude, include_str!("product.cuh")) },
        ];
        [$(
            Kernel::new(Source { headers: HEADERS, ..source!("gemm" / $file) }, stringify!($name))
        ),+]
    }};
}

static KERNELS: [Kernel; 6] = ladder!("");
static BATCHED_KERNELS: [Kernel; 6] = ladder!("#define BATCHED\n");

/// A rung of the GEMM's ladder.
///
/// The first four take any strides, in `float32`, `float64` or `int64`. The last two take `float32`
/// in contiguous rows, each a whole number of aligned 16-byte vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GemmRung {
    /// A thread for each element.
    Naive,
    /// A warp along a row.
    Coalesced,
    /// Tiles in shared memory.
    Shared,
    /// A tile of sums in each thread's registers.
    Registers,
    /// Vector loads.
    Vectors,
    /// Warp tiles and double buffering.
    Warps,
}

impl GemmRung {
    /// Every rung, lowest first.
    pub const ALL: &[Self] = &[
        Self::Naive,
        Self::Coalesced,
        Self::Shared,
        Self::Registers,
        Self::Vectors,
        Self::Warps,
    ];

    /// Returns whether this rung's kernel has been written.
    pub fn is_solved(self) -> bool {
        KERNELS[self as usize].is_solved()
    }

    /// Returns the highest rung that `is_available` and can do `work` well, or else `Naive`.
    ///
    /// A rung that `loads_vectors` needs work that [lies in vectors](Self::lies_in_vectors). Its
    /// tiles are 128 by 128, so it also needs `m` and `n` both above 64: otherwise half of its sums
    /// or more would be padding. The other rungs take any work.
    pub fn best_for(work: &Work, batch: Batch, is_available: impl Fn(Self) -> bool) -> Self {
        // exercise: cuda-gemm/choose
        let suits_vectors = work.m.min(work.n) > 64 && Self::lies_in_vectors(work, batch);
        for &rung in Self::ALL.iter().rev() {
            if is_available(rung) && (suits_vectors || !rung.loads_vectors()) {
                return rung;
            }
        }
        Self::Naive
        // end exercise
    }

    fn loads_vectors(self) -> bool {
        matches!(self, Self::Vectors | Self::Warps)
    }

    /// Returns whether the matrices are `float32`, and every row of every one of them is a whole
    /// number of vectors: four neighbouring elements that start at a multiple of 16 bytes.
    ///
    /// Every buffer starts at a multiple of 16 bytes. The answer depends on each stride of `a` and
    /// `b`, those in `batch` too, even if its dimension has size 1.
    pub fn lies_in_vectors(work: &Work, batch: Batch) -> bool {
        // exercise: cuda-gemm/aligned
        let is_whole = |count: usize| count.is_multiple_of(4);
        for (factor, batch_stride) in [(work.a, batch.a_stride), (work.b, batch.b_stride)] {
            let steps = [factor.offset, factor.row_stride, batch_stride];
            if factor.col_stride != 1 || !steps.into_iter().all(is_whole) {
                return false;
            }
        }
        work.c.dtype == DType::F32 && [work.n, work.k, work.c.offset].into_iter().all(is_whole)
        // end exercise
    }

    fn grid(self, m: usize, n: usize) -> Result<Grid> {
        match self {
            Self::Naive => Grid::tiling([m, n], [32, 32], [32, 32]),
            Self::Coalesced | Self::Shared => Grid::tiling([n, m], [32, 32], [32, 32]),
            Self::Registers => Grid::tiling([n, m], [64, 64], [16, 16]),
            Self::Vectors | Self::Warps => Grid::tiling([n, m], [128, 128], [256, 1]),
        }
    }

    /// Queues a matrix product on this rung.
    pub fn run(self, work: Gemm<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
        self.run_batch(work, Batch::ONE)
    }

    pub(super) fn run_batch(self, work: Work, batch: Batch) -> Result<()> {
        work.check(batch)?;
        ensure!(
            !self.loads_vectors() || Self::lies_in_vectors(&work, batch),
            Value,
            "the {self:?} rung only takes float32 in contiguous rows of aligned vectors.\n\
             `cuda::gemm` takes any product."
        );
        let dtype = work.c.dtype;
        if !matches!(dtype, DType::I64 | DType::F32 | DType::F64) {
            bail!(
                NotImplemented,
                "no CUDA kernel multiplies matrices of {dtype}."
            );
        }
        let template: &[_] = if self.loads_vectors() {
            &[]
        } else {
            &[cpp_type(dtype)]
        };
        let kernels = if batch.count > 1 {
            &BATCHED_KERNELS
        } else {
            &KERNELS
        };
        on_device(work.c.memory.device(), || {
            Product::for_each_slab(&work, batch, |product, count| {
                let mut grid = self.grid(product.m as usize, product.n as usize)?;
                grid.blocks[2] = count;
                // SAFETY: every rung takes one `Product`, and this one's bounds were checked.
                unsafe { kernels[self as usize].launch(template, grid, &[&product]) }
            })
        })
    }
}
