//! A Python function as a kernel.

use minitorch::dispatch::{Call, Key, KeySet, Outputs};
use minitorch::library::Overload;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::argument::to_python;
use crate::errors::{call_back, guarded};
use crate::tensor::as_tensor;
use crate::{Object, is_list, type_name};

pub fn register(operator: &Overload, keys: &[String], kernel: Py<PyAny>) -> PyResult<()> {
    let mut key_set = KeySet::EMPTY;
    for name in keys {
        key_set = key_set.with(key(name)?);
    }
    let kernel = move |call: &Call| {
        call_back(|py| {
            let args = call.args.iter().map(|&value| to_python(py, value));
            let args = PyTuple::new(py, args.collect::<PyResult<Vec<_>>>()?)?;
            outputs(&kernel.bind(py).call1(args)?, call)
        })
    };
    guarded(|| operator.register(key_set, kernel))
}

fn key(name: &str) -> PyResult<Key> {
    for &key in Key::ALL {
        if format!("{key:?}") == name {
            return Ok(key);
        }
    }
    Err(PyValueError::new_err(format!(
        "{name:?} is no dispatch key.\nExpected one of {:?}.",
        Key::ALL
    )))
}

fn outputs(result: &Object, call: &Call) -> PyResult<Outputs> {
    let tensor = |item: &Object| {
        as_tensor(item).ok_or_else(|| {
            PyTypeError::new_err(format!(
                "the {:?} kernel returned a `{}`.\nExpected the results of {}.",
                call.key,
                type_name(item),
                call.operator.schema()
            ))
        })
    };
    if result.is_none() {
        Ok(Outputs::new())
    } else if is_list(result) {
        result.try_iter()?.map(|item| tensor(&item?)).collect()
    } else {
        Ok(smallvec::smallvec![tensor(result)?])
    }
}
