//! Chapter 13: matrix multiplication on the GPU.

#[path = "../support/device_arrays.rs"]
mod arrays;
#[path = "../support/infinities.rs"]
mod infinities;
#[path = "../support/cuda.rs"]
mod support;

mod descriptions;
mod products;

mod aligned;
mod choose;
mod coalesced;
mod cublas;
mod naive;
mod registers;
mod shared;
mod slabs;
mod together;
mod vectors;
mod warps;
