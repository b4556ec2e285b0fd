//! Functions that run one step of the binding layer alone, so that chapter 22 can test the step
//! before a whole call works. `call/probes.rs` has two more.

use minitorch::{Error, ErrorKind};
use pyo3::prelude::*;

use crate::Object;
use crate::errors::{call_back, guarded};
use crate::number::{from_scalar, to_scalar};

/// Fails inside library code, with the `ErrorKind` of this name.
#[pyfunction]
fn _fail(kind: &str, message: &str) -> PyResult<()> {
    let kind = match kind {
        "Index" => ErrorKind::Index,
        "Value" => ErrorKind::Value,
        "Type" => ErrorKind::Type,
        "NotImplemented" => ErrorKind::NotImplemented,
        "OutOfMemory" => ErrorKind::OutOfMemory,
        "Io" => ErrorKind::Io,
        _ => ErrorKind::Runtime,
    };
    guarded(|| Err(Error::new(kind, message)))
}

/// Panics inside library code, which nothing else should.
#[pyfunction]
fn _panic(message: &str) -> PyResult<()> {
    guarded(|| panic!("{message}"))
}

/// The same, in a call that releases the GIL.
#[pyfunction]
fn _panic_without_the_gil(py: Python, message: &str) -> PyResult<()> {
    crate::gil::wait(py, || panic!("{message}"))
}

/// Calls `function` from inside library code, as the backward pass calls a hook.
#[pyfunction]
fn _call_back(function: Py<PyAny>) -> PyResult<Py<PyAny>> {
    guarded(|| call_back(|py| function.call0(py)))
}

/// Returns the number that the library sees in `object`, or `None`.
#[pyfunction]
fn _as_number<'py>(object: &Object<'py>) -> PyResult<Option<Object<'py>>> {
    match to_scalar(object)? {
        Some(number) => from_scalar(object.py(), number).map(Some),
        None => Ok(None),
    }
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, _fail, _panic, _call_back, _as_number);
    crate::add_functions!(module, _panic_without_the_gil);
    Ok(())
}
