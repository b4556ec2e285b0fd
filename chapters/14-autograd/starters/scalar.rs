use std::convert::Infallible;

use super::interface::Scalar;

/// Returns a new leaf, whose gradient is 0.
pub fn leaf(value: f64) -> impl Scalar {
    minitorch::unsolved::<Infallible>("autograd/scalar", value)
}
