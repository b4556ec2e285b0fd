//! The driver's status codes, turned into errors that say what to do.

use std::ffi::CStr;

use cudarc::driver::DriverError;
use cudarc::driver::sys::CUresult::{self, *};

use crate::cuda::Grid;
use crate::{Error, ErrorKind, Result, bail};

pub const NO_GPU_ADVICE: &str = "Check that `nvidia-smi` lists a GPU, or set MINITORCH_CUDA=sim \
                                 to run CUDA kernels on the simulator.";

/// Fails unless the call that was `doing` something succeeded.
#[inline]
pub fn check(status: CUresult, doing: &str) -> Result<()> {
    if status == CUDA_SUCCESS {
        Ok(())
    } else {
        Err(explain(status, doing))
    }
}

/// Fails unless a kernel was queued. That says nothing of how it will run.
#[inline]
pub fn check_launch(status: CUresult, grid: Grid) -> Result<()> {
    if matches!(
        status,
        CUDA_ERROR_INVALID_VALUE | CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES
    ) {
        bail!(
            Runtime,
            "the GPU refused to launch {grid:?} ({status:?}).\nA block can have 1024 threads, \
             65536 registers and 48 KiB of shared memory; a grid, 65535 blocks along y and z."
        );
    }
    check(status, "launching a kernel")
}

#[cold]
fn explain(status: CUresult, doing: &str) -> Error {
    let advice = match status {
        CUDA_ERROR_OUT_OF_MEMORY => "See what else is using the GPU with `nvidia-smi`.",
        CUDA_ERROR_ILLEGAL_ADDRESS | CUDA_ERROR_MISALIGNED_ADDRESS | CUDA_ERROR_LAUNCH_FAILED => {
            "An earlier kernel is at fault, and this process cannot use the GPU again. To find \
             the line, run with MINITORCH_CUDA=sim, or under `compute-sanitizer`."
        }
        CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED | CUDA_ERROR_STREAM_CAPTURE_INVALIDATED => {
            "While a graph is being captured, no thread may wait for the whole device."
        }
        _ => NO_GPU_ADVICE,
    };
    let is_memory = status == CUDA_ERROR_OUT_OF_MEMORY;
    let kind = if is_memory {
        ErrorKind::OutOfMemory
    } else {
        ErrorKind::Runtime
    };
    let error = DriverError(status);
    let what = error
        .error_string()
        .map_or("unknown error".into(), CStr::to_string_lossy);
    Error::new(
        kind,
        format!("CUDA failed while {doing}: {what} ({status:?}).\n{advice}"),
    )
}
