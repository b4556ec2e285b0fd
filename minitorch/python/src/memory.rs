//! What a device's caching allocator holds.

use minitorch::memory;
use pyo3::prelude::*;

use crate::device::PyDevice;
use crate::gil::wait;

/// Returns the bytes that are allocated and reserved, and then the peak of each.
#[pyfunction]
fn memory_stats(py: Python, device: &PyDevice) -> PyResult<[usize; 4]> {
    let device = device.resolve()?;
    let stats = wait(py, || memory::stats(device))?;
    Ok([
        stats.allocated,
        stats.reserved,
        stats.peak_allocated,
        stats.peak_reserved,
    ])
}

#[pyfunction]
fn reset_memory_peaks(py: Python, device: &PyDevice) -> PyResult<()> {
    let device = device.resolve()?;
    wait(py, || memory::reset_peaks(device))
}

#[pyfunction]
fn empty_cache(py: Python, device: &PyDevice) -> PyResult<()> {
    let device = device.resolve()?;
    wait(py, || memory::empty_cache(device))
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, memory_stats, reset_memory_peaks, empty_cache);
    Ok(())
}
