//! The derivatives of those operators of `ops/long_tail/` that are not composed.

mod activations;
mod linalg;
mod overloads;
mod random;
mod selection;
mod sequence;
mod solvers;
mod special;
mod vision;

use crate::ops::Operators;

pub(super) fn register(ops: &Operators) {
    activations::register(ops);
    linalg::register(ops);
    overloads::register(ops);
    vision::register(ops);
    selection::register(ops);
    sequence::register(ops);
    random::register(ops);
    special::register(ops);
    solvers::register(ops);
}
