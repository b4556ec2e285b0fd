//! From a Python object to a value of a schema's type, and back.

use minitorch::dispatch::Value;
use minitorch::library::{Literal, Type};
use minitorch::{Scalar, Tensor};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyNotImplementedError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use smallvec::SmallVec;

use crate::device::{PyDevice, to_device};
use crate::dtype::{PyMemoryFormat, from_dtype, from_format, to_dtype};
use crate::number::{from_scalar, to_int, to_scalar};
use crate::tensor::{Handle, as_tensor, only_element, wrap};
use crate::{Object, is_list};

/// Owns what a [`Value`] borrows. It holds no Python object, so a kernel can run without the GIL.
#[derive(Clone)]
pub enum Argument {
    Plain(Value<'static>),
    Tensor(Tensor),
    Tensors(Vec<Tensor>),
    Ints(SmallVec<[i64; 4]>),
    Floats(Vec<f64>),
    Bools(Vec<bool>),
    Str(String),
}

impl Argument {
    pub fn value(&self) -> Value<'_> {
        match self {
            Self::Plain(value) => *value,
            Self::Tensor(tensor) => Value::Tensor(tensor),
            Self::Tensors(tensors) => Value::Tensors(tensors),
            Self::Ints(numbers) => Value::Ints(numbers),
            Self::Floats(reals) => Value::Floats(reals),
            Self::Bools(truths) => Value::Bools(truths),
            Self::Str(text) => Value::Str(text),
        }
    }

    /// Returns `object` as a `ty`, or `None` if it cannot be one. A helper's exception is passed on.
    ///
    /// | `ty` | Takes | Gives |
    /// |---|---|---|
    /// | `Tensor` | What [`as_tensor`] does | `Self::Tensor` |
    /// | `Int`, `SymInt` | What [`to_int`] does | `Value::Int` |
    /// | `Scalar` | What [`number`] does | `Value::Scalar` |
    /// | `Float` | The same, except a complex number | `Value::Float`, by [`Scalar::to`] |
    /// | `Bool` | What `extract::<bool>` does | `Value::Bool` |
    /// | `Str` | A [`PyString`] | `Self::Str` |
    /// | `DType` | What [`to_dtype`] does | `Value::DType` |
    /// | `Device` | What [`to_device`] does | `Value::Device` |
    /// | `MemoryFormat` | What [`memory_format`] does | Its result |
    /// | `Optional` | Python's `None`, or what the inner type takes | `Value::None`, or as that type |
    /// | `List` | An object that [`is_list`] | The result of [`read_list`](Self::read_list) |
    /// | `List` with a length | Also what [`to_int`] does | The result of [`repeated`] |
    ///
    /// A `Value` goes inside `Self::Plain`. Any other type takes nothing. An error from `extract`
    /// or `cast` is not passed on: it means that the object does not fit.
    pub fn read(object: &Object, ty: &Type) -> PyResult<Option<Self>> {
        // exercise: python/arguments
        let plain = |value: Option<Value<'static>>| Ok(value.map(Self::Plain));
        match ty {
            Type::Tensor => Ok(as_tensor(object).map(Self::Tensor)),
            Type::Optional(_) if object.is_none() => plain(Some(Value::None)),
            Type::Optional(inner) => Self::read(object, inner),
            Type::Int | Type::SymInt => plain(to_int(object)?.map(Value::Int)),
            Type::Scalar => plain(number(object)?.map(Value::Scalar)),
            Type::Float => {
                let real = number(object)?.filter(|number| !matches!(number, Scalar::Complex(_)));
                plain(real.map(|real| Value::Float(real.to())))
            }
            Type::Bool => plain(object.extract().ok().map(Value::Bool)),
            Type::Str => Ok(object
                .cast::<PyString>()
                .ok()
                .map(|text| Self::Str(text.to_string()))),
            Type::DType => plain(to_dtype(object).map(Value::DType)),
            Type::Device => plain(to_device(object)?.map(Value::Device)),
            Type::MemoryFormat => plain(memory_format(object)),
            Type::List(item, _) if is_list(object) => Self::read_list(object, item),
            Type::List(_, Some(length)) => Ok(to_int(object)?.map(|int| repeated(int, *length))),
            _ => Ok(None),
        }
        // end exercise
    }

    /// Returns a list or a tuple whose items should have the type `item`, or `None` if one has not.
    ///
    /// For `Bool` it is `Self::Bools`, and for `Float` it is `Self::Floats`: `extract` reads either
    /// list as a whole. For `Tensor` it is `Self::Tensors`, of what [`as_tensor`] takes. For any other
    /// type it is `Self::Ints`, of what [`to_int`] takes, whose exception is passed on. An empty list
    /// fits every type. An error from `extract` means that the list does not fit.
    fn read_list(list: &Object, item: &Type) -> PyResult<Option<Self>> {
        // exercise: python/lists
        match item {
            Type::Float => Ok(list.extract().ok().map(Self::Floats)),
            Type::Bool => Ok(list.extract().ok().map(Self::Bools)),
            Type::Tensor => {
                let mut tensors = Vec::new();
                for object in list.try_iter()? {
                    let Some(tensor) = as_tensor(&object?) else {
                        return Ok(None);
                    };
                    tensors.push(tensor);
                }
                Ok(Some(Self::Tensors(tensors)))
            }
            _ => {
                let mut ints = SmallVec::new();
                for object in list.try_iter()? {
                    let Some(int) = to_int(&object?)? else {
                        return Ok(None);
                    };
                    ints.push(int);
                }
                Ok(Some(Self::Ints(ints)))
            }
        }
        // end exercise
    }

    /// Returns a schema's default as a `ty`.
    pub fn from_literal(literal: &Literal, ty: &Type) -> Self {
        match (literal, ty) {
            (_, Type::Optional(inner)) => Self::from_literal(literal, inner),
            (&Literal::Int(int), Type::List(_, Some(length))) => repeated(int, *length),
            (&Literal::Int(int), Type::Float) => Self::Plain(Value::Float(int as f64)),
            (&Literal::Int(int), Type::Scalar) => Self::Plain(Value::Scalar(int.into())),
            (&Literal::Float(real), Type::Scalar) => Self::Plain(Value::Scalar(real.into())),
            (&Literal::Bool(truth), Type::Scalar) => Self::Plain(Value::Scalar(truth.into())),
            (&Literal::Int(int), _) => Self::Plain(int.into()),
            (&Literal::Float(real), _) => Self::Plain(real.into()),
            (&Literal::Bool(truth), _) => Self::Plain(truth.into()),
            (&Literal::Constant(constant), _) => Self::Plain(constant.into()),
            (Literal::Str(text), _) => Self::Str(text.clone()),
            (Literal::Ints(ints), _) => Self::Ints(SmallVec::from_slice(ints)),
            _ => Self::Plain(Value::None),
        }
    }
}

fn memory_format(object: &Object) -> Option<Value<'static>> {
    let format = object.cast::<PyMemoryFormat>().ok()?;
    Some(format.get().0.into())
}

/// Returns a list of `length` equal integers.
fn repeated(int: i64, length: u8) -> Argument {
    Argument::Ints(SmallVec::from_elem(int, length.into()))
}

/// As in PyTorch, a 0-d tensor will do for a number, unless its gradient would be lost.
fn number(object: &Object) -> PyResult<Option<Scalar>> {
    let Some(tensor) = as_tensor(object) else {
        return to_scalar(object);
    };
    let is_number = tensor.dim() == 0 && tensor.has_data() && !tensor.would_be_recorded();
    if !is_number {
        return Ok(None);
    }
    only_element(object.py(), &tensor).map(Some)
}

pub fn to_python<'py>(py: Python<'py>, value: Value) -> PyResult<Object<'py>> {
    match value {
        Value::None => Ok(py.None().into_bound(py)),
        Value::Tensor(tensor) => wrap(py, tensor.clone()),
        Value::Tensors(all) => Ok(PyList::new(py, all.iter().cloned().map(Handle))?.into_any()),
        Value::Scalar(number) => from_scalar(py, number),
        Value::Int(int) => int.into_bound_py_any(py),
        Value::Ints(ints) => ints.into_bound_py_any(py),
        Value::Float(real) => real.into_bound_py_any(py),
        Value::Floats(reals) => reals.into_bound_py_any(py),
        Value::Bool(truth) => truth.into_bound_py_any(py),
        Value::Bools(truths) => truths.into_bound_py_any(py),
        Value::Str(text) => text.into_bound_py_any(py),
        Value::DType(dtype) => from_dtype(py, dtype),
        Value::Device(device) => PyDevice::from(device).into_bound_py_any(py),
        Value::MemoryFormat(format) => from_format(py, format),
        _ => Err(PyNotImplementedError::new_err(format!(
            "Python has no form of {value:?}."
        ))),
    }
}
