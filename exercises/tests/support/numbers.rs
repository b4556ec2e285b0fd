//! Small tensors of any dtype on any device, to and from plain numbers.

use minitorch::dtype::encode;
use minitorch::{DType, Device, Result, Scalar, Tensor};

/// Returns a vector of `values`, converted to `dtype` on the CPU and then moved to `device`.
pub fn vector<T: Copy + Into<Scalar>>(values: &[T], dtype: DType, device: Device) -> Tensor {
    let values: Vec<Scalar> = values.iter().map(|&value| value.into()).collect();
    let on_cpu = Tensor::from_buffer(encode(&values, dtype).unwrap(), dtype, &[values.len()]);
    on_cpu.unwrap().to_device(device).unwrap()
}

/// Returns the elements of a result in row-major order, or their real parts.
#[track_caller]
pub fn numbers(result: Result<Tensor>) -> Vec<f64> {
    result
        .unwrap()
        .to_scalars()
        .unwrap()
        .into_iter()
        .map(Scalar::to)
        .collect()
}
