//! More linear algebra.

pub(crate) mod distances;
mod einsum;
mod elimination;
mod equation;
mod factorisations;
mod matrices;
mod norms;
mod products;
mod singular_values;
mod sums;

use crate::ops::Operators;

pub(super) fn register(ops: &Operators) {
    distances::register(ops);
    einsum::register(ops);
    elimination::register(ops);
    factorisations::register(ops);
    norms::register(ops);
    products::register(ops);
    singular_values::register(ops);
    sums::register(ops);
}
