//! Chapter 12: sums and softmax on the GPU.

#[path = "../support/device_arrays.rs"]
mod arrays;
#[path = "../support/cuda.rs"]
mod support;
#[macro_use]
#[path = "../support/test_kernel.rs"]
mod test_kernel;

mod one_pass;
mod softmaxes;
mod sums;
mod whole;

mod atomic;
mod columns;
mod feedback;
mod fold;
mod lines;
mod pass_grid;
mod passes;
mod rows;
mod sequential;
mod shape;
mod shuffle;
mod softmax;
mod softmax_registers;
mod together;
mod transpose;
mod tree;
mod vectors;
