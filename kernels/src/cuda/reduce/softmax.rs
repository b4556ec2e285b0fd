//! The ladder of softmax kernels.

use crate::cuda::grid::MAX_BLOCKS;
use crate::cuda::kernel::{cpp_type, source};
use crate::cuda::{DeviceBuffer, Grid, Kernel, on_device};
use crate::element::DType;
use crate::work::Softmax;
use crate::{Result, bail, ensure};

static KERNELS: [Kernel; 2] = [
    Kernel::new(
        source!("reduce" / "softmax.cu", "block.cuh", "ops.cuh"),
        "softmax",
    ),
    Kernel::new(
        source!("reduce" / "softmax_registers.cu", "block.cuh", "ops.cuh"),
        "softmax_registers",
    ),
];

/// How much of a row one thread takes: the `HELD` vectors of `softmax_registers.cu`.
const BYTES_PER_THREAD: usize = 4 * 16;
const MAX_THREADS: usize = 1024;

/// Queues a softmax on the current stream of the output's device, on the best rung that takes it.
pub fn softmax(work: Softmax<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
    let best = SoftmaxRung::Registers;
    if best.is_solved() && best.takes(&work) {
        return best.run(work);
    }
    SoftmaxRung::ThreePasses.run(work)
}

/// A rung of the softmax's ladder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SoftmaxRung {
    /// Each row is read three times.
    ThreePasses,
    /// Each row is read once. Rows must start at multiples of 16 bytes, and hold at most 64 KiB.
    Registers,
}

impl SoftmaxRung {
    /// Every rung, lowest first.
    pub const ALL: &[Self] = &[Self::ThreePasses, Self::Registers];

    /// Returns whether this rung's kernel has been written.
    pub fn is_solved(self) -> bool {
        KERNELS[self as usize].is_solved()
    }

    fn takes(self, work: &Softmax<&DeviceBuffer, &mut DeviceBuffer>) -> bool {
        let size = work.input.dtype.size();
        let counts = [work.len, work.input.offset, work.out.offset];
        self == Self::ThreePasses
            || work.len <= MAX_THREADS * BYTES_PER_THREAD / size
                && counts.iter().all(|count| count.is_multiple_of(16 / size))
    }

    /// Queues a softmax on this rung.
    pub fn run(self, work: Softmax<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
        work.check()?;
        ensure!(
            self.takes(&work),
            Value,
            "the {self:?} rung only takes aligned rows of up to 64 KiB.\n`cuda::softmax` takes any."
        );
        let Softmax {
            log,
            rows,
            len,
            input,
            out,
        } = work;
        let dtype = input.dtype;
        if !matches!(dtype, DType::F32 | DType::F64) {
            bail!(
                NotImplemented,
                "no CUDA kernel computes a softmax in {dtype}."
            );
        }
        if rows == 0 || len == 0 {
            return Ok(());
        }
        let threads = (len * dtype.size())
            .div_ceil(BYTES_PER_THREAD)
            .next_multiple_of(32);
        let threads = [threads.min(MAX_THREADS) as u32, 1];
        on_device(out.memory.device(), || {
            let most = MAX_BLOCKS[0] as usize;
            for first in (0..rows).step_by(most) {
                let grid = Grid::tiling([most.min(rows - first), 1], [1, 1], threads)?;
                let to = out.memory.pointer(dtype, out.offset + first * len)?;
                let from = input.memory.pointer(dtype, input.offset + first * len)?;
                let kernel = &KERNELS[self as usize];
                // SAFETY: both rungs have these parameters, and each block has a row in bounds.
                unsafe {
                    kernel.launch(&[cpp_type(dtype)], grid, &[&to, &from, &(len as u64), &log])?
                };
            }
            Ok(())
        })
    }
}
