//! A tensor library with PyTorch's architecture, built one chapter at a time.
//!
//! The modules are PyTorch's layers, listed here from the bottom up; each uses only those before
//! it. A cargo feature for each chapter decides how many of them are compiled.

#![deny(unsafe_code)]
#![cfg_attr(clippy, warn(missing_debug_implementations))]

#[cfg(all(feature = "long-tail", not(feature = "python")))]
compile_error!(
    "the feature `long-tail` needs chapter 22.\n\
     Unlock that chapter, or build without the feature."
);

mod device;
mod scope_guard;
#[allow(unsafe_code)]
pub mod storage;

#[cfg(feature = "dtypes")]
pub mod dtype;

#[cfg(feature = "strides")]
pub mod layout;
#[cfg(feature = "strides")]
mod tensor;

#[cfg(feature = "dispatcher")]
pub mod schema;

#[cfg(feature = "dispatcher")]
pub mod dispatch;

#[cfg(feature = "schemas")]
pub mod library;

#[cfg(feature = "tensor-iterator")]
pub mod iterator;

#[cfg(feature = "dispatcher")]
pub mod ops;

#[cfg(feature = "tensor-iterator")]
pub mod backend;
#[cfg(feature = "cuda-kernels")]
pub mod cuda;

#[cfg(feature = "autograd")]
pub mod autograd;

#[cfg(feature = "nn")]
pub mod data;
#[cfg(feature = "nn")]
pub mod mnist;
#[cfg(feature = "nn")]
pub mod nn;
#[cfg(feature = "nn")]
pub mod optim;
#[cfg(feature = "nn")]
pub mod subscript;
#[cfg(feature = "nn")]
pub mod train;

#[cfg(feature = "nn")]
pub mod checkpoint;

#[cfg(feature = "allocator")]
pub mod memory;
#[cfg(feature = "allocator")]
pub mod profiler;

#[cfg(feature = "tensor-cores")]
pub mod autocast;

#[cfg(feature = "fusion")]
pub mod fusion;

#[cfg(feature = "gpt")]
pub mod gpt;

pub mod prelude;

// The one module that knows them all.
#[cfg(feature = "dispatcher")]
mod registry;

#[cfg(feature = "cpu-kernels")]
pub mod random;

// The operators' methods, through which any layer may call an operator without importing it.
#[cfg(feature = "dispatcher")]
mod methods;

#[cfg(feature = "autograd")]
pub use autograd::no_grad;
pub use device::Device;
#[cfg(feature = "dtypes")]
pub use dtype::{DType, Scalar};
#[cfg(feature = "fusion")]
pub use fusion::compile;
#[cfg(feature = "strides")]
pub use layout::MemoryFormat;
#[cfg(feature = "dispatcher")]
pub use methods::options;
pub use minitorch_kernels::observer;
#[doc(hidden)]
pub use minitorch_kernels::unsolved;
pub use minitorch_kernels::{Error, ErrorKind, Result, bail, ensure};
#[cfg(feature = "dispatcher")]
pub use registry::{device_count, dispatcher, manual_seed, synchronize};
pub use scope_guard::ScopeGuard;
#[cfg(feature = "schemas")]
pub use storage::fake_mode;
#[cfg(feature = "strides")]
pub use tensor::Tensor;
