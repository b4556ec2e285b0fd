//! The ladder of kernels that sum a whole `float32` array.

use crate::cuda::kernel::source;
use crate::cuda::{DeviceBuffer, Grid, Kernel, on_device};
use crate::element::DType;
use crate::work::{Reduce, ReduceOp};
use crate::{Result, ensure};

static KERNELS: [Kernel; 5] = [
    Kernel::new(source!("reduce" / "atomic.cu"), "sum_atomic"),
    Kernel::new(source!("reduce" / "tree.cu"), "sum_tree"),
    Kernel::new(source!("reduce" / "sequential.cu"), "sum_sequential"),
    Kernel::new(
        source!("reduce" / "shuffle.cu", "block.cuh", "ops.cuh"),
        "sum_shuffle",
    ),
    Kernel::new(
        source!("reduce" / "vectors.cu", "block.cuh", "ops.cuh"),
        "sum_vectors",
    ),
];

const THREADS: u32 = 256;

/// A rung of the sum's ladder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SumRung {
    /// An atomic addition for each element.
    Atomic,
    /// A tree in shared memory.
    Tree,
    /// A tree whose working threads are neighbours.
    Sequential,
    /// Warp shuffles.
    Shuffle,
    /// Vector loads with a grid stride. The input must start at a multiple of 16 bytes.
    Vectors,
}

impl SumRung {
    /// Every rung, lowest first.
    pub const ALL: &[Self] = &[
        Self::Atomic,
        Self::Tree,
        Self::Sequential,
        Self::Shuffle,
        Self::Vectors,
    ];

    /// Returns whether this rung's kernel has been written.
    pub fn is_solved(self) -> bool {
        KERNELS[self as usize].is_solved()
    }

    pub(super) fn takes(self, work: &Reduce<&DeviceBuffer, &mut DeviceBuffer>) -> bool {
        let is_whole_sum = work.op == ReduceOp::Sum && work.outer == 1 && work.inner == 1;
        let is_aligned = self != Self::Vectors || work.input.offset.is_multiple_of(4);
        is_whole_sum && is_aligned && work.input.dtype == DType::F32
    }

    /// Queues the sum of a whole `float32` array. Each launch leaves one number for each block, and
    /// the next sums those.
    pub fn run(self, work: Reduce<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
        work.check()?;
        ensure!(
            self.takes(&work),
            Value,
            "the {self:?} rung only sums a whole float32 array, aligned if it loads vectors.\n\
             `cuda::reduce` takes any reduction."
        );
        let Reduce {
            mut len,
            input,
            out,
            ..
        } = work;
        if self == Self::Atomic || len == 0 {
            out.memory
                .write(out.offset * size_of::<f32>(), &0f32.to_ne_bytes())?;
        }
        let device = out.memory.device();
        on_device(device, || {
            let total = out.memory.pointer(DType::F32, out.offset)?;
            let mut from = input.memory.pointer(DType::F32, input.offset)?;
            let mut _keeps_from_alive = None;
            loop {
                let grid = self.grid(len)?;
                let blocks = grid.blocks[0] as usize;
                let sums = if self != Self::Atomic && blocks > 1 {
                    Some(DeviceBuffer::new(device, blocks * size_of::<f32>())?)
                } else {
                    None
                };
                let to = match &sums {
                    Some(sums) => sums.pointer(DType::F32, 0)?,
                    None => total,
                };
                // SAFETY: every rung has these parameters. `from` holds `len` numbers, and `to` as
                // many as the rung writes.
                unsafe { KERNELS[self as usize].launch(&[], grid, &[&to, &from, &(len as u64)])? };
                if sums.is_none() {
                    return Ok(());
                }
                from = to;
                len = blocks;
                _keeps_from_alive = sums;
            }
        })
    }

    fn grid(self, len: usize) -> Result<Grid> {
        // At least 32 elements a thread, and few enough blocks that one more block can finish.
        let threads = match self {
            Self::Vectors => len.div_ceil(32).min(8192 * THREADS as usize),
            _ => len,
        };
        Grid::covering(threads, THREADS)
    }
}
