//! The functions behind layers and losses, PyTorch's `nn.functional`. Most are composed of others.
//!
//! Those that sum convert half-precision operands to `float32` first, and round once at the end.

mod attention;
pub(crate) mod classes;
mod conv;
mod cross_entropy;
mod dropout;
mod embedding;
mod linear;
mod losses;
pub(crate) mod mean_cross_entropy;
pub(crate) mod norm;
pub(crate) mod norm_backward;
pub(crate) mod operands;
mod pad;
pub(crate) mod pool;
pub(crate) mod slide;
mod windows;

pub use windows::{WindowKernels, register_windows};

use super::Operators;

pub fn register(ops: &Operators) {
    attention::register(ops);
    conv::register(ops);
    cross_entropy::register(ops);
    dropout::register(ops);
    embedding::register(ops);
    linear::register(ops);
    losses::register(ops);
    mean_cross_entropy::register(ops);
    norm::register(ops);
    norm_backward::register(ops);
    pad::register(ops);
    pool::register(ops);
}
