//! Python's numbers.

use minitorch::dtype::{Category, Complex64, category};
use minitorch::{Scalar, Tensor};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyComplex, PyFloat, PyInt};
use pyo3::{IntoPyObjectExt, ffi, intern};

use crate::errors::guarded;
use crate::tensor::as_tensor;
use crate::{Object, is_list};

/// Returns the number that `object` is, or `None` if it is none.
///
/// A `bool`, an `int`, a `float` and a `complex`, or a subclass of one, each have their own kind of
/// [`Scalar`]. An `int` is read by [`whole`], which may fail. Anything else is a number only if
/// [`numpy_item`] gives one for it: being convertible, as `"1"` and a tensor are, is not enough.
pub fn to_scalar(object: &Object) -> PyResult<Option<Scalar>> {
    // exercise: python/numbers
    Ok(Some(if let Ok(truth) = object.cast::<PyBool>() {
        Scalar::Bool(truth.is_true())
    } else if object.is_instance_of::<PyInt>() {
        Scalar::Int(whole(object)?)
    } else if let Ok(real) = object.cast::<PyFloat>() {
        Scalar::Float(real.value())
    } else if let Ok(number) = object.cast::<PyComplex>() {
        Scalar::Complex(Complex64::new(number.real(), number.imag()))
    } else {
        return numpy_item(object)?.map_or(Ok(None), |item| to_scalar(&item));
    }))
    // end exercise
}

/// Reads an `int`. One that needs more than 64 bits is an `OverflowError`.
fn whole(object: &Object) -> PyResult<i64> {
    object.extract().map_err(|error: PyErr| {
        if !error.is_instance_of::<PyOverflowError>(object.py()) {
            return error;
        }
        PyOverflowError::new_err("an int does not fit in int64.\nPass it as a float.")
    })
}

/// Returns the Python object that a NumPy scalar, such as `np.float32(2)`, stands for.
pub fn numpy_item<'py>(object: &Object<'py>) -> PyResult<Option<Object<'py>>> {
    if !is_numpy(object, "generic")? {
        return Ok(None);
    }
    // A `longdouble` stands for itself.
    let item = object.call_method0(intern!(object.py(), "item"))?;
    Ok(Some(item).filter(|item| !item.get_type().is(object.get_type())))
}

/// Returns whether `object` is an instance of NumPy's `class`, without importing NumPy.
pub fn is_numpy(object: &Object, class: &str) -> PyResult<bool> {
    let py = object.py();
    // Looking for an attribute that is missing costs an exception.
    if object.is_none() || is_list(object) || !object.hasattr(intern!(py, "__array_interface__"))? {
        return Ok(false);
    }
    let modules = py.import("sys")?.getattr("modules")?;
    let numpy = modules.call_method1("get", ("numpy",))?;
    Ok(!numpy.is_none() && object.is_instance(&numpy.getattr(class)?)?)
}

/// Returns the integer that `object` is: whatever Python could index a list by, except a `bool`.
pub fn to_int(object: &Object) -> PyResult<Option<i64>> {
    if object.is_exact_instance_of::<PyInt>() {
        return whole(object).map(Some);
    }
    // Asking whether it has `__index__` is far quicker than catching a `TypeError`.
    // SAFETY: the pointer is that of a live object.
    if unsafe { ffi::PyIndex_Check(object.as_ptr()) } == 0 {
        return Ok(None);
    }
    let is_whole = |x: Tensor| x.dim() == 0 && category(x.dtype()) == Category::Integer;
    if object.is_instance_of::<PyBool>() || as_tensor(object).is_some_and(|x| !is_whole(x)) {
        return Ok(None);
    }
    match whole(object) {
        Err(error) if error.is_instance_of::<PyTypeError>(object.py()) => Ok(None),
        result => result.map(Some),
    }
}

/// Returns the tensor that `object` is, or that stands for the number that it is.
pub fn as_operand(object: &Object) -> PyResult<Option<Tensor>> {
    if let Some(tensor) = as_tensor(object) {
        return Ok(Some(tensor));
    }
    match to_scalar(object)? {
        Some(number) => guarded(|| Tensor::wrapped_number(number)).map(Some),
        None => Ok(None),
    }
}

/// Returns a `bool`, an `int`, a `float` or a `complex`.
pub fn from_scalar(py: Python<'_>, number: Scalar) -> PyResult<Object<'_>> {
    match number {
        Scalar::Bool(truth) => truth.into_bound_py_any(py),
        Scalar::Int(whole) => whole.into_bound_py_any(py),
        Scalar::Float(real) => PyFloat::new(py, real).into_bound_py_any(py),
        Scalar::Complex(Complex64 { re, im }) => Ok(PyComplex::from_doubles(py, re, im).into_any()),
    }
}
