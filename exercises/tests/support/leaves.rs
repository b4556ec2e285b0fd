//! Making leaves, and reading their gradients.

use minitorch::Tensor;

/// Returns a `float64` tensor that requires grad.
pub fn leaf(values: &[f64], sizes: &[usize]) -> Tensor {
    Tensor::from_slice(values, sizes)
        .unwrap()
        .requires_grad_(true)
        .unwrap()
}

/// Returns the elements of a `float64` tensor's gradient; none if it has none.
pub fn grad_of(x: &Tensor) -> Vec<f64> {
    x.grad()
        .map(|grad| grad.to_vec().unwrap())
        .unwrap_or_default()
}
