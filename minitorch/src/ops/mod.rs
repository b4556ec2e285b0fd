//! The operators. `native_functions/` declares them; they are called as methods of
//! [`Tensor`](crate::Tensor).
//!
//! Each module checks its operators' arguments and shapes their results once, for all devices. A
//! device supplies only the last step, a function that computes, and its module in `backend` joins
//! the two.

mod arguments;
mod arithmetic;
pub(crate) mod convert;
pub(crate) mod create;
mod pieces;
pub(crate) mod ranges;
pub(crate) mod returns;
#[allow(
    dead_code,
    reason = "every operator is declared from the start, and later chapters use more"
)]
pub(crate) mod table;
mod unfold;
pub(crate) mod views;

#[cfg(feature = "tensor-iterator")]
pub(crate) mod conjugate;
#[cfg(feature = "tensor-iterator")]
pub(crate) mod copy;
#[cfg(feature = "tensor-iterator")]
pub(crate) mod elementwise;

#[cfg(feature = "cpu-kernels")]
#[allow(dead_code, reason = "some serve the operators of later chapters")]
mod checks;
#[cfg(feature = "cpu-kernels")]
pub mod launch;
#[cfg(feature = "cpu-kernels")]
pub(crate) mod random;

#[cfg(feature = "cpu-reduction")]
mod mean;
#[cfg(feature = "cpu-reduction")]
pub(crate) mod reduce;
#[cfg(feature = "cpu-reduction")]
pub(crate) mod softmax;

#[cfg(feature = "cpu-gemm")]
pub(crate) mod linalg;

#[cfg(feature = "autograd")]
pub(crate) mod join;
#[cfg(feature = "autograd")]
mod memory_format;

#[cfg(feature = "inplace")]
pub(crate) mod index;

#[cfg(feature = "nn")]
pub(crate) mod adam;
#[cfg(feature = "nn")]
pub(crate) mod composites;
#[cfg(feature = "nn")]
pub(crate) mod layers;
#[cfg(feature = "nn")]
pub(crate) mod statistics;
#[cfg(feature = "nn")]
mod variance;
#[cfg(feature = "nn")]
pub(crate) mod variants;

#[cfg(feature = "new-op")]
pub(crate) mod new_op;

#[cfg(feature = "new-op")]
mod entries;

#[cfg(feature = "fusion")]
pub(crate) mod generated;

#[cfg(feature = "long-tail")]
pub(crate) mod long_tail;

pub use arguments::{Int, IntList, OptionalScalar, TensorOrNumber};
#[cfg(feature = "new-op")]
pub use entries::{ENTRIES, Entry};
#[cfg(feature = "nn")]
pub use memory_format::suggested_format;
pub(crate) use table::{Operators, aten};
