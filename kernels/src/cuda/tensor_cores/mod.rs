//! Products of `float16` and `bfloat16` matrices, summed in `float32` on the tensor cores.

mod hopper;
mod ladder;
mod pack;

pub use ladder::{TensorRung, limit_tensor_rung};

use super::DeviceBuffer;
use super::gemm::{Work, offer_to_cublas};
use crate::element::DType;
use crate::work::{Batch, Gemm};
use crate::{Result, ensure};

/// Returns whether [`half_gemm`] takes every product of `dtype` on `device`.
pub fn multiplies_halves(device: usize, dtype: DType) -> bool {
    let general = TensorRung::Fragments;
    general.runs_on(device, dtype).unwrap_or(false) && general.is_solved()
}

/// Queues a batch of products of halves: by cuBLAS where it is present, or else by our best rung.
///
/// Each element is summed in `float32` and rounded once. The same call gives the same bits.
pub fn half_gemm(work: Gemm<&DeviceBuffer, &mut DeviceBuffer>, batch: Batch) -> Result<()> {
    check(TensorRung::Fragments, &work, batch)?;
    if offer_to_cublas(&work, batch)? {
        return Ok(());
    }
    TensorRung::best_for(&work, batch)?.run_batch(work, batch)
}

fn check(rung: TensorRung, work: &Work, batch: Batch) -> Result<()> {
    let device = work.c.memory.device();
    let dtype = work.c.dtype;
    ensure!(
        rung.runs_on(device, dtype)?,
        NotImplemented,
        "the {rung:?} rung cannot multiply {dtype} on cuda:{device}.\n\
         Tensor cores take float16, and from sm_80 on bfloat16. \
         The Tuned rung needs sm_80, and the Hopper rung sm_90."
    );
    work.check_as(dtype, batch)
}
