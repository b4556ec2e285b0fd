//! Square brackets.

use minitorch::dispatch::Value;
use minitorch::subscript::Index;
use minitorch::{DType, Device, Tensor};
use pyo3::exceptions::{PyIndexError, PyOverflowError, PyTypeError, PyUserWarning, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyEllipsis, PyList, PyRange, PySlice, PyTuple};

use super::{Handle, PyTensor, alias, as_tensor, tensor_of, wrap};
use crate::defaults;
use crate::errors::guarded;
use crate::gil::compute;
use crate::number::{as_operand, is_numpy, to_int, to_scalar};
use crate::torch_function::intercept;
use crate::{Object, is_list, type_name};

#[pymethods]
impl PyTensor {
    fn __getitem__<'py>(this: &Bound<'py, Self>, key: &Object<'py>) -> PyResult<Object<'py>> {
        if let Some(result) = intercept("__getitem__", &[this, key])? {
            return Ok(result);
        }
        let x = &tensor_of(this);
        let subscript = read_subscript(key, x.device())?;
        let result = compute(key.py(), &operands(x, &subscript), || {
            let result = x.at(&subscript)?;
            // Even `x[...]` is another tensor than `x`.
            if result.is(x) { alias(x) } else { Ok(result) }
        })?;
        wrap(key.py(), result)
    }

    fn __setitem__<'py>(
        this: &Bound<'py, Self>,
        key: &Object<'py>,
        value: &Object<'py>,
    ) -> PyResult<()> {
        if intercept("__setitem__", &[this, key, value])?.is_some() {
            return Ok(());
        }
        let x = &tensor_of(this);
        let subscript = read_subscript(key, x.device())?;
        let Some(value) = as_operand(value)? else {
            return Err(PyTypeError::new_err(format!(
                "cannot assign a `{}` to a tensor's elements.\nExpected a Tensor or a number.",
                type_name(value)
            )));
        };
        compute(key.py(), &operands(x, &subscript), || {
            x.assign(&subscript, &value)
        })
    }

    fn __delitem__(&self, _key: &Object) -> PyResult<()> {
        Err(PyTypeError::new_err(
            "a tensor's elements cannot be deleted.\nIndex those to keep.",
        ))
    }
}

fn operands<'a>(x: &'a Tensor, subscript: &'a [Index]) -> Vec<Value<'a>> {
    let indices = subscript.iter().filter_map(|entry| match entry {
        Index::Tensor(indices) => Some(indices),
        _ => None,
    });
    indices.chain([x]).map(Value::from).collect()
}

fn read_subscript(key: &Object, device: Device) -> PyResult<Vec<Index>> {
    if let Ok(entries) = key.cast::<PyTuple>() {
        return entries
            .iter()
            .map(|entry| beside(read_entry(&entry)?, device))
            .collect();
    }
    match key.cast::<PyList>() {
        Ok(list) if stands_for_tuple(list)? => {
            let advice = c"indexing by a list of lists, slices or tensors is deprecated.\n\
                           Write `x[tuple(list)]`, which is what it means here.";
            PyErr::warn(key.py(), &key.py().get_type::<PyUserWarning>(), advice, 1)?;
            read_subscript(list.to_tuple().as_any(), device)
        }
        _ => Ok(vec![beside(read_entry(key)?, device)?]),
    }
}

/// PyTorch keeps an old rule of NumPy's: a short list that holds more than numbers is a tuple.
fn stands_for_tuple(list: &Bound<PyList>) -> PyResult<bool> {
    for item in list.iter().filter(|_| list.len() < 32) {
        if to_scalar(&item)?.is_none() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns the [`Index`] that one entry between square brackets stands for.
///
/// - A [`PySlice`] is a `Slice`. [`read_bound`] reads its attributes `start`, `stop` and `step`. A
///   missing step is 1, and one below 1 is the error [`bad_step`].
/// - `None` is a `NewAxis`, and a [`PyEllipsis`] is an `Ellipsis`.
/// - What [`as_tensor`] takes is a `Tensor`. Anything else that [`to_int`] takes is an `At`.
/// - Anything else that [`is_list_of_indices`] is the `Tensor` that [`read_indices`] makes of it.
/// - The rest is the error [`bad_entry`].
fn read_entry(entry: &Object) -> PyResult<Index> {
    // exercise: python/subscripts
    let py = entry.py();
    if entry.is_instance_of::<PySlice>() {
        let start = read_bound(&entry.getattr(intern!(py, "start"))?)?;
        let end = read_bound(&entry.getattr(intern!(py, "stop"))?)?;
        let step = read_bound(&entry.getattr(intern!(py, "step"))?)?.unwrap_or(1);
        if step < 1 {
            return Err(bad_step(step));
        }
        Ok(Index::Slice { start, end, step })
    } else if entry.is_none() {
        Ok(Index::NewAxis)
    } else if entry.is_instance_of::<PyEllipsis>() {
        Ok(Index::Ellipsis)
    } else if let Some(indices) = as_tensor(entry) {
        Ok(Index::Tensor(indices))
    } else if let Some(place) = to_int(entry)? {
        Ok(Index::At(place))
    } else if is_list_of_indices(entry)? {
        Ok(Index::Tensor(read_indices(entry)?))
    } else {
        Err(bad_entry(entry))
    }
    // end exercise
}

fn bad_step(step: i64) -> PyErr {
    PyValueError::new_err(format!(
        "a slice's step is {step}.\nExpected a positive one. To reverse, use `flip`."
    ))
}

fn bad_entry(entry: &Object) -> PyErr {
    PyIndexError::new_err(format!(
        "cannot index a tensor by a `{}`.\nExpected integers, slices, `...`, None, lists or tensors.",
        type_name(entry)
    ))
}

fn read_indices(list: &Object) -> PyResult<Tensor> {
    let package = list.py().import("minitorch")?;
    let arguments = (list, list.py().None(), "cpu");
    let Handle(indices) = package.call_method1("as_tensor", arguments)?.extract()?;
    // An empty list has no number to take its dtype from.
    if indices.numel() == 0 && indices.dtype() == defaults::in_place_of(DType::F32) {
        return guarded(|| indices.to_dtype(DType::I64));
    }
    Ok(indices)
}

fn is_list_of_indices(entry: &Object) -> PyResult<bool> {
    Ok(is_list(entry)
        || entry.is_instance_of::<PyRange>()
        || entry.is_instance_of::<PyBool>()
        || is_numpy(entry, "ndarray")?)
}

/// Indices on the CPU may index a tensor on a GPU.
fn beside(entry: Index, device: Device) -> PyResult<Index> {
    let Index::Tensor(indices) = entry else {
        return Ok(entry);
    };
    let is_left_behind =
        indices.device() == Device::Cpu && !matches!(device, Device::Cpu | Device::Meta);
    let must_move = is_left_behind && (indices.dim() > 0 || indices.dtype() == DType::Bool);
    if must_move {
        return guarded(|| indices.to_device(device)).map(Index::Tensor);
    }
    Ok(Index::Tensor(indices))
}

/// Reads one of a slice's three numbers, which may be `None`.
fn read_bound(bound: &Object) -> PyResult<Option<i64>> {
    if bound.is_none() {
        return Ok(None);
    }
    match bound.extract::<i64>() {
        // Bounds are clamped, however far out they are.
        Err(error) if error.is_instance_of::<PyOverflowError>(bound.py()) => {
            Ok(Some(if bound.lt(0)? { -i64::MAX } else { i64::MAX }))
        }
        result => result.map(Some),
    }
}
