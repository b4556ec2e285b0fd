//! GPUs: which there are, and their streams, events and graphs.

#[cfg(feature = "guards")]
pub use minitorch_kernels::cuda::on_stream;
pub use minitorch_kernels::cuda::{
    Event, Stream, backend, current_device, current_stream, device_count, memory_allocated,
    on_device, set_device, set_stream, synchronize,
};
#[cfg(feature = "allocator")]
pub use minitorch_kernels::cuda::{Graph, is_capturing};

/// Returns whether there is a GPU to use. If not, the error of [`device_count`] says why.
pub fn is_available() -> bool {
    device_count().is_ok_and(|count| count > 0)
}
