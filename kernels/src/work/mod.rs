//! Descriptions of work, the same for every device.
//!
//! Each is generic over where the bytes are: `&[u8]` and `&mut [u8]` on the CPU, a device buffer
//! on a GPU. Offsets and strides count elements. A kernel trusts none of them: it calls the
//! description's `check` first, so that a wrong stride is a message and never a stray access.

mod function;
mod gemm;
mod map;
mod operand;
mod random;
mod reduce;

#[cfg(feature = "inplace")]
mod lookup;
#[cfg(feature = "inplace")]
mod order;

#[cfg(feature = "nn")]
mod window;

#[cfg(feature = "fusion")]
mod program;

#[cfg(feature = "long-tail")]
mod special;

pub use function::{Comparison, MapOp};
pub use gemm::{Batch, Gemm, Matrix};
#[cfg(feature = "inplace")]
pub(crate) use lookup::Loop;
#[cfg(feature = "inplace")]
pub use lookup::{Gather, Lookup, Scatter};
pub use map::{Input, Map};
pub use operand::{Dense, Memory, Strided, check_bounds};
#[cfg(feature = "inplace")]
pub use order::{ArgSort, Scan};
#[cfg(feature = "fusion")]
pub use program::{Feed, Load, Program, Step, Store, Term};
pub use random::{Distribution, Random};
pub use reduce::{Reduce, ReduceOp, Softmax};
#[cfg(feature = "long-tail")]
pub use special::Special;
#[cfg(feature = "nn")]
pub use window::{MaxPool, Slide, Unfold, Unpool, Windows};
