//! What `minitorch.random` is made of.

use minitorch::Tensor;
use minitorch::random::Generator;
use pyo3::prelude::*;

use crate::Object;
use crate::device::PyDevice;
use crate::errors::guarded;
use crate::gil::wait;
use crate::tensor::{Handle, PyTensor};

/// Restarts the default generator of every device.
#[pyfunction]
fn manual_seed(seed: u64) -> PyResult<()> {
    guarded(|| {
        minitorch::manual_seed(seed);
        Ok(())
    })
}

/// A sequence of random numbers.
#[pyclass(module = "minitorch._C", frozen)]
struct GeneratorImpl(Generator);

#[pymethods]
impl GeneratorImpl {
    #[new]
    fn new(py: Python, device: &PyDevice) -> PyResult<Self> {
        let device = device.resolve()?;
        wait(py, || Generator::new(device)).map(Self)
    }

    #[staticmethod]
    fn default_of(py: Python, device: &PyDevice) -> PyResult<Self> {
        let device = device.resolve()?;
        wait(py, || Generator::default_of(device)).map(Self)
    }

    fn manual_seed(&self, seed: u64) {
        self.0.manual_seed(seed);
    }

    fn initial_seed(&self) -> u64 {
        self.0.initial_seed()
    }

    fn state(&self) -> PyResult<PyTensor> {
        let state = self.0.state();
        guarded(|| Tensor::from_slice(&state, &[state.len()])).map(Into::into)
    }

    fn set_state(&self, state: Handle) -> PyResult<()> {
        guarded(|| self.0.set_state(&state.0.to_vec()?))
    }

    /// Calls `body`, which then draws from this sequence.
    fn serve<'py>(&self, body: &Object<'py>) -> PyResult<Object<'py>> {
        self.0.serve(|| body.call0())
    }
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, manual_seed);
    module.add_class::<GeneratorImpl>()
}
