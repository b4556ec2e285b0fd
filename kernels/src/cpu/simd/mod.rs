//! One instruction, many elements.
//!
//! A kernel is written once, for any `S: Simd`, with [`Vector`]s. [`with_simd!`](crate::with_simd)
//! compiles it once for each instruction set and picks one at run time, so a single binary is fast
//! on every processor.
//!
//! Only the code that is inlined into that macro is compiled with the wider instructions. That is
//! why every function that takes a `simd` or a `Vector` is `#[inline(always)]`: without it the
//! function is still right, but calls out for each instruction. Larger ones ask for it only in
//! optimised builds, with `cfg_attr(not(debug_assertions), ...)`, so that tests build quickly.

mod level;
mod number;
#[allow(unsafe_code, reason = "it calls an intrinsic")]
mod prefetch;
#[allow(unsafe_code, reason = "it calls intrinsics")]
mod stream;
mod vector;

pub use level::{Level, vectorize};
pub use number::{Float, Number};
pub use prefetch::{open_pages, prefetch};
pub use pulp::Simd;
pub(super) use stream::{outgrows_the_caches, stream};
pub use vector::{Mask, Vector};
