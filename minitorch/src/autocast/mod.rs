//! Automatic mixed precision: a dispatch key that runs each operator in the dtype that suits it.
//!
//! Inside [`autocast`], products run in a 16-bit dtype and operators that need range or precision
//! in `float32`. The casts are recorded by autograd, so `float32` weights get `float32` gradients.

mod kernel;
mod lists;
mod mode;

pub(crate) use kernel::register;
pub use kernel::{Treatment, treatment};
pub use mode::{AutocastGuard, AutocastState, autocast, autocast_dtype, set_autocast_dtype};
