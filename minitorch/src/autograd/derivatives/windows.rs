//! The derivatives of the operators for sliding windows.

use super::common::flat;
use super::derive::derive_as_is;
use crate::ops::{IntList, Operators, aten};

pub(super) fn register(ops: &Operators) {
    derive_as_is(ops, aten::im2col, |node, args| {
        let (x, kernel, dilation, padding, stride) = args;
        let image = (&x.sizes()[x.dim() - 2..]).to_ints();
        let window = [kernel, dilation, padding, stride].map(Vec::from);
        node.input(x, [], move |grad, []| {
            let [kernel, dilation, padding, stride] = &window;
            grad.col2im(&image[..], kernel, dilation, padding, stride)
        });
    });
    derive_as_is(ops, aten::col2im, |node, args| {
        let (x, _, kernel, dilation, padding, stride) = args;
        let window = [kernel, dilation, padding, stride].map(Vec::from);
        node.input(x, [], move |grad, []| {
            let [kernel, dilation, padding, stride] = &window;
            grad.im2col(kernel, dilation, padding, stride)
        });
    });
    derive_as_is(ops, aten::max_pool2d_with_indices, |node, args| {
        let (x, kernel, stride, padding, dilation, ceil_mode) = args;
        let window = [kernel, stride, padding, dilation].map(Vec::from);
        node.input(x, [x, &node.result_at(1)], move |grad, [x, indices]| {
            let [kernel, stride, padding, dilation] = &window;
            x.max_pool2d_with_indices_backward(
                grad, kernel, stride, padding, dilation, ceil_mode, indices,
            )
        });
    });
    derive_as_is(ops, aten::max_pool2d_with_indices_backward, |node, args| {
        let (pooled, x, .., indices) = args;
        node.input(pooled, [indices], |grad, [indices]| {
            let pixels = grad.flatten_with(-2, -1)?;
            let chosen = pixels.gather(-1, &indices.flatten_with(-2, -1)?)?;
            chosen.view(indices.sizes())
        });
        node.input(x, [], flat);
    });
}
