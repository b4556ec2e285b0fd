//! Chapter 25: half-precision products on the tensor cores, and autocast.

#[path = "../support/device_arrays.rs"]
mod arrays;
#[path = "../support/infinities.rs"]
mod infinities;
#[path = "../support/cuda.rs"]
mod support;
#[macro_use]
#[path = "../support/test_kernel.rs"]
mod test_kernel;

mod products;

mod cast;
mod copy;
mod finish;
mod fragments;
mod pack;
mod pipeline;
mod reductions;
mod repack;
mod switch;
mod swizzle;
mod tiles;
mod together;
mod treatment;
