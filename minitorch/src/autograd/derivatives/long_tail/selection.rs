//! The derivatives of operators that select an element. Equal candidates share the gradient evenly.

use crate::autograd::derivatives::derive::derive;
use crate::autograd::recorder::Recorder;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor};

pub(super) fn register(ops: &Operators) {
    derive(ops, aten::median, |node, x| median(node, x));
    derive(ops, aten::nanmedian, |node, x| median(node, x));
    derive(ops, aten::scatter_extreme, |node, args| {
        let (x, dim, index, src, _, include_self) = args;
        let saved = [x, index, src, &node.result()];
        node.input(x, saved, move |grad, saved @ [x, index, _, result]| {
            let gradient = (per_tie(grad, dim, saved)? * x.eq(result))?;
            if include_self {
                return Ok(gradient);
            }
            gradient.scatter_value(dim, index, 0)
        });
        node.input(src, saved, move |grad, saved @ [_, index, src, result]| {
            per_tie(grad, dim, saved)?.gather(dim, index)? * src.eq(result.gather(dim, index))
        });
    });
}

fn median(node: &mut Recorder, x: &Tensor) {
    node.input(x, [x, &node.result()], |grad, [x, median]| {
        let both_nan = x.isnan()?.logical_and(&median.isnan()?)?;
        let is_median = x.eq(median)?.logical_or(&both_nan)?;
        (grad / is_median.sum())?.r#where(&is_median, 0)
    });
}

/// Divides each place's gradient by the number of candidates that equal the result there. As in
/// PyTorch, the element of `x` is counted even without `include_self`.
fn per_tie(grad: &Tensor, dim: i64, [x, index, src, result]: [&Tensor; 4]) -> Result<Tensor> {
    let ties = x.eq(result)?.to_dtype(grad.dtype())?;
    let is_extreme = src.eq(result.gather(dim, index))?;
    grad / ties.scatter_add(dim, index, &is_extreme.to_dtype(grad.dtype())?)
}
