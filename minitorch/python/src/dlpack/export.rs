//! Lending a tensor's memory.

use std::ptr::NonNull;

use minitorch::{Device, Result, Tensor, cuda, ensure};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::abi::{self, DataType, Description, Legacy, Managed, Versioned};
use super::capsule::Loan;
use super::require_real_gpu;
use crate::gil::compute;
use crate::tensor::PyTensor;

/// A managed tensor, and behind it all that it points to.
#[repr(C)]
#[allow(dead_code, reason = "an exercise makes it")]
struct Export<M> {
    managed: M,
    sizes_and_strides: Vec<i64>,
    tensor: Tensor,
}

#[pymethods]
impl PyTensor {
    /// Returns the address of the first element, or 0 if there is none.
    fn data_ptr(&self, py: Python) -> PyResult<usize> {
        let x = &self.handle();
        compute(py, &[x.into()], || address(x))
    }

    /// Returns a DLPack capsule. On a GPU it first waits for the work on the current stream.
    fn _to_capsule<'py>(
        &self,
        py: Python<'py>,
        versioned: bool,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        let x = &self.handle();
        let (tensor, address) = compute(py, &[x.into()], || {
            ensure!(
                x.has_data(),
                Runtime,
                "a meta or fake tensor has no memory to share."
            );
            x.check_resolved()?;
            let address = address(x)?;
            if let Device::Cuda(index) = x.device() {
                require_real_gpu()?;
                cuda::current_stream(index)?.synchronize()?;
            }
            Ok((x.detach()?, address))
        })?;
        if versioned {
            lend::<Versioned>(tensor, address).into_capsule(py)
        } else {
            lend::<Legacy>(tensor, address).into_capsule(py)
        }
    }
}

/// Returns the address of the first element of `x`, or 0 if it has no elements or no memory.
///
/// `x.storage().expose()` gives the address of the storage's first byte, if it has memory.
fn address(x: &Tensor) -> Result<usize> {
    // exercise: python/address
    if x.numel() == 0 {
        return Ok(0);
    }
    let Some(start) = x.storage().expose()? else {
        return Ok(0);
    };
    Ok(start + x.layout().offset() * x.dtype().size())
    // end exercise
}

/// Returns a loan of `tensor`, whose first element is at `address`.
///
/// The loan points to an [`Export`] on the heap, made by `Box::new` and leaked, which [`delete`]
/// frees. Its `managed` is `M::new` of a [`Description`] and that deleter. In the description, `data`
/// is `address` and `byte_offset` is 0, [`DataType::of`] and [`device_codes`] give the codes, and
/// `shape` and `strides` point into the export's own `sizes_and_strides`.
fn lend<M: Managed>(tensor: Tensor, address: usize) -> Loan<M> {
    // exercise: python/lend
    let numbers = tensor.sizes().iter().chain(tensor.strides());
    let sizes_and_strides: Vec<i64> = numbers.map(|&number| number as i64).collect();
    let (sizes, strides) = sizes_and_strides.split_at(tensor.dim());
    let (device_type, device_id) = device_codes(tensor.device());
    let description = Description {
        data: std::ptr::with_exposed_provenance_mut(address),
        device_type,
        device_id,
        ndim: tensor.dim() as i32,
        dtype: DataType::of(tensor.dtype()),
        shape: sizes.as_ptr(),
        strides: strides.as_ptr(),
        byte_offset: 0,
    };
    let export = Export {
        managed: M::new(description, delete::<M>),
        sizes_and_strides,
        tensor,
    };
    // SAFETY: an export begins with its managed tensor, and only `delete` frees it.
    unsafe { Loan::new(NonNull::from(Box::leak(Box::new(export))).cast()) }
    // end exercise
}

/// Returns DLPack's `device_type` and `device_id`.
fn device_codes(device: Device) -> (i32, i32) {
    match device {
        Device::Cuda(index) => (abi::CUDA, index as i32),
        _ => (abi::CPU, 0),
    }
}

unsafe extern "C" fn delete<M>(managed: *mut M) {
    // SAFETY: `lend` leaked this box, and a deleter is called once.
    let export = unsafe { Box::from_raw(managed.cast::<Export<M>>()) };
    if let Device::Cuda(index) = export.tensor.device() {
        // The consumer's kernels may still be queued, on streams that we know nothing of.
        let _reported_later = cuda::synchronize(index);
    }
}
