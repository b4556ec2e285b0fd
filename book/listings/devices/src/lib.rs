//! A toy device, added from outside the library. The manual "Adding a device" goes through it.
//!
//! It computes a few functions of `float32`, and leaves the rest to the CPU fallback.

mod kernels;
mod memory;

use minitorch::Result;
use minitorch::backend::Backend;
use minitorch::ops::launch;

// ANCHOR: register
/// Adds the devices `toy:0` and `toy:1`. Call it once, before using them.
pub fn register() -> Result<()> {
    Backend::new("toy", &memory::Toy)
        .map(|op, iter| launch::map(kernels::map, op, iter))
        .gemm(|abc, add| launch::gemm(kernels::gemm, abc, add))
        .operator("aten::sum", kernels::sum)
        .register()
}
// ANCHOR_END: register
