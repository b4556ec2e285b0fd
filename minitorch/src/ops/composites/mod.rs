//! Everyday operators that need no kernel, because other operators can express them.
//!
//! Each file here has a file of the same name in `native_functions/`. Most operators are composed,
//! and get their derivative from their parts. The others are implemented for every backend at once,
//! and have a formula in `autograd/derivatives/composites.rs`, because their parts would give the
//! wrong gradient at a tie or a zero, or would return a view.

mod factories;
mod norms;
mod pointwise;
mod predicates;
mod selection;
mod shapes;
mod vectors;

use super::Operators;

pub fn register(ops: &Operators) {
    factories::register(ops);
    norms::register(ops);
    pointwise::register(ops);
    predicates::register(ops);
    selection::register(ops);
    shapes::register(ops);
    vectors::register(ops);
}
