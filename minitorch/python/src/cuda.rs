//! What `minitorch.cuda` is made of.

use minitorch::cuda;
use pyo3::prelude::*;

use crate::errors::guarded;
use crate::gil::wait;

#[pyfunction]
fn cuda_current_device() -> usize {
    cuda::current_device()
}

#[pyfunction]
fn cuda_set_device(py: Python, device: usize) -> PyResult<()> {
    wait(py, || cuda::set_device(device))
}

/// Returns a GPU's name, compute capability, number of SMs and bytes of memory.
#[pyfunction]
fn cuda_properties(py: Python, device: usize) -> PyResult<(String, (u32, u32), usize, usize)> {
    let gpu = wait(py, || minitorch_kernels::cuda::properties(device))?;
    Ok((
        gpu.name.clone(),
        gpu.capability,
        gpu.multiprocessors,
        gpu.memory,
    ))
}

#[pyfunction]
fn cuda_manual_seed(seed: u64) {
    minitorch_kernels::cuda::manual_seed(seed);
}

#[pyclass(module = "minitorch._C", frozen, eq)]
#[derive(PartialEq)]
struct CudaStream(cuda::Stream);

#[pymethods]
impl CudaStream {
    #[new]
    fn new(py: Python, device: usize) -> PyResult<Self> {
        wait(py, || cuda::Stream::new(device)).map(Self)
    }

    #[staticmethod]
    fn current(py: Python, device: usize) -> PyResult<Self> {
        wait(py, || cuda::current_stream(device)).map(Self)
    }

    #[staticmethod]
    fn default_of(py: Python, device: usize) -> PyResult<Self> {
        wait(py, || cuda::Stream::default_of(device)).map(Self)
    }

    #[getter]
    fn device(&self) -> usize {
        self.0.device()
    }

    fn make_current(&self) {
        cuda::set_stream(&self.0);
    }

    fn synchronize(&self, py: Python) -> PyResult<()> {
        wait(py, || self.0.synchronize())
    }

    fn record_event(&self) -> PyResult<CudaEvent> {
        guarded(|| self.0.record_event()).map(CudaEvent)
    }

    fn wait_event(&self, event: &CudaEvent) -> PyResult<()> {
        guarded(|| self.0.wait_event(&event.0))
    }
}

#[pyclass(module = "minitorch._C", frozen)]
struct CudaEvent(cuda::Event);

#[pymethods]
impl CudaEvent {
    fn synchronize(&self, py: Python) -> PyResult<()> {
        wait(py, || self.0.synchronize())
    }

    fn seconds_since(&self, py: Python, start: &Self) -> PyResult<f64> {
        Ok(wait(py, || self.0.elapsed_since(&start.0))?.as_secs_f64())
    }
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, cuda_current_device, cuda_set_device);
    crate::add_functions!(module, cuda_properties, cuda_manual_seed);
    module.add_class::<CudaStream>()?;
    module.add_class::<CudaEvent>()
}
