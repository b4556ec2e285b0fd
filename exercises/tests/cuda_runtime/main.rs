//! What surrounds a launch: cached and foreign memory, and graphs.

#[path = "../support/cuda.rs"]
mod gpu;

mod graphs;
mod memory;
mod refusals;
mod repeats;
mod storage;

use minitorch::dtype::Element;
use minitorch::{Device, Result, Tensor};

const GPU: Device = Device::Cuda(0);

fn on_gpu<T: Element>(values: &[T]) -> Result<Tensor> {
    Tensor::from_slice(values, &[values.len()])?.to_device(GPU)
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T>, words: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(words), "expected `{words}` in: {message}");
}
