//! `minitorch.device`, and what can be asked of any device.

use minitorch::Device;
use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};

use crate::errors::guarded;
use crate::gil::wait;
use crate::number::to_int;
use crate::{Object, defaults, type_name};

/// A place for tensors. `device("cuda")`, which has no index, is whichever GPU is current.
#[pyclass(name = "device", module = "minitorch", frozen, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PyDevice {
    /// Without an index, this is the first device of its kind.
    device: Device,
    has_index: bool,
}

impl From<Device> for PyDevice {
    fn from(device: Device) -> Self {
        Self {
            device,
            has_index: is_numbered(device),
        }
    }
}

/// There is one CPU and one meta device, and their names have no index.
fn is_numbered(device: Device) -> bool {
    !matches!(device, Device::Cpu | Device::Meta)
}

impl PyDevice {
    /// Returns the device that this means at this moment.
    pub fn resolve(&self) -> PyResult<Device> {
        if self.has_index || !is_numbered(self.device) {
            return Ok(self.device);
        }
        guarded(|| self.device.kind_name().parse())
    }

    /// Reads a device, its name or a GPU's index.
    fn read(object: &Object) -> PyResult<Option<Self>> {
        if let Ok(device) = object.cast::<Self>() {
            return Ok(Some(*device.get()));
        }
        let name = match object.cast::<PyString>() {
            Ok(name) => Some(name.to_cow()?.into_owned()),
            Err(_) => to_int(object)?.map(|index| format!("cuda:{index}")),
        };
        name.map(|name| Self::named(&name)).transpose()
    }

    fn named(name: &str) -> PyResult<Self> {
        if name == "cpu:0" {
            return Ok(Device::Cpu.into());
        }
        let mut device: Device = guarded(|| name.parse())?;
        let has_index = name.contains(':');
        if !has_index && device.index() != 0 {
            device = guarded(|| format!("{name}:0").parse())?;
        }
        Ok(Self { device, has_index })
    }
}

/// Returns the device that `object` means at this moment, if it means one.
pub fn to_device(object: &Object) -> PyResult<Option<Device>> {
    PyDevice::read(object)?.map(|it| it.resolve()).transpose()
}

#[pymethods]
impl PyDevice {
    #[new]
    #[pyo3(signature = (r#type, index=None))]
    pub fn new(r#type: &Object, index: Option<i64>) -> PyResult<Self> {
        let Some(device) = Self::read(r#type)? else {
            return Err(PyTypeError::new_err(format!(
                "device: got a `{}`.\nExpected a name such as \"cuda:0\", or a GPU's index.",
                type_name(r#type)
            )));
        };
        match index {
            None => Ok(device),
            Some(_) if device.has_index => Err(PyRuntimeError::new_err(
                "device: the index is given twice.\nLeave one out.",
            )),
            Some(index) => Self::named(&format!("{}:{index}", device.r#type())),
        }
    }

    #[getter]
    fn r#type(&self) -> String {
        self.device.kind_name().to_owned()
    }

    #[getter]
    fn index(&self) -> Option<usize> {
        self.has_index.then_some(self.device.index())
    }

    /// Makes this the default device for a block.
    fn __enter__(&self) -> Self {
        defaults::enter(*self);
        *self
    }

    fn __exit__(&self, _class: &Object, _exception: &Object, _traceback: &Object) {
        defaults::leave();
    }

    fn __str__(&self) -> String {
        if self.has_index {
            self.device.to_string()
        } else {
            self.r#type()
        }
    }

    fn __repr__(&self) -> String {
        match self.index() {
            Some(index) => format!("device(type='{}', index={index})", self.r#type()),
            None => format!("device(type='{}')", self.r#type()),
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.__str__(),))
    }
}

/// Returns how many devices there are of this one's kind.
#[pyfunction]
fn device_count(py: Python, device: &PyDevice) -> PyResult<usize> {
    wait(py, || Ok(minitorch::device_count(device.device)))
}

/// Waits for all the work that is queued on a device.
#[pyfunction]
fn synchronize(py: Python, device: &PyDevice) -> PyResult<()> {
    let device = device.resolve()?;
    wait(py, || minitorch::synchronize(device))
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, device_count, synchronize);
    module.add_class::<PyDevice>()
}
