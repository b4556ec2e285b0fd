//! Matrix multiplication: by cuBLAS where it is present, and otherwise by our own ladder.

mod column_major;
mod ladder;
mod product;

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use column_major::{BlasCall, BlasOperand, Factor};
pub use ladder::GemmRung;
pub use product::{DeviceMatrix, Product};

use super::backend::driver;
use super::driver::gpu::{Cublas, CublasGemm};
use super::{DeviceBuffer, current_stream, on_device};
use crate::Result;
use crate::element::DType;
use crate::work::{Batch, Gemm};

pub(super) type Work<'a> = Gemm<&'a DeviceBuffer, &'a mut DeviceBuffer>;

static CUBLAS_ALLOWED: LazyLock<AtomicBool> = LazyLock::new(|| {
    std::env::var_os("MINITORCH_CUBLAS")
        .is_none_or(|value| value != "0")
        .into()
});

/// Says whether products may use cuBLAS. At first it may, unless `MINITORCH_CUBLAS` is `0`.
pub fn allow_cublas(allowed: bool) {
    CUBLAS_ALLOWED.store(allowed, Relaxed);
}

/// Queues a matrix product on the current stream of the output's device.
pub fn gemm(work: Gemm<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
    batched_gemm(work, Batch::ONE)
}

/// Queues a batch of matrix products, as [`gemm`] does one.
pub fn batched_gemm(work: Gemm<&DeviceBuffer, &mut DeviceBuffer>, batch: Batch) -> Result<()> {
    work.check(batch)?;
    if matches!(work.c.dtype, DType::F32 | DType::F64) && offer_to_cublas(&work, batch)? {
        return Ok(());
    }
    GemmRung::best_for(&work, batch, GemmRung::is_solved).run_batch(work, batch)
}

/// Queues `work`, which has been checked, if cuBLAS is allowed, present and able. Returns whether.
pub(super) fn offer_to_cublas(work: &Work, batch: Batch) -> Result<bool> {
    if CUBLAS_ALLOWED.load(Relaxed)
        && let Some(cublas) = driver()?.cublas()
    {
        return on_device(work.c.memory.device(), || try_cublas(cublas, work, batch));
    }
    Ok(false)
}

/// Queues `work` and returns true, unless cuBLAS cannot take its sizes or strides.
fn try_cublas(cublas: &Cublas, work: &Work, batch: Batch) -> Result<bool> {
    let &Gemm {
        m,
        n,
        k,
        a,
        b,
        ref c,
        accumulate,
    } = work;
    if [batch.count, m, n, k].contains(&0) {
        return Ok(false);
    }
    let [a_strides, b_strides] = [a, b].map(|matrix| [matrix.row_stride, matrix.col_stride]);
    let Some(call) = BlasCall::for_row_major([m, n, k], a_strides, b_strides) else {
        return Ok(false);
    };
    let [first, second] = call.operands;
    let leading = [first.leading, second.leading, call.sizes[0]];
    let mut counts = call.sizes.into_iter().chain(leading).chain([batch.count]);
    if counts.any(|count| count > i32::MAX as usize) {
        return Ok(false);
    }
    let [first_start, second_start] = call.operands.map(|operand| {
        let matrix = if operand.factor == Factor::A { a } else { b };
        matrix.memory.pointer(c.dtype, matrix.offset)
    });
    let batch_stride = |factor| {
        if factor == Factor::A {
            batch.a_stride
        } else {
            batch.b_stride
        }
    };
    let batch_strides = [
        batch_stride(first.factor),
        batch_stride(second.factor),
        m * n,
    ];
    let arguments = CublasGemm {
        dtype: c.dtype,
        accumulate,
        sizes: call.sizes.map(|size| size as i32),
        transposed: [first.transposed, second.transposed],
        pointers: [
            first_start?,
            second_start?,
            c.memory.pointer(c.dtype, c.offset)?,
        ],
        leading: leading.map(|step| step as i32),
        count: batch.count as i32,
        batch_strides: batch_strides.map(|step| step as i64),
    };
    // SAFETY: `call` reaches the same elements as `work`, whose bounds were checked.
    unsafe { cublas.gemm(current_stream(c.memory.device())?.id, &arguments)? };
    Ok(true)
}
