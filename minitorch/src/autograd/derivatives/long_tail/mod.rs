//! The derivatives of those operators of `ops/long_tail/` that are not composed.

mod overloads;

use crate::ops::Operators;

pub(super) fn register(ops: &Operators) {
    overloads::register(ops);
}
