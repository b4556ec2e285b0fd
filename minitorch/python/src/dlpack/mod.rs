//! Sharing memory with other libraries through DLPack.

mod abi;
mod capsule;
mod export;
mod import;

use minitorch::{Result, ensure};
use minitorch_kernels::cuda::{BackendKind, backend};
use pyo3::prelude::*;

fn require_real_gpu() -> Result<()> {
    ensure!(
        backend()?.kind() == BackendKind::Gpu,
        NotImplemented,
        "the CUDA simulator's memory cannot be shared with another library.\n\
         Move the tensor to the CPU first."
    );
    Ok(())
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, import::from_capsule);
    Ok(())
}
