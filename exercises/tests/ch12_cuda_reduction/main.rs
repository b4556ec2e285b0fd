//! Chapter 12: sums and softmax on the GPU.

#[path = "../support/device_arrays.rs"]
mod arrays;
#[path = "../support/cuda.rs"]
mod support;

mod rows;
mod sums;

mod atomic;
mod feedback;
mod sequential;
mod shuffle;
mod softmax;
mod softmax_registers;
mod together;
mod tree;
mod vectors;
