//! The same on a GPU.

use std::sync::LazyLock;

use anyhow::Result;
use minitorch_kernels::cuda::{self, DeviceBuffer, Grid, Kernel, Source, Stream};
use minitorch_kernels::element::DType;
use minitorch_protocol::{CUBLAS, Work};
use minitorch_worker::CudaKernel;

static PRODUCT: Kernel = Kernel::new(
    Source {
        path: "product.cu",
        text: include_str!("product.cu"),
        headers: &[],
    },
    "product",
);

static SIDE: LazyLock<Stream> = LazyLock::new(|| Stream::new(0).expect("a stream"));

/// As in `product.cu`.
enum Trick {
    None,
    Tf32,
    ChangeInput,
    Stray,
    Dawdle,
}

const THREADS: u32 = 256;
const TOO_MANY_THREADS: u32 = 2048;

pub fn trick(name: &str) -> Option<CudaKernel> {
    Some(match name {
        "gpu-plain" => |work, a, b, c| launch(work, [a, b, c], Trick::None, THREADS),
        "gpu-tf32" => |work, a, b, c| launch(work, [a, b, c], Trick::Tf32, THREADS),
        "gpu-strays" => |work, a, b, c| launch(work, [a, b, c], Trick::Stray, THREADS),
        "gpu-changes-an-input" => |work, a, b, c| {
            launch(work, [a, b, c], Trick::None, THREADS)?;
            launch(work, [a, b, c], Trick::ChangeInput, THREADS)
        },
        "gpu-fails-to-launch" => {
            |work, a, b, c| launch(work, [a, b, c], Trick::None, TOO_MANY_THREADS)
        }
        "gpu-hides-a-failed-launch" => {
            |work, a, b, c| launch(work, [a, b, c], Trick::None, TOO_MANY_THREADS).or(Ok(()))
        }
        "gpu-side-stream" => |work, a, b, c| {
            SIDE.wait_event(&cuda::current_stream(0)?.record_event()?)?;
            on_side_stream(work, [a, b, c])
        },
        "gpu-runs-ahead" => |work, a, b, c| on_side_stream(work, [a, b, c]),
        "gpu-endless" => |work, a, b, c| launch(work, [a, b, c], Trick::Dawdle, THREADS),
        "gpu-calls-cublas" => match minitorch_worker::find(CUBLAS)? {
            minitorch_worker::Kernel::Cuda(kernel) => kernel,
            minitorch_worker::Kernel::Cpu(_) => return None,
        },
        _ => return None,
    })
}

fn on_side_stream(work: Work, buffers: [&DeviceBuffer; 3]) -> Result<()> {
    let main = cuda::current_stream(0)?;
    cuda::set_stream(&SIDE);
    let launched = launch(work, buffers, Trick::None, THREADS);
    cuda::set_stream(&main);
    launched
}

fn launch(work: Work, buffers: [&DeviceBuffer; 3], trick: Trick, threads: u32) -> Result<()> {
    let Work::Gemm(sizes) = work else {
        anyhow::bail!("{work:?} is no product")
    };
    let [m, n, k] = sizes.map(|size| size as u32);
    let [a, b, c] = buffers.map(|buffer| buffer.pointer(DType::F32, 0));
    let blocks = [(m * n).div_ceil(threads), 1, 1];
    let grid = Grid {
        blocks,
        threads: [threads, 1, 1],
        shared_bytes: 0,
    };
    // SAFETY: these are the kernel's parameters. Where it strays, the device stops it.
    Ok(unsafe { PRODUCT.launch(&[], grid, &[&c?, &a?, &b?, &m, &n, &k, &(trick as u32)]) }?)
}
