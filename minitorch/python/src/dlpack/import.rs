//! Borrowing another library's memory.

use std::ptr::NonNull;

use minitorch::layout::{Layout, MAX_DIMS};
use minitorch::storage::{Buffer, Storage};
use minitorch::{DType, Device, Result, Tensor, bail, cuda, ensure};
use minitorch_kernels::cuda::DeviceBuffer;
use pyo3::exceptions::{PyBufferError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::abi::{self, Legacy, Managed, Versioned};
use super::capsule::claim;
use super::require_real_gpu;
use crate::dtype::named;
use crate::errors::guarded;
use crate::gil::wait;
use crate::tensor::PyTensor;

/// What CUDA aligns every allocation to, and what our kernels expect of a storage.
const CUDA_ALIGNMENT: usize = 256;

/// Returns the layout, from position 0, that DLPack's `shape` and `strides` describe.
///
/// No strides stand for row-major ones. Our strides cannot be negative, so a negative one is the
/// error [`reversed`], unless it is never stepped along: if its dimension has size 1, or if there are
/// no elements at all, any stride will do in its place. Every other stride is kept.
fn layout(shape: &[usize], strides: Option<&[i64]>) -> Result<Layout> {
    // exercise: python/strides
    let Some(strides) = strides else {
        return Layout::contiguous(shape);
    };
    let convert = |(dim, &stride): (usize, &i64)| match usize::try_from(stride) {
        Ok(stride) => Ok(stride),
        Err(_) if shape[dim] == 1 || shape.contains(&0) => Ok(1),
        Err(_) => Err(reversed(dim, stride)),
    };
    let strides = strides
        .iter()
        .enumerate()
        .map(convert)
        .collect::<Result<Vec<_>>>()?;
    Layout::new(shape, &strides, 0)
    // end exercise
}

#[allow(dead_code, reason = "an exercise calls it")]
fn reversed(dim: usize, stride: i64) -> minitorch::Error {
    let message = format!(
        "dimension {dim} of the array has the negative stride {stride}, which a tensor cannot.\n\
         Pass a copy of it: `array.copy()`."
    );
    minitorch::Error::new(minitorch::ErrorKind::Value, message)
}

/// Returns a tensor over a DLPack capsule's memory or, with the reason, over a copy of it.
#[pyfunction]
pub fn from_capsule(capsule: &Bound<PyCapsule>) -> PyResult<(PyTensor, Option<&'static str>)> {
    if capsule.is_valid_checked(Some(Versioned::NAME)) {
        import::<Versioned>(capsule)
    } else if capsule.is_valid_checked(Some(Legacy::NAME)) {
        import::<Legacy>(capsule)
    } else {
        Err(PyRuntimeError::new_err(
            "from_dlpack: the capsule has been used already, or is not DLPack's.\nAsk for a new one.",
        ))
    }
}

fn import<M: Managed>(capsule: &Bound<PyCapsule>) -> PyResult<(PyTensor, Option<&'static str>)> {
    let py = capsule.py();
    let loan = claim::<M>(capsule)?;
    let Some(described) = loan.managed().description() else {
        return Err(PyBufferError::new_err(
            "the capsule is of a DLPack version other than 1.",
        ));
    };
    let dtype = named(&described.dtype.name())?;
    let layout = guarded(|| {
        let dims = usize::try_from(described.ndim).unwrap_or(usize::MAX);
        ensure!(
            dims <= MAX_DIMS,
            Value,
            "got {} dimensions.\nExpected 0 to {MAX_DIMS}.",
            described.ndim
        );
        let read = |list: *const i64| match dims {
            0 => Some(&[][..]),
            // SAFETY: the producer promises `ndim` numbers in each list, for as long as the loan.
            _ => (!list.is_null()).then(|| unsafe { std::slice::from_raw_parts(list, dims) }),
        };
        let sizes = |shape: &[i64]| shape.iter().map(|&size| size.try_into().ok()).collect();
        let shape: Option<Vec<usize>> = read(described.shape).and_then(sizes);
        let Some(shape) = shape else {
            bail!(Value, "the capsule's sizes are missing or negative.")
        };
        layout(&shape, read(described.strides))
    })?;
    let device = match described.device_type {
        abi::CPU | abi::CUDA_HOST => Device::Cpu,
        abi::CUDA => Device::Cuda(described.device_id as usize),
        other => {
            return Err(PyBufferError::new_err(format!(
                "minitorch has no device of DLPack type {other}.\nMove the array to the CPU first."
            )));
        }
    };
    let address = described
        .data
        .expose_provenance()
        .wrapping_add(described.byte_offset as usize);
    let is_read_only = loan.managed().is_read_only();
    // A deleter takes the GIL, which a thread that drops a tensor under a lock must not wait for.
    // Inside a Python object, the loan ends only when PyO3 has the GIL anyway.
    let owner = PyCapsule::new_with_value(py, loan, c"minitorch.loan")?.unbind();
    let memory = Borrowed {
        address,
        layout,
        dtype,
        is_read_only,
        owner,
    };
    let (tensor, why_copied) = wait(py, || match device {
        _ if memory.layout.numel() == 0 => {
            Ok((Tensor::allocate(memory.layout, dtype, device)?, None))
        }
        Device::Cuda(index) => memory.on_gpu(index),
        _ => memory.on_host(),
    })?;
    Ok((tensor.into(), why_copied))
}

/// A tensor and, if it is a copy, the reason.
type Imported = (Tensor, Option<&'static str>);

/// Elements that stay valid for as long as `owner` lives.
struct Borrowed {
    address: usize,
    layout: Layout,
    dtype: DType,
    is_read_only: bool,
    owner: Py<PyCapsule>,
}

impl Borrowed {
    fn nbytes(&self) -> Result<usize> {
        let nbytes = self.layout.span().end.saturating_mul(self.dtype.size());
        ensure!(
            self.address != 0 && nbytes <= isize::MAX as usize,
            Value,
            "the capsule describes memory that cannot exist: {nbytes} bytes at {:#x}.",
            self.address
        );
        Ok(nbytes)
    }

    fn on_host(self) -> Result<Imported> {
        let nbytes = self.nbytes()?;
        let alignment = minitorch::dtype::with_element_type!(self.dtype, T => align_of::<T>());
        let why_copied = if self.is_read_only {
            Some("read-only")
        } else if !self.address.is_multiple_of(alignment) {
            Some("misaligned")
        } else {
            None
        };
        let data = NonNull::new(std::ptr::with_exposed_provenance_mut(self.address));
        let data = data.expect("`nbytes` refuses the address 0");
        // SAFETY: the producer promises the bytes while the owner lives, and read-only ones are
        // only copied. The buffer becomes a storage at once, and if the bytes are ours, the export
        // has exposed them. Keeping the other library's threads off them is the user's part, as it
        // is with any shared array.
        let buffer = unsafe { Buffer::foreign(data, nbytes, Box::new(self.owner)) };
        let mut storage = Storage::from(buffer);
        if why_copied.is_some() {
            let mut copy = Buffer::new(0)?;
            storage.read(0, nbytes, |bytes| copy.extend(bytes))?;
            storage = Storage::from(copy);
        }
        let tensor = Tensor::from_storage(storage, self.layout, self.dtype)?;
        Ok((tensor, why_copied))
    }

    fn on_gpu(self, device: usize) -> Result<Imported> {
        require_real_gpu()?;
        let nbytes = self.nbytes()?;
        let size = self.dtype.size();
        let lead = self.address % CUDA_ALIGNMENT;
        ensure!(
            lead.is_multiple_of(size),
            Value,
            "the array is misaligned.\nPass a copy of it."
        );
        // The producer's kernels may still be queued, on streams that we know nothing of.
        cuda::synchronize(device)?;
        let start = (self.address - lead) as u64;
        // SAFETY: the producer promises the bytes while the owner lives, and those that lead up to
        // them lie in the same aligned allocation.
        let buffer =
            unsafe { DeviceBuffer::foreign(device, start, lead + nbytes, Box::new(self.owner)) }?;
        let layout = Layout::new(self.layout.sizes(), self.layout.strides(), lead / size)?;
        let tensor = Tensor::from_storage(Storage::from(buffer), layout, self.dtype)?;
        if self.is_read_only {
            return Ok((tensor.deep_clone()?, Some("read-only")));
        }
        Ok((tensor, None))
    }
}
