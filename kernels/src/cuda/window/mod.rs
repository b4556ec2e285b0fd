//! The launchers of the kernels for sliding windows.

use bytemuck::{Pod, Zeroable};

use super::kernel::{cpp_type, source};
use super::{Argument, DeviceBuffer, DevicePointer, Grid, Kernel, Source, on_device};
use crate::Result;
use crate::element::DType;
use crate::work::{Dense, MaxPool, Slide, Unfold, Unpool, Windows};

const UNFOLDING: Source = source!("window" / "unfold.cu", "windows.cuh");
const POOLING: Source = source!("window" / "pool.cu", "windows.cuh");
static UNFOLD: Kernel = Kernel::new(UNFOLDING, "unfold");
static FOLD: Kernel = Kernel::new(UNFOLDING, "fold");
static MAX_POOL: Kernel = Kernel::new(POOLING, "max_pool");
static UNPOOL: Kernel = Kernel::new(POOLING, "unpool");

const THREADS: u32 = 256;

/// The kernels' `Windows`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Arguments {
    input: DevicePointer,
    out: DevicePointer,
    indices: DevicePointer,
    planes: u64,
    slides: [[u64; 6]; 2],
}

/// Queues the copy of images into columns, or the sum of columns into images.
pub fn unfold(work: Unfold<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
    work.check()?;
    let Unfold {
        windows,
        fold,
        input,
        out,
    } = work;
    let (kernel, threads) = if fold {
        (&FOLD, windows.images())
    } else {
        (&UNFOLD, windows.pooled())
    };
    // SAFETY: the work was checked, and these kernels take no indices.
    unsafe { launch(kernel, threads, windows, (input, None, out), None) }
}

/// Queues the search for each window's largest element.
pub fn max_pool(work: MaxPool<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
    work.check()?;
    let MaxPool {
        windows,
        input,
        indices,
        out,
    } = work;
    let indices = Dense {
        memory: &*indices.memory,
        dtype: indices.dtype,
        offset: indices.offset,
    };
    let lowest: &dyn Argument = match input.dtype {
        DType::F32 => &f32::NEG_INFINITY,
        DType::F64 => &f64::NEG_INFINITY,
        _ => &i64::MIN,
    };
    let operands = (input, Some(indices), out);
    // SAFETY: the work was checked, its indices are ours to write, and `lowest` is a `T`.
    unsafe { launch(&MAX_POOL, windows.pooled(), windows, operands, Some(lowest)) }
}

/// Queues the sums, for each element, of the windows that chose it.
pub fn unpool(work: Unpool<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
    work.check()?;
    let Unpool {
        windows,
        input,
        indices,
        out,
    } = work;
    let operands = (input, Some(indices), out);
    // SAFETY: the work was checked, and the kernel only reads and compares the indices.
    unsafe { launch(&UNPOOL, windows.images(), windows, operands, None) }
}

/// Returns the kernels' `Slide`.
fn numbers(slide: Slide) -> [u64; 6] {
    let Slide {
        size,
        count,
        kernel,
        stride,
        padding,
        dilation,
    } = slide;
    [size, count, kernel, stride, padding, dilation].map(|number| number as u64)
}

type Input<'a> = Dense<&'a DeviceBuffer>;

/// # Safety
///
/// The operands have the sizes that `kernel` takes for these `windows`, it expects a thread for each
/// element of `threads`, and `extra` is its second argument.
unsafe fn launch(
    kernel: &'static Kernel,
    threads: [usize; 3],
    windows: Windows,
    (input, indices, out): (Input, Option<Input>, Dense<&mut DeviceBuffer>),
    extra: Option<&dyn Argument>,
) -> Result<()> {
    if windows.planes == 0 {
        return Ok(());
    }
    on_device(out.memory.device(), || {
        let pointer = |x: Input| x.memory.pointer(x.dtype, x.offset);
        let arguments = Arguments {
            input: pointer(input)?,
            out: out.memory.pointer(out.dtype, out.offset)?,
            indices: indices.map_or(Ok(DevicePointer::zeroed()), pointer)?,
            planes: windows.planes as u64,
            slides: windows.slides.map(numbers),
        };
        let all: Vec<_> = [&arguments as &dyn Argument]
            .into_iter()
            .chain(extra)
            .collect();
        let grid = Grid::covering(threads.iter().product(), THREADS)?;
        // SAFETY: the caller vouches for the operands and the arguments.
        unsafe { kernel.launch(&[cpp_type(input.dtype)], grid, &all) }
    })
}
