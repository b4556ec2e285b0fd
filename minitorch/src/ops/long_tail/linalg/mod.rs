//! More linear algebra.

pub(crate) mod distances;
mod einsum;
mod equation;
mod norms;
mod products;
mod sums;

use crate::ops::Operators;

pub(super) fn register(ops: &Operators) {
    distances::register(ops);
    einsum::register(ops);
    norms::register(ops);
    products::register(ops);
    sums::register(ops);
}
