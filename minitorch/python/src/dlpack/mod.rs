//! Sharing memory with other libraries through DLPack.

mod abi;
mod capsule;
mod export;
mod import;

use minitorch::{Result, Tensor, ensure};
use minitorch_kernels::cuda::{BackendKind, backend};
use pyo3::prelude::*;

/// Returns `operand`, or a copy if it shares memory with `target` but not its storage.
pub fn apart_from(target: &Tensor, operand: &Tensor) -> Result<Tensor> {
    if operand.storage().overlaps(target.storage()) && !operand.storage().is(target.storage()) {
        return operand.deep_clone();
    }
    Ok(operand.clone())
}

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
