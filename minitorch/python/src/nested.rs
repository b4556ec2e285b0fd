//! Tensors from nested lists, and back.

use minitorch::dtype::{Category, category, checked, default_dtype, encode, promote_types};
use minitorch::layout::{Layout, MAX_DIMS};
use minitorch::{DType, Scalar, Tensor};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PySequence, PyString};

use crate::defaults;
use crate::dtype::{PyDType, named};
use crate::errors::{OutOfMemoryError, guarded};
use crate::number::{from_scalar, is_numpy, to_scalar};
use crate::tensor::{PyTensor, as_tensor, only_element};
use crate::{Object, is_list, type_name};

/// What stands at one place in nested lists.
enum Item<'py> {
    /// A number, with the dtype that it would have alone.
    Number(Scalar, DType),
    List(Vec<Object<'py>>),
}

/// Numbers in row-major order, and the dtype in which they all meet.
#[derive(Default)]
struct Elements {
    numbers: Vec<Scalar>,
    dtype: Option<DType>,
}

/// Appends the numbers in `object` to `elements`, and promotes its dtype by each of theirs.
///
/// `object` should have these `sizes`: with none it is a number, and otherwise a list of `sizes[0]`
/// items that have the rest. [`classify`] tells which it is. The first item, in row-major order,
/// that is not as it should be is the error [`ragged`]. `path` holds the indices that led to `object`.
fn gather(
    object: &Object,
    sizes: &[usize],
    path: &mut Vec<usize>,
    elements: &mut Elements,
) -> PyResult<()> {
    // exercise: python/nested
    match (classify(object)?, sizes.split_first()) {
        (Item::Number(number, dtype), None) => {
            elements.numbers.push(number);
            elements.dtype = Some(promote_types(elements.dtype.unwrap_or(dtype), dtype));
        }
        (Item::List(items), Some((&size, rest))) if items.len() == size => {
            for (index, item) in items.iter().enumerate() {
                path.push(index);
                gather(item, rest, path, elements)?;
                path.pop();
            }
        }
        (item, _) => return Err(ragged(path, &item, sizes)),
    }
    Ok(())
    // end exercise
}

/// Says that `item`, which `path` leads to, should have had these `sizes`.
fn ragged(path: &[usize], item: &Item, sizes: &[usize]) -> PyErr {
    let place: String = path.iter().map(|index| format!("[{index}]")).collect();
    let list = |length: &usize| format!("a list of {length}");
    let got = match item {
        Item::Number(number, dtype) => format!("the {dtype} number {number}"),
        Item::List(items) => list(&items.len()),
    };
    PyValueError::new_err(format!(
        "tensor: the lists are ragged: data{place} is {got}.\nExpected {}, like the first at its depth.",
        sizes.first().map_or("a number".to_owned(), list)
    ))
}

fn classify<'py>(object: &Object<'py>) -> PyResult<Item<'py>> {
    if let Some(tensor) = as_tensor(object) {
        if tensor.numel() != 1 {
            let message = "tensor: a list holds a tensor of several elements.\nUse `stack`.";
            return Err(PyValueError::new_err(message));
        }
        let number = only_element(object.py(), &tensor)?;
        return Ok(Item::Number(number, tensor.dtype()));
    }
    if !is_list(object)
        && let Some(number) = to_scalar(object)?
    {
        let dtype = match object.getattr_opt(pyo3::intern!(object.py(), "dtype"))? {
            Some(numpy_dtype) => named(&numpy_dtype.str()?.to_cow()?)?,
            None => defaults::in_place_of(default_dtype(number)),
        };
        return Ok(Item::Number(number, dtype));
    }
    let is_sequence = object.cast::<PySequence>().is_ok() && !object.is_instance_of::<PyString>();
    if is_sequence || is_numpy(object, "ndarray")? {
        if let Some(ndim) = object.getattr_opt("ndim")?
            && ndim.eq(0)?
        {
            return classify(&object.get_item(())?);
        }
        let mut items = with_room_for(object.len()?)?;
        for item in object.try_iter()? {
            items.push(item?);
        }
        return Ok(Item::List(items));
    }
    Err(PyTypeError::new_err(format!(
        "tensor: the data holds a `{}`.\nExpected numbers, in lists, tuples or arrays.",
        type_name(object)
    )))
}

/// Returns the lengths of the first list at each depth.
fn leading_sizes(data: &Object) -> PyResult<Vec<usize>> {
    let mut sizes = Vec::new();
    let mut first = Some(data.clone());
    while let Some(Item::List(items)) = first.as_ref().map(classify).transpose()? {
        if sizes.len() == MAX_DIMS {
            return Err(PyValueError::new_err(format!(
                "tensor: the lists nest more than {MAX_DIMS} deep.\nDoes one hold itself?"
            )));
        }
        sizes.push(items.len());
        first = items.into_iter().next();
    }
    Ok(sizes)
}

fn with_room_for<T>(count: usize) -> PyResult<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(count).map_err(|_| {
        OutOfMemoryError::new_err(format!(
            "out of memory: a list of {count} items is too long."
        ))
    })?;
    Ok(items)
}

/// Copies a number, or nested lists of numbers, into a tensor on the CPU.
#[pyfunction]
pub fn from_nested(data: &Object, dtype: Option<PyRef<PyDType>>) -> PyResult<PyTensor> {
    let sizes = leading_sizes(data)?;
    let count = guarded(|| Layout::contiguous(&sizes))?.numel();
    let mut elements = Elements {
        numbers: with_room_for(count)?,
        dtype: None,
    };
    gather(data, &sizes, &mut Vec::new(), &mut elements)?;
    let dtype = match dtype {
        Some(given) => given.0,
        None => elements.dtype.unwrap_or(defaults::in_place_of(DType::F32)),
    };
    guarded(|| {
        // As in PyTorch, a float that overflows a floating-point dtype becomes infinite.
        for &number in &elements.numbers {
            if category(dtype) == Category::Integer || matches!(number, Scalar::Complex(_)) {
                checked(number, dtype).map_err(|error| error.in_operator("tensor"))?;
            }
        }
        Tensor::from_buffer(encode(&elements.numbers, dtype)?, dtype, &sizes).map(PyTensor::from)
    })
}

/// Returns lists of these `sizes` that hold `numbers`, or with no sizes the one number.
pub fn to_nested<'py>(
    py: Python<'py>,
    numbers: &[Scalar],
    sizes: &[usize],
) -> PyResult<Object<'py>> {
    let Some((&size, rest)) = sizes.split_first() else {
        return from_scalar(py, numbers[0]);
    };
    let mut items = with_room_for(size)?;
    let each = numbers.len() / size.max(1);
    for index in 0..size {
        items.push(to_nested(py, &numbers[index * each..][..each], rest)?);
    }
    Ok(PyList::new(py, items)?.into_any())
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, from_nested);
    Ok(())
}
