//! The launcher of `general.cu` and `columns.cu`: it shares a reduction out among blocks and passes.

use bytemuck::{Pod, Zeroable};

use crate::cuda::kernel::{cpp_type, source};
use crate::cuda::{DeviceBuffer, DevicePointer, Grid, Kernel, Source};
use crate::element::DType;
use crate::work::{Reduce, ReduceOp};
use crate::{Result, bail};

const GENERAL: Source = source!(
    "reduce" / "general.cu",
    "../map/halves.cuh",
    "block.cuh",
    "ops.cuh",
    "pass.cuh"
);
static COLUMNS: Kernel = Kernel::new(
    source!(
        "reduce" / "columns.cu",
        "../map/halves.cuh",
        "ops.cuh",
        "pass.cuh"
    ),
    "reduce_columns",
);
static ROWS: Kernel = Kernel::new(GENERAL, "reduce_rows");
static LINES: Kernel = Kernel::new(GENERAL, "reduce_lines");

const MAX_THREADS: usize = 256;

/// A thread is worth starting for this many elements, and takes at most `MOST_PER_THREAD`. That
/// bound spreads a long reduction over the whole GPU, and keeps a sum's rounding error small.
const FEWEST_PER_THREAD: usize = 8;
const MOST_PER_THREAD: usize = 64;

/// Vectors leave fewer blocks, so they pay only when there is enough to fill the GPU regardless.
const FEWEST_FOR_VECTORS: usize = 1 << 16;

/// The size of the largest `State` in `ops.cuh`.
const STATE_BYTES: usize = 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Pass {
    input: DevicePointer,
    out: DevicePointer,
    sizes: [u64; 3],
    chunk_len: u64,
    chunks: u64,
    is_first: u32,
    is_last: u32,
}

/// Queues `work`, which has been checked, on the current device.
pub fn run(work: &Reduce<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
    let &Reduce {
        op,
        outer,
        mut len,
        inner,
        input,
        ref out,
    } = work;
    let op = match op {
        ReduceOp::Sum => "Sum",
        ReduceOp::Max => "Max",
        ReduceOp::ArgMax => "ArgMax",
        ReduceOp::Prod => "Prod",
        ReduceOp::Min => "Min",
        ReduceOp::ArgMin => "ArgMin",
    };
    let compute = input.dtype.compute_type();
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
    let results = outer * inner;
    if results == 0 {
        return Ok(());
    }

    let mut from = input.memory.pointer(input.dtype, input.offset)?;
    let result = out.memory.pointer(out.dtype, out.offset)?;
    let mut previous: Option<DeviceBuffer> = None;
    loop {
        let stored = if previous.is_none() {
            input.dtype
        } else {
            compute
        };
        let vector = 16 / stored.size();
        let in_vectors =
            previous.is_none() && from.is_multiple_of(16) && inner.is_multiple_of(vector);
        let Shape {
            kernel,
            threads,
            sharers,
            each,
        } = Shape::choose(len, inner, if in_vectors { vector } else { 1 });
        let chunk_len = sharers * MOST_PER_THREAD;
        let chunks = len.div_ceil(chunk_len).max(1);
        let partial = if chunks > 1 {
            let nbytes = results * chunks * STATE_BYTES;
            Some(DeviceBuffer::new(out.memory.device(), nbytes)?)
        } else {
            None
        };
        let pass = Pass {
            input: from,
            out: match &partial {
                Some(partial) => partial.pointer(DType::U8, 0)?,
                None => result,
            },
            sizes: [outer, len, inner].map(|size| size as u64),
            chunk_len: chunk_len as u64,
            chunks: chunks as u64,
            is_first: previous.is_none().into(),
            is_last: partial.is_none().into(),
        };
        let blocks = results.div_ceil(threads[0] * threads[1] / sharers * each) * chunks;
        let grid = Grid::tiling([blocks, 1], [1, 1], threads.map(|count| count as u32))?;
        // SAFETY: the kernel takes one `Pass`. The operands' bounds were checked, and `partial`
        // holds a state for each chunk of each result.
        unsafe { kernel.launch(&[op, cpp_type(compute), cpp_type(stored)], grid, &[&pass])? };
        if partial.is_none() {
            return Ok(());
        }
        from = pass.out;
        len = chunks;
        previous = partial;
    }
}

/// How one pass uses a block.
struct Shape {
    kernel: &'static Kernel,
    /// The block's threads along x and y.
    threads: [usize; 2],
    /// How many of them share one result.
    sharers: usize,
    /// How many results a thread works on.
    each: usize,
}

impl Shape {
    /// `vector` is how many columns one load can take.
    fn choose(len: usize, inner: usize, vector: usize) -> Self {
        let wanted = len
            .div_ceil(FEWEST_PER_THREAD)
            .min(MAX_THREADS)
            .next_power_of_two();
        if vector > 1 && inner * len >= FEWEST_FOR_VECTORS {
            let sharers = wanted.min(MAX_THREADS / (inner / vector).min(32).next_power_of_two());
            Self {
                kernel: &COLUMNS,
                threads: [MAX_THREADS / sharers, sharers],
                sharers,
                each: vector,
            }
        } else if inner > 1 {
            // Enough threads along x for a warp's loads to be neighbours.
            let sharers = wanted.min(MAX_THREADS / inner.min(32).next_power_of_two());
            Self {
                kernel: &LINES,
                threads: [MAX_THREADS / sharers, sharers],
                sharers,
                each: 1,
            }
        } else if len < 512 {
            // With a block for each short row, starting blocks would take longer than reading.
            let sharers = wanted.min(8);
            Self {
                kernel: &LINES,
                threads: [sharers, MAX_THREADS / sharers],
                sharers,
                each: 1,
            }
        } else {
            Self {
                kernel: &ROWS,
                threads: [wanted, 1],
                sharers: wanted,
                each: 1,
            }
        }
    }
}
