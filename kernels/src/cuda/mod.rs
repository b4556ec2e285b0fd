//! Kernels for NVIDIA GPUs: CUDA C++ in `.cu` files, compiled at run time, and their launchers.
//!
//! Work is queued on a [`Stream`] and runs later, so a kernel's fault is reported by a later call
//! that waits, such as [`DeviceBuffer::read`] or [`synchronize`].

mod backend;
#[allow(unsafe_code, reason = "it calls the driver")]
mod buffer;
mod device;
#[allow(unsafe_code, reason = "it calls the driver")]
mod driver;
mod event;
#[allow(unsafe_code, reason = "it calls the driver")]
mod graph;
mod grid;
#[allow(unsafe_code, reason = "it calls the driver")]
mod kernel;
#[allow(unsafe_code, reason = "it launches kernels")]
mod map;
#[allow(unsafe_code, reason = "it launches kernels")]
mod random;
mod stream;

#[cfg(feature = "cuda-reduction")]
#[allow(unsafe_code, reason = "it launches kernels")]
mod reduce;

#[cfg(feature = "cuda-gemm")]
#[allow(unsafe_code, reason = "it launches kernels")]
mod gemm;

#[cfg(feature = "inplace")]
#[allow(unsafe_code, reason = "it launches kernels")]
mod index;

#[cfg(feature = "guards")]
mod guards;

#[cfg(feature = "nn")]
#[allow(unsafe_code, reason = "it launches kernels")]
mod window;

#[cfg(feature = "tensor-cores")]
#[allow(unsafe_code, reason = "it launches kernels")]
mod tensor_cores;

#[cfg(feature = "fusion")]
#[allow(unsafe_code, reason = "it launches kernels")]
mod fused;

pub use backend::{Backend, BackendKind, backend, select_backend};
pub use buffer::{
    DeviceBuffer, empty_cache, memory_allocated, memory_stats, reset_peaks, set_cache_limit,
};
pub use device::{current_device, device_count, on_device, properties, set_device, synchronize};
pub use driver::simulator::count_launches;
pub use driver::{DevicePointer, Header, Properties, Source};
pub use event::Event;
pub use graph::{Graph, is_capturing};
pub use grid::Grid;
pub use kernel::{Argument, Kernel};
pub use map::{MapKernel, add, map, plan};
pub use minitorch_sim::{Counts, Profile};
pub use random::{Generator, manual_seed, random};
pub use stream::{Stream, current_stream, set_stream};

#[cfg(feature = "cuda-reduction")]
pub use reduce::{SoftmaxRung, SumRung, pass, reduce, softmax};

#[cfg(feature = "cuda-gemm")]
pub use gemm::{
    BlasCall, BlasOperand, DeviceMatrix, Factor, GemmRung, Product, allow_cublas, batched_gemm,
    gemm,
};

#[cfg(feature = "inplace")]
pub use index::{argsort, gather, scan, scatter};

#[cfg(feature = "guards")]
pub use guards::on_stream;

#[cfg(feature = "nn")]
pub use window::{max_pool, unfold, unpool};

#[cfg(feature = "tensor-cores")]
pub use tensor_cores::{TensorRung, half_gemm, limit_tensor_rung, multiplies_halves};

#[cfg(feature = "fusion")]
pub use {fused::AdamStep, fused::FusedKernel, fused::source as codegen, reduce::RowKernel};

/// Locks a mutex whose data a panic cannot leave half-changed.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
