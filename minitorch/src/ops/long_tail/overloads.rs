//! More overloads of the chapters' operators.

use crate::dispatch::KeySet;
use crate::ops::{Operators, aten};

pub(super) fn register(ops: &Operators) {
    ops.implement(aten::filled, KeySet::BACKENDS, |(x, value)| {
        x.full_like(value)
    });
}
