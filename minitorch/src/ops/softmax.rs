//! Softmax along any dimension, for kernels that take rows.

use super::{Operators, aten};
use crate::dispatch::Key;
use crate::dtype::{Category, category};
use crate::{Result, Tensor, ensure};

/// A device's part: the softmax, or its logarithm, along the last dimension of contiguous tensors.
pub type SoftmaxKernel = fn(log: bool, input: &Tensor, out: &Tensor) -> Result<()>;

pub fn register(ops: &Operators, key: Key, kernel: SoftmaxKernel) {
    ops.implement(aten::softmax, key, move |(x, dim, dtype)| {
        softmax(kernel, false, &x.to_dtype(dtype.unwrap_or(x.dtype()))?, dim)
    });
    ops.implement(aten::log_softmax, key, move |(x, dim, dtype)| {
        softmax(kernel, true, &x.to_dtype(dtype.unwrap_or(x.dtype()))?, dim)
    });
}

fn softmax(kernel: SoftmaxKernel, log: bool, x: &Tensor, dim: i64) -> Result<Tensor> {
    let dtype = x.dtype();
    ensure!(
        category(dtype) == Category::Float,
        NotImplemented,
        "it is not defined for {dtype}.\nConvert to a floating-point dtype with `to_dtype`."
    );
    let rows = x
        .transpose(dim, -1)?
        .contiguous()?
        .to_dtype(dtype.compute_type())?;
    let out = Tensor::empty_with(rows.sizes(), rows.dtype(), rows.device(), None)?;
    kernel(log, &rows, &out)?;
    out.to_dtype(dtype)?.transpose(dim, -1)?.contiguous()
}
