//! The ladder of tensor-core kernels, and their launcher.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::hopper;
use super::pack::InVectors;
use crate::cuda::gemm::{Product, Work};
use crate::cuda::kernel::{cpp_type, source};
use crate::cuda::{BackendKind, DeviceBuffer, Grid, Kernel, backend, on_device, properties};
use crate::element::DType;
use crate::work::{Batch, Dense, Gemm};
use crate::{Result, ensure};

/// A rung's kernel. It counts as solved if all these headers are, so it lists no more than it needs.
macro_rules! rung {
    ($file:literal $name:ident $(, $header:literal)*) => {{
        let source = source!("tensor_cores" / $file,
            "../gemm/product.cuh", "../map/halves.cuh", "../pipeline.cuh", "pairs.cuh" $(, $header)*);
        Kernel::new(source, stringify!($name))
    }};
}

static KERNELS: [Kernel; 6] = [
    rung!("fragments.cu" gemm_fragments),
    rung!("tiles.cu" gemm_tiles, "tile.cuh", "warp_sums.cuh"),
    rung!("swizzled.cu" gemm_swizzled, "tile.cuh", "warp_sums.cuh", "swizzle.cuh"),
    rung!("pipelined.cu" gemm_pipelined, "tile.cuh", "warp_sums.cuh", "swizzle.cuh"),
    rung!("tuned.cu" gemm_tuned, "tile.cuh", "warp_sums.cuh", "swizzle.cuh"),
    rung!("hopper.cu" gemm_hopper, "barrier.cuh", "tma.cuh", "wgmma.cuh"),
];

/// What a ring of three stages takes for each step along k.
const RING_BYTES_PER_STEP: u32 = 3 * (128 + 128) * 2;

static HIGHEST: AtomicU8 = AtomicU8::new(u8::MAX);

/// Keeps [`half_gemm`](super::half_gemm) from choosing any rung above `highest`, to compare them.
pub fn limit_tensor_rung(highest: TensorRung) {
    HIGHEST.store(highest as u8, Relaxed);
}

/// A rung of the tensor cores' ladder.
///
/// Each takes any sizes and strides. All but the first read aligned vectors, so they start by
/// copying a factor that does not lie in such.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TensorRung {
    /// A warp for each 16 by 8 sums, fed from global memory.
    Fragments,
    /// Tiles in shared memory, read by `ldmatrix`.
    Tiles,
    /// Tiles with no bank conflicts.
    Swizzled,
    /// A ring of asynchronous copies.
    Pipelined,
    /// That ring with its gaps filled: our best with `mma.sync`. It needs sm_80.
    Tuned,
    /// `wgmma`, fed by the copy engine. It takes a `k` below 2^31.
    Hopper,
}

impl TensorRung {
    /// Every rung, lowest first.
    pub const ALL: &[Self] = &[
        Self::Fragments,
        Self::Tiles,
        Self::Swizzled,
        Self::Pipelined,
        Self::Tuned,
        Self::Hopper,
    ];

    /// Returns whether this rung's kernel has been written.
    pub fn is_solved(self) -> bool {
        KERNELS[self as usize].is_solved()
    }

    /// Returns whether `device` has the instructions that this rung needs for `dtype`.
    pub fn runs_on(self, device: usize, dtype: DType) -> Result<bool> {
        let capability = properties(device)?.capability;
        let has_format = match dtype {
            DType::F16 => capability >= (7, 5),
            DType::BF16 => capability >= (8, 0) || backend()?.kind() == BackendKind::Simulator,
            _ => false,
        };
        Ok(match self {
            Self::Tuned => has_format && capability >= (8, 0),
            Self::Hopper => has_format && capability == (9, 0),
            _ => has_format,
        })
    }

    /// Returns the highest rung that is solved, runs here, and has enough to do.
    pub(super) fn best_for(work: &Work, batch: Batch) -> Result<Self> {
        let &Gemm { m, n, k, ref c, .. } = work;
        let has_enough = |rung| match rung {
            Self::Hopper => m.min(n) > 64 && (1..hopper::DEPTH_LIMIT).contains(&k),
            _ => m * n > 32 * 32 && batch.count > 0,
        };
        for &rung in Self::ALL.iter().rev() {
            if rung as u8 <= HIGHEST.load(Relaxed)
                && has_enough(rung)
                && rung.is_solved()
                && rung.runs_on(c.memory.device(), c.dtype)?
            {
                return Ok(rung);
            }
        }
        Ok(Self::Fragments)
    }

    /// Queues a product on this rung. All three matrices are `float16`, or all `bfloat16`.
    pub fn run(self, work: Gemm<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
        self.run_batch(work, Batch::ONE)
    }

    /// Queues a batch of products on this rung.
    pub fn run_batch(
        self,
        work: Gemm<&DeviceBuffer, &mut DeviceBuffer>,
        batch: Batch,
    ) -> Result<()> {
        super::check(self, &work, batch)?;
        let Gemm {
            m,
            n,
            k,
            a,
            b,
            c: Dense { dtype, .. },
            ..
        } = work;
        ensure!(
            self != Self::Hopper || k < hopper::DEPTH_LIMIT,
            Value,
            "the Hopper rung takes a k below {}, not {k}.\n`half_gemm` takes any product.",
            hopper::DEPTH_LIMIT
        );
        on_device(work.c.memory.device(), || {
            // The copy engine cannot describe an empty matrix.
            if self == Self::Fragments || (self == Self::Hopper && k == 0) {
                return Self::Fragments.launch(&work, batch, [true; 2]);
            }
            let a = InVectors::new(a, dtype, [batch.count, m, k], batch.a_stride)?;
            let b = InVectors::new(b.transposed(), dtype, [batch.count, n, k], batch.b_stride)?;
            let batch = Batch {
                a_stride: a.batch_stride,
                b_stride: b.batch_stride,
                ..batch
            };
            let along_k = [a.along_k, b.along_k];
            let packed = Gemm {
                a: a.matrix(),
                b: b.matrix().transposed(),
                ..work
            };
            self.launch(&packed, batch, along_k)
        })
    }

    fn launch(self, work: &Work, batch: Batch, along_k: [bool; 2]) -> Result<()> {
        let [a_along_k, b_along_k] = along_k.map(|flag| if flag { "true" } else { "false" });
        let template = [cpp_type(work.c.dtype), a_along_k, b_along_k];
        let kernel = &KERNELS[self as usize];
        Product::for_each_slab(work, batch, |product, count| {
            let sizes = [product.n as usize, product.m as usize];
            let (mut grid, template) = match self {
                Self::Hopper => return hopper::launch(kernel, &template, product, count, along_k),
                Self::Fragments => (Grid::tiling(sizes, [32, 16], [32, 4])?, &template[..1]),
                _ => (Grid::tiling(sizes, [128, 128], [128, 1])?, &template[..]),
            };
            grid.blocks[2] = count;
            grid.shared_bytes = match self {
                Self::Pipelined => 32 * RING_BYTES_PER_STEP,
                Self::Tuned => 64 * RING_BYTES_PER_STEP,
                _ => 0,
            };
            // SAFETY: these rungs take one `Product`, whose bounds were checked. Those that read
            // whole vectors have been given factors that hold them.
            unsafe { kernel.launch(template, grid, &[&product]) }
        })
    }
}
