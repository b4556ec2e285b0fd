//! `minitorch.device`.

use minitorch::Device;
use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};

use crate::errors::guarded;
use crate::number::to_int;
use crate::{Object, type_name};

/// A place for tensors. `device("cuda")`, which has no index, is whichever GPU is current.
#[pyclass(name = "device", module = "minitorch", frozen, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PyDevice {
    device: Device,
    has_index: bool,
}

impl From<Device> for PyDevice {
    fn from(device: Device) -> Self {
        Self {
            device,
            has_index: matches!(device, Device::Cuda(_)),
        }
    }
}

impl PyDevice {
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
        let device = guarded(|| {
            if name == "cpu:0" {
                Ok(Device::Cpu)
            } else {
                name.parse()
            }
        })?;
        Ok(Self {
            device,
            has_index: name.starts_with("cuda:"),
        })
    }
}

/// Returns the device that `object` means at this moment, if it means one.
pub fn to_device(object: &Object) -> PyResult<Option<Device>> {
    Ok(
        PyDevice::read(object)?.map(|PyDevice { device, has_index }| match device {
            Device::Cuda(_) if !has_index => Device::Cuda(minitorch::cuda::current_device()),
            device => device,
        }),
    )
}

#[pymethods]
impl PyDevice {
    #[new]
    #[pyo3(signature = (r#type, index=None))]
    fn new(r#type: &Object, index: Option<i64>) -> PyResult<Self> {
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
        self.device
            .to_string()
            .chars()
            .take_while(|&letter| letter != ':')
            .collect()
    }

    #[getter]
    fn index(&self) -> Option<usize> {
        let Device::Cuda(index) = self.device else {
            return None;
        };
        self.has_index.then_some(index)
    }

    fn __str__(&self) -> String {
        if self.has_index {
            self.device.to_string()
        } else {
            self.r#type()
        }
    }

    fn __repr__(&self) -> String {
        let index = self
            .index()
            .map(|index| format!(", index={index}"))
            .unwrap_or_default();
        format!("device(type='{}'{index})", self.r#type())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.__str__(),))
    }
}
