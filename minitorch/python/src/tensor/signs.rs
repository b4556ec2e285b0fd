//! `+`, `-`, `*` and `/`, which are called too often to be worth parsing a signature for.

use minitorch::{Result, Tensor};
use pyo3::prelude::*;

use super::{PyTensor, as_operand};
use crate::Object;
use crate::gil::compute;
use crate::number::is_numpy;

impl PyTensor {
    /// Computes `operator(self, other)`, or lets Python ask `other` if that is no tensor or number.
    fn apply(
        &self,
        other: &Object,
        operator: fn(&Tensor, &Tensor) -> Result<Tensor>,
    ) -> PyResult<Py<PyAny>> {
        let py = other.py();
        let Some(other) = &as_operand(other)? else {
            return Ok(py.NotImplemented());
        };
        let this = &self.handle();
        let result = compute(py, &[this.into(), other.into()], || operator(this, other))?;
        Ok(Py::new(py, Self::from(result))?.into_any())
    }
}

#[pymethods]
impl PyTensor {
    fn __add__(&self, other: &Object) -> PyResult<Py<PyAny>> {
        self.apply(other, |this, other| this + other)
    }

    fn __radd__(&self, other: &Object) -> PyResult<Py<PyAny>> {
        self.apply(other, |this, other| this + other)
    }

    fn __sub__(&self, other: &Object) -> PyResult<Py<PyAny>> {
        self.apply(other, |this, other| this - other)
    }

    fn __rsub__(&self, other: &Object) -> PyResult<Py<PyAny>> {
        self.apply(other, |this, other| other - this)
    }

    fn __mul__(&self, other: &Object) -> PyResult<Py<PyAny>> {
        self.apply(other, |this, other| this * other)
    }

    fn __rmul__(&self, other: &Object) -> PyResult<Py<PyAny>> {
        self.apply(other, |this, other| this * other)
    }

    fn __truediv__(&self, other: &Object) -> PyResult<Py<PyAny>> {
        self.apply(other, |this, other| this / other)
    }

    fn __rtruediv__(&self, other: &Object) -> PyResult<Py<PyAny>> {
        let py = other.py();
        let quotient = self.apply(other, |this, other| other / this)?;
        if !(quotient.is(py.NotImplemented()) && is_numpy(other, "ndarray")?) {
            return Ok(quotient);
        }
        // PyTorch computes `self.reciprocal() * other`, so an array may be on the left of `/`.
        let this = Bound::new(py, Self::from(self.handle()))?;
        Ok(this.call_method0("reciprocal")?.mul(other)?.unbind())
    }

    /// Returns whether `other` may stand beside a tensor in arithmetic.
    #[staticmethod]
    fn _is_operand(other: &Object) -> PyResult<bool> {
        Ok(other.is_instance_of::<Self>() || crate::number::to_scalar(other)?.is_some())
    }
}
