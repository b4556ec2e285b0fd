//! Operators such as `t_`, which in PyTorch change a tensor's own sizes and strides.
//!
//! A Rust tensor's layout never changes. So we call the view operator, and the caller's Python
//! object then comes to stand for the view.

use minitorch::autograd::{GradModeGuard, is_grad_enabled};
use minitorch::dispatch::{Operator, Outputs, Value};
use minitorch::{Result, Tensor, ensure};
use pyo3::prelude::*;
use smallvec::smallvec;

use crate::errors::guarded;
use crate::tensor::rebind;

pub(super) fn run(py: Python, view: &Operator, values: &[Value]) -> PyResult<Outputs> {
    let x = &values[0].tensors()[0];
    let new = guarded(|| replacement(view, x, values))?;
    rebind(py, x, new.clone())?;
    Ok(smallvec![new])
}

/// Returns the tensor that is to take the place of `x`, which is the first of `values`.
fn replacement(view: &Operator, x: &Tensor, values: &[Value]) -> Result<Tensor> {
    if x.requires_grad() && !is_grad_enabled() {
        // As with `x.data = view`, a parameter stays a leaf that requires grad.
        return x.with_data(&view.call(values)?[0]);
    }
    ensure!(
        !(x.requires_grad() && x.is_leaf()),
        Runtime,
        "{0}_: a leaf that requires grad cannot be changed in place.\n\
         Use `{0}`, or call it inside `no_grad`.",
        view.schema().short_name()
    );
    // A view that was made inside `no_grad` would refuse later writes, which `x` did not.
    let _recording = GradModeGuard::new(true);
    let new = view.call(values)?.remove(0);
    if x.requires_grad() && x.retains_grad() {
        new.retain_grad()?;
    }
    Ok(new)
}
