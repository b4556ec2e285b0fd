//! The derivatives of the operators for sliding windows.

use super::{Recorder, derive_as_is, flat};
use crate::Result;
use crate::autograd::is_grad_enabled;
use crate::autograd::record::below_autograd;
use crate::dispatch::{Call, Key, Outputs};
use crate::ops::table::Signature;
use crate::ops::{IntList, Operators, aten};

pub(super) fn register(ops: &Operators) {
    derive_as_is(
        ops,
        aten::im2col,
        |node, (x, kernel, dilation, padding, stride)| {
            let image = (&x.sizes()[x.dim() - 2..]).to_ints();
            let [kernel, dilation, padding, stride] =
                [kernel, dilation, padding, stride].map(Vec::from);
            node.input(x, [], move |grad, []| {
                grad.col2im(&image[..], &kernel, &dilation, &padding, &stride)
            });
        },
    );
    derive_as_is(
        ops,
        aten::col2im,
        |node, (x, _, kernel, dilation, padding, stride)| {
            let [kernel, dilation, padding, stride] =
                [kernel, dilation, padding, stride].map(Vec::from);
            node.input(x, [], move |grad, []| {
                grad.im2col(&kernel, &dilation, &padding, &stride)
            });
        },
    );
    ops.register(
        aten::max_pool2d_with_indices::INDEX,
        Key::Autograd.into(),
        max_pool,
    );
    derive_as_is(
        ops,
        aten::max_pool2d_with_indices_backward,
        |node, (pooled, x, .., found)| {
            node.input(pooled, [found], |grad, [found]| {
                let chosen = grad
                    .flatten_with(-2, -1)?
                    .gather(-1, &found.flatten_with(-2, -1)?)?;
                chosen.view(found.sizes())
            });
            node.input(x, [], flat);
        },
    );
}

/// A whole kernel, since the formula for the first result saves the second.
fn max_pool(call: &Call) -> Result<Outputs> {
    let mut outputs = below_autograd(call)?;
    let (x, kernel, stride, padding, dilation, ceil_mode) =
        aten::max_pool2d_with_indices::unpack(call.args)?;
    if is_grad_enabled() && x.requires_grad() {
        let [kernel, stride, padding, dilation] =
            [kernel, stride, padding, dilation].map(Vec::from);
        let mut node = Recorder::new(&outputs[0]);
        node.input(x, [x, &outputs[1]], move |grad, [x, found]| {
            x.max_pool2d_with_indices_backward(
                grad, &kernel, &stride, &padding, &dilation, ceil_mode, found,
            )
        });
        outputs[0] = node.finish(call)?;
    }
    Ok(outputs)
}
