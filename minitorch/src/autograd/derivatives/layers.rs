//! The derivatives of diagonals, `unfold` and padding.

use super::common::part;
use super::derive::{derive_as_is, derive_view};
use crate::ops::{IntList, Operators, aten};

pub(super) fn register(ops: &Operators) {
    derive_view(ops, aten::diagonal, |node, (x, offset, dim1, dim2)| {
        part(node, x, move |x| x.diagonal_with(offset, dim1, dim2));
    });
    derive_view(ops, aten::unfold, |node, (x, dim, size, step)| {
        let sizes = x.sizes().to_ints();
        node.input(x, [], move |grad, []| {
            grad.unfold_backward(&sizes[..], dim, size, step)
        });
    });
    derive_as_is(ops, aten::unfold_backward, |node, args| {
        let (windows, _, dim, size, step) = args;
        node.input(windows, [], move |grad, []| grad.unfold(dim, size, step));
    });
    derive_as_is(ops, aten::constant_pad_nd, |node, (x, pad, _)| {
        let opposite: Vec<i64> = pad.iter().map(|amount| -amount).collect();
        node.input(x, [], move |grad, []| grad.constant_pad_nd(&opposite));
    });
}
