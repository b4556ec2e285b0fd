//! The back ends. Each is one module with one `register`, which gives the library the device's
//! [`DeviceInterface`] and gives the dispatcher its kernels.

pub(crate) mod meta;

#[cfg(feature = "cpu-kernels")]
pub(crate) mod cpu;

#[cfg(feature = "cuda-kernels")]
pub(crate) mod cuda;

pub use crate::storage::interface::{DeviceEvent, DeviceGenerator, DeviceInterface, DeviceMemory};
