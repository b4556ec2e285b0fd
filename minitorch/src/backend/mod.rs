//! The back ends. Each is one module with one `register`, which gives the library the device's
//! [`DeviceInterface`] and gives the dispatcher its kernels.
//!
//! Another crate adds a device with a `Backend`. The manual "Adding a device" shows how.

pub(crate) mod meta;

#[cfg(feature = "cpu-kernels")]
pub(crate) mod cpu;

#[cfg(feature = "cuda-kernels")]
pub(crate) mod cuda;

pub use minitorch_kernels::work;

pub use crate::storage::interface::{DeviceEvent, DeviceGenerator, DeviceInterface, DeviceMemory};

#[cfg(feature = "new-op")]
mod private_use;
#[cfg(feature = "new-op")]
pub use {
    crate::ops::elementwise::MapKernel,
    crate::ops::index::Kernels as IndexKernels,
    crate::ops::layers::WindowKernels,
    crate::ops::linalg::GemmKernel,
    crate::ops::random::RandomKernel,
    crate::ops::reduce::ReduceKernel,
    crate::ops::softmax::SoftmaxKernel,
    private_use::{Backend, count_fallbacks},
};
