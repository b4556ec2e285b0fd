//! `minitorch.float32`, `minitorch.channels_last` and their kin. There is one object for each.

use minitorch::dtype::{self, Category, category};
use minitorch::{DType, MemoryFormat};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyComplex, PyFloat, PyInt};

use crate::Object;
use crate::errors::guarded;

/// The type of a tensor's elements.
#[pyclass(name = "dtype", module = "minitorch", frozen)]
pub struct PyDType(pub DType);

#[pymethods]
impl PyDType {
    #[getter]
    fn is_floating_point(&self) -> bool {
        category(self.0) == Category::Float
    }

    #[getter]
    fn is_complex(&self) -> bool {
        category(self.0) == Category::Complex
    }

    #[getter]
    fn is_signed(&self) -> bool {
        !matches!(self.0, DType::Bool | DType::U8)
    }

    #[getter]
    fn itemsize(&self) -> usize {
        self.0.size()
    }

    fn __repr__(&self) -> String {
        format!("torch.{}", self.0)
    }

    /// A name tells `pickle` and `copy` to look the object up.
    fn __reduce__(&self) -> &'static str {
        self.0.name()
    }
}

/// Returns the one object of `dtype`.
pub fn from_dtype(py: Python<'_>, dtype: DType) -> PyResult<Object<'_>> {
    static OBJECTS: PyOnceLock<Vec<Py<PyDType>>> = PyOnceLock::new();
    let make = || {
        DType::ALL
            .iter()
            .map(|&dtype| Py::new(py, PyDType(dtype)))
            .collect()
    };
    let objects = OBJECTS.get_or_try_init(py, make)?;
    Ok(objects[dtype as usize].bind(py).clone().into_any())
}

/// Returns the dtype that `object` is. Python's `float` stands for `float64`, and so on.
pub fn to_dtype(object: &Object) -> Option<DType> {
    if let Ok(dtype) = object.cast::<PyDType>() {
        return Some(dtype.get().0);
    }
    let py = object.py();
    let builtins = [
        (py.get_type::<PyBool>(), DType::Bool),
        (py.get_type::<PyInt>(), DType::I64),
        (py.get_type::<PyFloat>(), DType::F64),
        (py.get_type::<PyComplex>(), DType::C128),
    ];
    let (_, dtype) = builtins.into_iter().find(|(class, _)| class.is(object))?;
    Some(dtype)
}

/// Returns the dtype that PyTorch and NumPy call `name`.
pub fn named(name: &str) -> PyResult<DType> {
    if let Some(&dtype) = DType::ALL.iter().find(|dtype| dtype.name() == name) {
        return Ok(dtype);
    }
    let names: Vec<_> = DType::ALL.iter().map(|dtype| dtype.name()).collect();
    let names = names.join(", ");
    Err(PyTypeError::new_err(format!(
        "minitorch has no dtype {name}.\nConvert to one of {names}."
    )))
}

/// The order in which a tensor's dimensions lie in storage.
#[pyclass(name = "memory_format", module = "minitorch", frozen)]
pub struct PyMemoryFormat(pub MemoryFormat, &'static str);

const FORMATS: [PyMemoryFormat; 3] = [
    PyMemoryFormat(MemoryFormat::Contiguous, "contiguous_format"),
    PyMemoryFormat(MemoryFormat::ChannelsLast, "channels_last"),
    PyMemoryFormat(MemoryFormat::Preserve, "preserve_format"),
];

#[pymethods]
impl PyMemoryFormat {
    fn __repr__(&self) -> String {
        format!("torch.{}", self.1)
    }

    fn __reduce__(&self) -> &'static str {
        self.1
    }
}

/// Returns the one object of `format`.
pub fn from_format(py: Python<'_>, format: MemoryFormat) -> PyResult<Object<'_>> {
    let name = FORMATS
        .iter()
        .find(|known| known.0 == format)
        .map_or("", |known| known.1);
    py.import("minitorch._C")?.getattr(name)
}

/// Returns the dtype with a name, such as "float32".
#[pyfunction]
fn dtype_named<'py>(py: Python<'py>, name: &str) -> PyResult<Object<'py>> {
    from_dtype(py, named(name)?)
}

/// Returns the dtype that `object` stands for.
#[pyfunction]
fn as_dtype<'py>(object: &Object<'py>) -> PyResult<Object<'py>> {
    let Some(dtype) = to_dtype(object) else {
        let message =
            format!("`dtype` is {object:?}.\nExpected one of minitorch's, such as `float32`.");
        return Err(PyTypeError::new_err(message));
    };
    from_dtype(object.py(), dtype)
}

/// Returns the dtype in which two dtypes meet.
#[pyfunction]
fn promote_types<'py>(py: Python<'py>, type1: &PyDType, type2: &PyDType) -> PyResult<Object<'py>> {
    from_dtype(py, guarded(|| Ok(dtype::promote_types(type1.0, type2.0)))?)
}

/// Returns whether a result of one dtype may be written to a tensor of another.
#[pyfunction]
fn can_cast(from_: &PyDType, to: &PyDType) -> PyResult<bool> {
    guarded(|| Ok(dtype::can_cast(from_.0, to.0)))
}

#[pyfunction]
fn float_limits(of: &PyDType) -> PyResult<(f64, f64, f64)> {
    guarded(|| dtype::finfo(of.0)).map(|info| (info.eps, info.max, info.smallest_normal))
}

#[pyfunction]
fn integer_limits(of: &PyDType) -> PyResult<(i64, i64)> {
    guarded(|| dtype::iinfo(of.0)).map(|info| (info.min, info.max))
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PyDType>()?;
    module.add_class::<PyMemoryFormat>()?;
    for &dtype in DType::ALL {
        module.add(dtype.name(), from_dtype(module.py(), dtype)?)?;
    }
    for format in FORMATS {
        module.add(format.1, format)?;
    }
    crate::add_functions!(module, dtype_named, as_dtype, promote_types, can_cast);
    crate::add_functions!(module, float_limits, integer_limits);
    Ok(())
}
