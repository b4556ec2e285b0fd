//! Sharing memory with other libraries through DLPack. All of this crate's `unsafe` is here.

mod abi;
mod capsule;
mod export;
mod import;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use minitorch::storage::Data;
use minitorch::{Result, Tensor, ensure};
use minitorch_kernels::cuda::{BackendKind, backend};
use pyo3::prelude::*;

/// Until another library has lent memory, two storages never overlap.
static HAS_IMPORTED: AtomicBool = AtomicBool::new(false);

/// Returns `operand`, or a copy if a write to `target` could change it unseen.
///
/// The library finds overlap by comparing storages, and each import of one array makes its own.
pub fn apart_from(target: &Tensor, operand: &Tensor) -> Result<Tensor> {
    if HAS_IMPORTED.load(Relaxed) && !target.storage().is(operand.storage()) {
        let (written, read) = (host_addresses(target), host_addresses(operand));
        if written.start < read.end && read.start < written.end {
            return operand.deep_clone();
        }
    }
    Ok(operand.clone())
}

fn host_addresses(tensor: &Tensor) -> Range<usize> {
    let Data::Host(buffer) = &*tensor.storage().read() else {
        return 0..0;
    };
    let bytes = buffer.bytes().as_ptr_range();
    bytes.start.addr()..bytes.end.addr()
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
