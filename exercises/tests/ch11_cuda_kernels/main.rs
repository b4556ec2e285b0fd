//! Chapter 11: launching kernels, owning device memory, and elementwise work.

#[path = "../support/device_arrays.rs"]
mod arrays;
#[path = "../support/cuda.rs"]
mod support;
#[macro_use]
#[path = "../support/test_kernel.rs"]
mod test_kernel;

mod elementwise;
mod faults;
mod plans;

mod add;
mod admit;
mod choose;
mod free;
mod grid;
mod launch;
mod relu;
mod split;
mod strided;
mod together;
mod transfer;
mod uniform;
mod vectors;
mod visitors;
