//! The limits of a GPU.

use anyhow::{Result, ensure};
use minitorch_kernels::cuda::{self, Argument, BackendKind, DeviceBuffer, Grid, Kernel, Source};
use minitorch_kernels::element::DType::F32;
use minitorch_kernels::work::{Dense, Distribution, Random};

use super::{Limits, TRIES};

const SOURCE: Source = Source {
    path: "benches/worker/src/limits/probes.cu",
    text: include_str!("probes.cu"),
    headers: &[],
};
static COPY: Kernel = Kernel::new(SOURCE, "copy");
static MULTIPLY_ADD: Kernel = Kernel::new(SOURCE, "multiply_add");

/// The size of each of the two buffers: far more than the cache holds.
const BYTES: usize = 1 << 30;
const BLOCK: u32 = 256;
const ROUNDS: u32 = 16;

impl Limits {
    /// Measures GPU `index`, without its tensor cores. It takes a moment and 2 GiB.
    pub fn of_gpu(index: usize) -> Result<Self> {
        ensure!(
            cuda::backend()?.kind() == BackendKind::Gpu,
            "the simulator has no speed to measure.\nUnset MINITORCH_CUDA to use a GPU."
        );
        Ok(cuda::on_device(index, || measure(index))?)
    }
}

fn measure(index: usize) -> minitorch_kernels::Result<Limits> {
    let (mut from, to) = (
        DeviceBuffer::new(index, BYTES)?,
        DeviceBuffer::new(index, BYTES)?,
    );
    let distribution = Distribution::Normal {
        mean: 0.0,
        std: 1.0,
    };
    let out = Dense {
        memory: &mut from,
        dtype: F32,
        offset: 0,
    };
    cuda::random(Random {
        distribution,
        len: BYTES / F32.size(),
        out,
    })?;
    let (from, to) = (from.pointer(F32, 0)?, to.pointer(F32, 0)?);

    let stream = cuda::current_stream(index)?;
    let least_seconds = |kernel: &Kernel, threads: usize, arguments: &[&dyn Argument]| {
        let grid = Grid::covering(threads, BLOCK)?;
        // SAFETY: both calls below match their kernel, with whole blocks that fit the buffers.
        let launch = || unsafe { kernel.launch(&[], grid, arguments) };
        (0..TRIES).try_fold(f64::INFINITY, |least, _| -> minitorch_kernels::Result<_> {
            // The GPU is busy with this launch while the timed one is queued.
            launch()?;
            let start = stream.record_event()?;
            launch()?;
            Ok(least.min(stream.record_event()?.elapsed_since(&start)?.as_secs_f64()))
        })
    };
    let threads = cuda::properties(index)?.multiprocessors * 128 * BLOCK as usize;
    let flops = 2.0 * 512.0 * f64::from(ROUNDS) * threads as f64;
    Ok(Limits {
        copy_bandwidth: 2.0 * BYTES as f64 / least_seconds(&COPY, BYTES / 16, &[&to, &from])?,
        peak_flops: flops / least_seconds(&MULTIPLY_ADD, threads, &[&to, &0.999_f32, &ROUNDS])?,
    })
}
