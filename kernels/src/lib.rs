//! Raw compute on slices and device buffers. Nothing here knows what a `Tensor` is.
//!
//! `work` describes a piece of work; `cpu` and `cuda` each carry it out.
//!
//! `unsafe` is allowed only in the modules that `cpu`, `cpu::simd` and `cuda` mark.

#![deny(unsafe_code)]
#![cfg_attr(clippy, warn(missing_debug_implementations))]

pub mod cache;
mod error;
pub mod observer;
mod range_check;
#[cfg(feature = "cpu-kernels")]
mod scoped;
mod unsolved;

#[cfg(feature = "dtypes")]
pub mod element;
#[cfg(feature = "dtypes")]
pub mod work;

#[cfg(feature = "cpu-kernels")]
pub mod cpu;

#[cfg(feature = "cuda-kernels")]
pub mod cuda;

pub use error::{Error, ErrorKind, Result};
pub use range_check::RangeCheck;
#[doc(hidden)]
pub use unsolved::unsolved;
