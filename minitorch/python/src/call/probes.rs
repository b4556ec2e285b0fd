//! Functions that stop a call halfway, and show Python what an operator would have been given.

use minitorch::library::FunctionSchema;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::Given;
use super::argument::{Argument, to_python};
use super::overload::Overload;
use crate::Object;
use crate::errors::guarded;

/// Returns `object` as read for an argument of the type `ty`, or else `NotImplemented`.
#[pyfunction]
pub fn _read_as<'py>(ty: &str, object: &Object<'py>) -> PyResult<Object<'py>> {
    let py = object.py();
    let schema = guarded(|| FunctionSchema::parse(&format!("probe::read({ty} x) -> ()")))?;
    match Argument::read(object, &schema.arguments[0].kind.ty)? {
        Some(argument) => to_python(py, argument.value()),
        None => Ok(py.NotImplemented().into_bound(py)),
    }
}

/// Returns the arguments of a call of `overload`, in the order of its schema.
#[pyfunction]
#[pyo3(signature = (overload, /, *args, **kwargs))]
pub fn _parse<'py>(
    overload: &Bound<'py, Overload>,
    args: &Bound<'py, PyTuple>,
    kwargs: Option<&Bound<'py, PyDict>>,
) -> PyResult<Vec<Object<'py>>> {
    let parsed = overload.get().parse_alone(&Given::new(args, kwargs)?)?;
    let values = parsed.arguments.iter().map(Argument::value);
    values.map(|value| to_python(args.py(), value)).collect()
}
