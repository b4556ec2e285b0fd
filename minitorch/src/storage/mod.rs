//! Memory, from a raw allocation up to the bytes that tensors share.
//!
//! An [`Allocator`] hands out an [`Allocation`]; a [`Block`] owns one; a [`Buffer`] grows by
//! changing blocks; a [`Storage`] shares a buffer, and lends its bytes only to closures. All of the
//! library's `unsafe` is in allocators and blocks.

mod align;
pub(crate) mod allocator;
mod block;
mod buffer;
pub(crate) mod cache;
mod claims;
mod data;
mod fake;
mod foreign;
pub(crate) mod inference;
#[allow(dead_code, reason = "later chapters register back ends")]
pub(crate) mod interface;
mod lock;
mod shared;

pub use align::{ALIGNMENT, round_up};
pub use allocator::{AlignedAllocator, Allocation, Allocator};
pub use block::Block;
pub use buffer::Buffer;
pub use cache::CachingAllocator;
pub(crate) use data::Data;
pub use fake::{fake_mode, is_fake_mode, would_have_data};
pub use inference::{is_inference_mode, set_inference_mode};
pub use interface::DeviceMemory;
#[cfg(feature = "cpu-kernels")]
pub(crate) use lock::{Inputs, Outputs, lock};
pub use shared::Storage;
