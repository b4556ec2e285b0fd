//! The derivatives of `ops/long_tail/overloads.rs`.

use crate::autograd::derivatives::derive::derive;
use crate::ops::{Operators, aten};

pub(super) fn register(ops: &Operators) {
    derive(ops, aten::filled, |node, (x, _)| {
        node.input(x, [], |grad, []| grad.zeros_like());
    });
}
