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

    /// Returns the highest rung that is solved, takes `work`, and would not mostly compute padding.
    pub(super) fn best_for(work: &Work, batch: Batch) -> Self {
        let fills_tile = |rung: Self| !rung.loads_vectors() || work.m.min(work.n) > 64;
        let suits = |&rung: &Self| rung.is_solved() && rung.takes(work, batch) && fills_tile(rung);
        Self::ALL
            .iter()
            .copied()
            .rfind(suits)
            .unwrap_or(Self::Naive)
    }

    fn loads_vectors(self) -> bool {
        matches!(self, Self::Vectors | Self::Warps)
    }

    fn takes(
        self,
        &Gemm {
            n, k, a, b, ref c, ..
        }: &Work,
        batch: Batch,
    ) -> bool {
        let counts = [
            n,
            k,
            a.offset,
            b.offset,
            c.offset,
            a.row_stride,
            b.row_stride,
        ];
        !self.loads_vectors()
            || (c.dtype, a.col_stride, b.col_stride) == (DType::F32, 1, 1)
                && counts
                    .iter()
                    .chain(&[batch.a_stride, batch.b_stride])
                    .all(|count| count.is_multiple_of(4))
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
            self.takes(&work, batch),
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
