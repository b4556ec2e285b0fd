//! From tensors to a kernel's arguments: lock the storages, describe the work, call the kernel.
//!
//! This is the same for every device but for `M`, the type of its memory.

mod map;
mod operands;

#[cfg(feature = "cpu-gemm")]
mod gemm;
#[cfg(feature = "inplace")]
mod index;
#[cfg(feature = "fusion")]
mod program;
#[cfg(feature = "cpu-reduction")]
mod reduce;
#[cfg(feature = "nn")]
mod window;

#[cfg(feature = "cpu-gemm")]
pub use gemm::gemm;
#[cfg(feature = "inplace")]
pub use index::{argsort, gather, scan, scatter};
#[cfg(feature = "fusion")]
pub(crate) use map::keeps_precision;
pub use map::map;
use minitorch_kernels::work::{Distribution, Random};
pub use operands::{KernelMemory, with_operand_lists, with_operands};
#[cfg(feature = "fusion")]
pub use program::program;
#[cfg(feature = "cpu-reduction")]
pub use reduce::{reduce, softmax};
#[cfg(feature = "nn")]
pub use window::{max_pool, unfold, unpool};

use crate::{Result, Tensor};

/// Launches the filling of a contiguous `out` with random numbers.
pub fn random<M: KernelMemory + ?Sized>(
    kernel: fn(Random<&mut M>) -> Result<()>,
    distribution: Distribution,
    out: &Tensor,
) -> Result<()> {
    let len = out.numel();
    with_operands([], [out], |[], [out]| {
        kernel(Random {
            distribution,
            len,
            out,
        })
    })
}
