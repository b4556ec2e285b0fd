//! Any reduction, as a series of passes.

use super::pass::{Pass, Shape};
use crate::cuda::DeviceBuffer;
use crate::cuda::kernel::cpp_type;
use crate::element::DType;
use crate::work::{Reduce, ReduceOp};
use crate::{Result, bail};

/// A thread takes at most this many elements. The bound spreads a long reduction over the whole
/// GPU, and keeps a sum's rounding error small.
const MOST_PER_THREAD: usize = 64;

/// The size of the largest `State` in `ops.cuh`.
const STATE_BYTES: usize = 16;

/// Queues `work`, which has been checked, on the current device.
pub fn run(work: &Reduce<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
    let input = work.input;
    let op = match work.op {
        ReduceOp::Sum => "Sum",
        ReduceOp::Max => "Max",
        ReduceOp::ArgMax => "ArgMax",
        ReduceOp::Prod => "Prod",
        ReduceOp::Min => "Min",
        ReduceOp::ArgMin => "ArgMin",
    };
    if !matches!(
        input.dtype,
        DType::I64 | DType::F16 | DType::BF16 | DType::F32 | DType::F64
    ) {
        bail!(
            NotImplemented,
            "no CUDA kernel computes {op} in {}.",
            input.dtype
        );
    }
    if work.outer * work.inner == 0 {
        return Ok(());
    }
    run_passes(work, op)
}

/// Queues passes of the reduction `op` until each line is one chunk. There is at least one line.
///
/// Each pass has the shape that `Shape::choose` gives, and chunks of `MOST_PER_THREAD` elements for
/// each sharer. The last pass writes to `work.out`. Any other writes to a new buffer, with
/// `STATE_BYTES` for each chunk of each line, and those states are the next pass's lines.
///
/// The first pass reads the input's dtype, and the others its compute type. Only the first may load
/// vectors of 16 bytes, and only if the input's address is a multiple of 16 and `inner` is a whole
/// number of vectors. Then the `vector` for `Shape::choose` is the number of elements in 16 bytes,
/// and otherwise it is 1. New buffers are on the operands' device. The host does not wait.
fn run_passes(work: &Reduce<&DeviceBuffer, &mut DeviceBuffer>, op: &'static str) -> Result<()> {
    // exercise: cuda-reduction/passes
    let input = work.input;
    let out = &work.out;
    let compute = input.dtype.compute_type();
    let mut len = work.len;
    let mut from = input.memory.pointer(input.dtype, input.offset)?;
    let result = out.memory.pointer(out.dtype, out.offset)?;
    // It owns the states at `from` until the pass that reads them has been queued.
    let mut previous: Option<DeviceBuffer> = None;
    loop {
        let is_first = previous.is_none();
        let stored = if is_first { input.dtype } else { compute };
        let vector = 16 / stored.size();
        let in_vectors = is_first && from.is_multiple_of(16) && work.inner.is_multiple_of(vector);
        let shape = Shape::choose(len, work.inner, if in_vectors { vector } else { 1 });
        let chunk_len = shape.sharers * MOST_PER_THREAD;
        let chunks = len.div_ceil(chunk_len).max(1);
        let mut pass = Pass {
            input: from,
            out: result,
            sizes: [work.outer, len, work.inner].map(|size| size as u64),
            chunk_len: chunk_len as u64,
            chunks: chunks as u64,
            is_first: is_first.into(),
            is_last: (chunks == 1).into(),
        };
        let mut states = None;
        if chunks > 1 {
            let nbytes = work.outer * chunks * work.inner * STATE_BYTES;
            let buffer = DeviceBuffer::new(out.memory.device(), nbytes)?;
            pass.out = buffer.pointer(DType::U8, 0)?;
            states = Some(buffer);
        }
        // SAFETY: the operands' bounds were checked, and `states` has room for every chunk.
        unsafe { shape.launch([op, cpp_type(compute), cpp_type(stored)], &pass)? };
        if chunks == 1 {
            return Ok(());
        }
        from = pass.out;
        len = chunks;
        previous = states;
    }
    // end exercise
}
