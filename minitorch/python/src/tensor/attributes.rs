//! What a tensor can say about itself without an operator.

use minitorch::layout::{Layout, wrap_dim};
use minitorch::ops::suggested_format;
use minitorch::storage::Buffer;
use minitorch::{MemoryFormat, Tensor, ensure};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use super::size::to_size;
use super::{Handle, PyTensor, alias, only_element};
use crate::Object;
use crate::device::PyDevice;
use crate::dtype::{PyDType, PyMemoryFormat, from_dtype};
use crate::errors::guarded;
use crate::gil::compute;
use crate::nested::to_nested;
use crate::number::from_scalar;

#[pymethods]
impl PyTensor {
    /// `Tensor(x)` is a view of `x`. `Tensor([1, 2])` and `Tensor(2, 3)` have the default dtype.
    #[new]
    #[pyo3(signature = (*args))]
    fn new(args: &Bound<PyTuple>) -> PyResult<Self> {
        let tensor = match args.extract() {
            Ok((Handle(tensor),)) => tensor,
            Err(_) => {
                let module = args.py().import("minitorch._legacy")?;
                let Handle(tensor) = module.call_method1("in_default_dtype", args)?.extract()?;
                tensor
            }
        };
        guarded(|| alias(&tensor)).map(Self::from)
    }

    #[getter]
    fn dtype<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        from_dtype(py, self.handle().dtype())
    }

    #[getter]
    fn device(&self) -> PyDevice {
        self.handle().device().into()
    }

    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        to_size(py, self.handle().sizes())
    }

    /// Returns the size of one dimension, or of all.
    #[pyo3(signature = (dim=None))]
    fn size<'py>(&self, py: Python<'py>, dim: Option<i64>) -> PyResult<Object<'py>> {
        match dim {
            Some(dim) => pick(py, self.handle().sizes(), dim),
            None => self.shape(py),
        }
    }

    /// Returns the stride of one dimension, or of all.
    #[pyo3(signature = (dim=None))]
    fn stride<'py>(&self, py: Python<'py>, dim: Option<i64>) -> PyResult<Object<'py>> {
        let x = self.handle();
        match dim {
            Some(dim) => pick(py, x.strides(), dim),
            None => Ok(PyTuple::new(py, x.strides())?.into_any()),
        }
    }

    fn storage_offset(&self) -> usize {
        self.handle().layout().offset()
    }

    fn dim(&self) -> usize {
        self.lock().dim()
    }

    fn numel(&self) -> usize {
        self.lock().numel()
    }

    #[pyo3(signature = (memory_format=None))]
    fn is_contiguous(&self, memory_format: Option<&PyMemoryFormat>) -> PyResult<bool> {
        let format = memory_format.map_or(MemoryFormat::Contiguous, |format| format.0);
        guarded(|| Ok(self.handle().layout().is_contiguous_in(format)))
    }

    /// Returns whether the strides are in the order of `format`, though they may leave gaps.
    fn _follows(&self, format: &PyMemoryFormat) -> bool {
        format.0 == MemoryFormat::Preserve || format.0 == suggested_format(&self.handle())
    }

    /// Returns whether the tensor, or the one that it views, was made inside `inference_mode`.
    fn is_inference(&self) -> bool {
        self.handle().storage().is_inference()
    }

    fn is_conj(&self) -> bool {
        self.handle().is_conj()
    }

    fn is_neg(&self) -> bool {
        self.handle().is_neg()
    }

    #[getter]
    fn _version(&self) -> PyResult<u64> {
        guarded(|| {
            ensure!(
                !self.is_inference(),
                Runtime,
                "a tensor that was made in inference mode has no version.\nUse a `clone` of it."
            );
            Ok(self.handle().storage().version())
        })
    }

    #[getter]
    fn _storage_nbytes(&self) -> usize {
        self.handle().storage().nbytes()
    }

    #[getter]
    fn _storage_id(&self) -> usize {
        self.handle().storage().id()
    }

    /// Returns the only element, as a Python number.
    fn item<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        from_scalar(py, only_element(py, &self.handle())?)
    }

    /// Returns the elements as nested lists.
    fn tolist<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let x = &self.handle();
        to_nested(py, &compute(py, &[x.into()], || x.to_scalars())?, x.sizes())
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let x = &self.handle();
        compute(py, &[x.into()], || Ok(x.to_string()))
    }

    /// Makes this object stand for `other`, history and all.
    fn _become(&self, other: Handle) -> PyResult<()> {
        guarded(|| self.replace(other.0))
    }

    /// Returns a view of the same bytes as another dtype, with no history.
    fn _reinterpret(
        &self,
        dtype: &PyDType,
        sizes: Vec<usize>,
        strides: Vec<usize>,
        offset: usize,
    ) -> PyResult<Self> {
        let x = self.handle();
        let reinterpret = || {
            x.check_resolved()?;
            let layout = Layout::new(&sizes, &strides, offset)?;
            Tensor::from_storage(x.storage().clone(), layout, dtype.0)
        };
        guarded(reinterpret).map(Self::from)
    }

    /// Returns the bytes of the elements, in row-major order.
    fn _to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let x = &self.handle();
        let bytes = compute(py, &[x.into()], || {
            let x = x.detach()?.resolve_conj()?.resolve_neg()?.contiguous()?;
            let size = x.dtype().size();
            let start = if x.numel() == 0 {
                0
            } else {
                x.layout().offset() * size
            };
            x.storage()
                .read(start, x.numel() * size, |bytes| Ok(bytes.to_vec()))
        })?;
        Ok(PyBytes::new(py, &bytes))
    }

    #[staticmethod]
    fn _from_bytes(bytes: &[u8], dtype: &PyDType, sizes: Vec<usize>) -> PyResult<Self> {
        guarded(|| {
            let mut buffer = Buffer::new(bytes.len())?;
            buffer.bytes_mut().copy_from_slice(bytes);
            Tensor::from_buffer(buffer, dtype.0, &sizes).map(Self::from)
        })
    }
}

/// Returns the entry of `numbers` for a dimension, which may count from the end.
fn pick<'py>(py: Python<'py>, numbers: &[usize], dim: i64) -> PyResult<Object<'py>> {
    let number = guarded(|| {
        ensure!(
            !numbers.is_empty(),
            Index,
            "the tensor has no dimensions, so not {dim} either."
        );
        Ok(numbers[wrap_dim(dim, numbers.len())?])
    })?;
    Ok(number.into_pyobject(py)?.into_any())
}
