//! The derivatives of those operators in `ops/composites` that cannot take theirs from their parts.

use super::common::flat;
use super::derive::{derive, derive_as_is, never_record};
use super::elementwise::direction;
use super::reduce::with_kept_dims;
use crate::autograd::recorder::Recorder;
use crate::layout::Dims;
use crate::ops::{IntList, Operators, aten};
use crate::{Result, Tensor};

pub fn register_composites(ops: &Operators) {
    never_record(ops, aten::view_dtype);
    derive_as_is(ops, aten::repeat, |node, (x, repeats)| {
        let sizes = Dims::from_slice(x.sizes());
        let repeats = repeats.to_ints();
        node.input(x, [], move |grad, []| sum_of_tiles(grad, &sizes, &repeats));
    });

    derive(ops, aten::round_decimals, |node, (x, _)| {
        node.input(x, [], flat)
    });
    derive(ops, aten::clamp_tensor, |node, (x, min, max)| {
        clamp(node, x, min, max)
    });
    derive_as_is(ops, aten::masked_fill_tensor, |node, (x, mask, value)| {
        node.input(x, [mask], |grad, [mask]| grad.masked_fill(mask, 0));
        node.input(value, [mask], |grad, [mask]| grad.r#where(mask, 0)?.sum());
    });

    derive(ops, aten::dot, |node, (a, b)| {
        node.input(a, [b], |grad, [b]| grad * b);
        node.input(b, [a], |grad, [a]| grad * a);
    });
    derive(ops, aten::mv, |node, (matrix, vector)| {
        node.input(matrix, [vector], |grad, [vector]| grad.outer(vector));
        node.input(vector, [matrix], |grad, [matrix]| matrix.t()?.mv(grad));
    });
    derive_as_is(ops, aten::norm, |node, (x, order, dims, ..)| {
        let dims = dims.to_ints();
        node.input(x, [x, &node.result()], move |grad, [x, norm]| {
            let grad = with_kept_dims(grad, x.sizes(), &dims)?;
            let norm = with_kept_dims(norm, x.sizes(), &dims)?;
            through_norm(&grad, x, &norm, order.to(), &dims)
        });
    });
}

/// Adds up the gradients of all the copies that `repeat` made of a tensor of these `sizes`.
///
/// `grad` has the sizes of `repeat`'s result, and any strides. The result has the sizes `sizes`. There
/// are at least as many `repeats` as `sizes`, and none is negative.
fn sum_of_tiles(grad: &Tensor, sizes: &[usize], repeats: &[i64]) -> Result<Tensor> {
    // exercise: new-op/repeat-derivative
    let mut padded = vec![1; repeats.len() - sizes.len()];
    padded.extend(sizes);
    let mut tiles = Dims::new();
    let mut counting_dims = Dims::new();
    for (&count, size) in repeats.iter().zip(padded) {
        counting_dims.push(tiles.len());
        tiles.extend([count as usize, size]);
    }
    let sum = grad.reshape(&tiles[..])?.sum_dims(&counting_dims[..])?;
    sum.reshape(sizes)
    // end exercise
}

/// The gradient goes to the operand that the result was taken from. In a tie that is `x`.
fn clamp(node: &mut Recorder, x: &Tensor, min: Option<&Tensor>, max: Option<&Tensor>) {
    match (min, max) {
        (Some(min), Some(max)) => {
            node.input(x, [x, min, max], |grad, [x, min, max]| {
                grad.r#where(&x.ge(min)?.logical_and(&x.le(max)?)?, 0)
            });
            node.input(min, [x, min, max], |grad, [x, min, max]| {
                grad.r#where(&x.lt(min)?.logical_and(&min.lt(max)?)?, 0)
            });
            // Where the bounds cross, the result is `max` whatever `x` is.
            node.input(max, [x, min, max], |grad, [x, min, max]| {
                grad.r#where(&x.gt(max)?.logical_or(&max.lt(min)?)?, 0)
            });
        }
        (Some(min), None) => {
            node.input(x, [x, min], |grad, [x, min]| grad.r#where(&x.ge(min)?, 0));
            node.input(min, [x, min], |grad, [x, min]| grad.r#where(&x.lt(min)?, 0));
        }
        (None, Some(max)) => {
            node.input(x, [x, max], |grad, [x, max]| grad.r#where(&x.le(max)?, 0));
            node.input(max, [x, max], |grad, [x, max]| grad.r#where(&x.gt(max)?, 0));
        }
        (None, None) => {}
    }
}

/// Turns the gradient of a norm into that of `x`. Both `grad` and `norm` broadcast to `x`.
///
/// The derivative is `sgn(x) * (abs(x) / norm) ^ (order - 1)`. A norm has none where it is 0, and
/// there we pass back 0, as PyTorch does.
pub(super) fn through_norm(
    grad: &Tensor,
    x: &Tensor,
    norm: &Tensor,
    order: f64,
    dims: &[i64],
) -> Result<Tensor> {
    if order == 0.0 {
        return x.zeros_like();
    }
    if order == 1.0 {
        return direction(x)? * grad;
    }
    if order == 2.0 {
        return grad * (x / norm)?.masked_fill(&norm.eq(0)?, 0)?;
    }
    let magnitudes = x.abs()?;
    if order.is_infinite() {
        // The elements that are the norm share its gradient evenly.
        let is_norm = magnitudes.eq(norm)?.logical_or(&magnitudes.isnan()?)?;
        let ties = is_norm.sum_dims_options(dims).keepdim(true).call()?;
        return direction(x)? * (grad / ties * &is_norm);
    }
    if order < 1.0 {
        let powers = magnitudes.pow(order - 1.0)?.masked_fill(&x.eq(0)?, 0)?;
        return (direction(x)? * powers * grad)? * norm.pow(1.0 - order)?;
    }
    let powers = if order < 2.0 {
        (direction(x)? * magnitudes.pow(order - 1.0)?)?
    } else {
        (x * magnitudes.pow(order - 2.0)?)?
    };
    let scale = (grad / norm.pow(order - 1.0)?)?;
    powers * scale.masked_fill(&norm.eq(0)?, 0)?
}
