//! The caching allocator's part of `minitorch.cuda`.

use minitorch::{Device, memory};
use pyo3::prelude::*;

use crate::gil::wait;

/// Returns the bytes that are allocated and reserved, and then the peak of each.
#[pyfunction]
fn cuda_memory(py: Python, device: usize) -> PyResult<[usize; 4]> {
    let stats = wait(py, || memory::stats(Device::Cuda(device)))?;
    Ok([
        stats.allocated,
        stats.reserved,
        stats.peak_allocated,
        stats.peak_reserved,
    ])
}

#[pyfunction]
fn cuda_reset_peaks(py: Python, device: usize) -> PyResult<()> {
    wait(py, || memory::reset_peaks(Device::Cuda(device)))
}

#[pyfunction]
fn cuda_empty_cache(py: Python, device: usize) -> PyResult<()> {
    wait(py, || memory::empty_cache(Device::Cuda(device)))
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, cuda_memory, cuda_reset_peaks, cuda_empty_cache);
    Ok(())
}
