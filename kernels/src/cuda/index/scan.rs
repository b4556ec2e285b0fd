//! The launcher of `scan.cu`.

use bytemuck::{Pod, Zeroable};

use super::THREADS;
use crate::Result;
use crate::cuda::kernel::{cpp_type, source};
use crate::cuda::{DeviceBuffer, DevicePointer, Grid, Kernel, Source, current_device, on_device};
use crate::element::DType;
use crate::work::Scan;

const SCAN: Source = source!("index" / "scan.cu");
static TOTAL_CHUNKS: Kernel = Kernel::new(SCAN, "total_chunks");
static SCAN_CHUNKS: Kernel = Kernel::new(SCAN, "scan_chunks");

const CHUNK: usize = 16;

/// The kernels' `Scan`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Arguments {
    input: DevicePointer,
    out: DevicePointer,
    totals: DevicePointer,
    sizes: [u64; 3],
    chunks: u64,
}

/// Queues running sums on the current stream of the output's device.
pub fn scan(work: Scan<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
    work.check()?;
    let Scan { sizes, input, out } = work;
    if sizes.contains(&0) {
        return Ok(());
    }
    on_device(out.memory.device(), || {
        let from = input.memory.pointer(input.dtype, input.offset)?;
        let to = out.memory.pointer(out.dtype, out.offset)?;
        // SAFETY: both operands' bounds were checked.
        unsafe { scan_level(input.dtype, sizes, from, to) }
    })
}

/// # Safety
///
/// `input` and `out` each point to an array of `sizes` and `dtype` on the current device.
unsafe fn scan_level(
    dtype: DType,
    sizes: [usize; 3],
    input: DevicePointer,
    out: DevicePointer,
) -> Result<()> {
    let [outer, len, inner] = sizes;
    let chunks = len.div_ceil(CHUNK);
    let count = outer * chunks * inner;
    let scratch_bytes = if chunks > 1 { count * dtype.size() } else { 0 };
    let scratch = DeviceBuffer::new(current_device(), scratch_bytes)?;
    let totals = scratch.pointer(dtype, 0)?;
    let sizes = sizes.map(|size| size as u64);
    let arguments = Arguments {
        input,
        out,
        totals,
        sizes,
        chunks: chunks as u64,
    };
    let template = [cpp_type(dtype)];
    let grid = Grid::covering(count, THREADS)?;
    // SAFETY: both kernels take one `Scan`. The caller vouches for its operands, and `totals` holds
    // a number for each chunk unless a line has only one, when it is not used.
    unsafe {
        if chunks > 1 {
            TOTAL_CHUNKS.launch(&template, grid, &[&arguments])?;
            scan_level(dtype, [outer, chunks, inner], totals, totals)?;
        }
        SCAN_CHUNKS.launch(&template, grid, &[&arguments])
    }
}
