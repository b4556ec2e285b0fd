//! Noticing other programs on the GPU, even those that `nvidia-smi` cannot see from a container.

use anyhow::Result;
use minitorch_kernels::cuda::{DeviceBuffer, Grid, Kernel, Source};
use minitorch_kernels::element::DType;
use minitorch_protocol::Reply;

static WATCH: Kernel = Kernel::new(
    Source {
        path: "benches/worker/watch.cu",
        text: include_str!("watch.cu"),
        headers: &[],
    },
    "watch",
);

/// Several of the turns that the driver gives each program.
const NANOSECONDS: u64 = 12_000_000;

pub fn probe() -> Result<Reply> {
    let mut lost = [0; size_of::<u64>()];
    spin(NANOSECONDS)?.read(0, &mut lost)?;
    Ok(Reply::Probed(
        (u64::from_ne_bytes(lost) as f64 / NANOSECONDS as f64).min(1.0),
    ))
}

/// Queues a wait. The buffer gets the nanoseconds of it that went to other programs.
pub fn spin(nanoseconds: u64) -> Result<DeviceBuffer> {
    let lost = DeviceBuffer::new(0, size_of::<u64>())?;
    let grid = Grid {
        blocks: [1; 3],
        threads: [1; 3],
        shared_bytes: 0,
    };
    // SAFETY: these are the kernel's parameters, and it writes one number.
    unsafe { WATCH.launch(&[], grid, &[&lost.pointer(DType::U8, 0)?, &nanoseconds]) }?;
    Ok(lost)
}
