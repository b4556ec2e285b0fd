//! Arithmetic, `@` and comparisons, which are called too often to be worth parsing a signature for.

use minitorch::{Result, Tensor};
use pyo3::prelude::*;

use super::PyTensor;
use crate::errors::guarded;
use crate::gil::compute;
use crate::number::{as_operand, is_numpy, to_scalar};
use crate::torch_function::{call_method, has_torch_function, intercept};
use crate::{Object, defaults};

/// Computes `operator(this, other)`, or lets Python ask `other` if that is no tensor or number.
/// A `__torch_function__` is told of it as the method `name`.
fn apply<'py>(
    name: &str,
    this: &Bound<'py, PyTensor>,
    other: &Object<'py>,
    operator: fn(&Tensor, &Tensor) -> Result<Tensor>,
) -> PyResult<Object<'py>> {
    let py = other.py();
    let Some(operand) = &as_operand(other)? else {
        if has_torch_function(other) {
            return call_method(name, &[this, other]);
        }
        return Ok(py.NotImplemented().into_bound(py));
    };
    if let Some(result) = intercept(name, &[this, other])? {
        return Ok(result);
    }
    let divides = matches!(name, "div" | "__rtruediv__");
    let tensor = &guarded(|| defaults::promoted(this.get().handle(), operand, divides))?;
    let args = [tensor.into(), operand.into()];
    let result = compute(py, &args, || operator(tensor, operand))?;
    Ok(Bound::new(py, PyTensor::from(result))?.into_any())
}

#[pymethods]
impl PyTensor {
    fn __add__<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        apply("add", this, other, |this, other| this + other)
    }

    fn __radd__<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        apply("add", this, other, |this, other| this + other)
    }

    fn __sub__<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        apply("sub", this, other, |this, other| this - other)
    }

    fn __rsub__<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        apply("__rsub__", this, other, |this, other| other - this)
    }

    fn __mul__<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        apply("mul", this, other, |this, other| this * other)
    }

    fn __rmul__<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        apply("mul", this, other, |this, other| this * other)
    }

    fn __truediv__<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        apply("div", this, other, |this, other| this / other)
    }

    fn __rtruediv__<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        let quotient = apply("__rtruediv__", this, other, |this, other| other / this)?;
        // PyTorch computes `self.reciprocal() * other`, so an array may be on the left of `/`.
        if quotient.is(this.py().NotImplemented()) && is_numpy(other, "ndarray")? {
            return this.call_method0("reciprocal")?.mul(other);
        }
        Ok(quotient)
    }

    fn __matmul__<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        // A plain number is no operand here.
        if !other.is_instance_of::<Self>() && !has_torch_function(other) {
            return Ok(this.py().NotImplemented().into_bound(this.py()));
        }
        apply("matmul", this, other, |this, other| this.matmul(other))
    }

    fn __ne__<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        apply("ne", this, other, |this, other| this.ne(other))
    }

    fn __lt__<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        apply("lt", this, other, |this, other| this.lt(other))
    }

    fn __le__<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        apply("le", this, other, |this, other| this.le(other))
    }

    fn __gt__<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        apply("gt", this, other, |this, other| this.gt(other))
    }

    fn __ge__<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        apply("ge", this, other, |this, other| this.ge(other))
    }

    /// Returns whether `other` may stand beside a tensor in arithmetic.
    #[staticmethod]
    fn _is_operand(other: &Object) -> PyResult<bool> {
        Ok(other.is_instance_of::<Self>()
            || to_scalar(other)?.is_some()
            || has_torch_function(other))
    }
}
