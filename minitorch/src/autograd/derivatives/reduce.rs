//! The derivatives of reductions.

use super::derive::{derive, derive_as_is};
use crate::autograd::recorder::Recorder;
use crate::layout::Dims;
use crate::ops::reduce::{chosen_dims, reduced_count};
use crate::ops::{IntList, Operators, aten};
use crate::{Result, Scalar, Tensor};

pub(super) fn register(ops: &Operators) {
    register_softmax(ops);
    derive_as_is(ops, aten::sum_dims, |node, (x, dims, ..)| {
        sum(node, x, dims)
    });
    derive(ops, aten::prod_dim, |node, (x, dim, ..)| {
        node.input(x, [x, &node.result()], move |grad, [x, product]| {
            let kept = |reduced| with_kept_dims(reduced, x.sizes(), &[dim]);
            let has_no_zero = x.has_data() && x.all()?.item::<bool>()?;
            let others = if has_no_zero {
                (kept(product)? / x)?
            } else {
                product_of_others(&x.transpose(dim, -1)?)?.transpose(dim, -1)?
            };
            kept(grad)? * others
        });
    });
    derive_as_is(ops, aten::var, |node, (x, dims, correction, _)| {
        let dims = dims.to_ints();
        node.input(x, [x], move |grad, [x]| {
            through_variance(grad, x, &dims, correction)
        });
    });
    derive_as_is(ops, aten::std, |node, (x, dims, correction, _)| {
        let dims = dims.to_ints();
        node.input(x, [x, &node.result()], move |grad, [x, std]| {
            // The derivative of a square root is infinite at 0, where PyTorch passes on no gradient.
            let of_variance = (grad / (std * 2))?.masked_fill(&std.eq(0)?, 0)?;
            through_variance(&of_variance, x, &dims, correction)
        });
    });
    derive(ops, aten::amax, |node, (x, dims, _)| {
        extreme(node, x, dims, |x, found| x.eq(found))
    });
    derive(ops, aten::amin, |node, (x, dims, _)| {
        extreme(node, x, dims, |x, found| x.eq(found))
    });
    derive(ops, aten::max, |node, x| {
        extreme(node, x, &[], is_equal_or_nan)
    });
    derive(ops, aten::min, |node, x| {
        extreme(node, x, &[], is_equal_or_nan)
    });
}

/// Gives `node` the formula for the sum of `x` over `dims`, with or without `keepdim`.
///
/// It saves no tensor, and its gradient has the sizes of `x`. See [`with_kept_dims`].
fn sum(node: &mut Recorder, x: &Tensor, dims: &[i64]) {
    // exercise: autograd/sum
    let sizes = Dims::from_slice(x.sizes());
    let dims = dims.to_ints();
    node.input(x, [], move |grad, []| {
        with_kept_dims(grad, &sizes, &dims)?.expand(&sizes[..])
    });
    // end exercise
}

/// Gives `softmax` and `log_softmax` their derivatives. Both take `(x, dim, dtype)`, and save only
/// their result. The engine sees to the dtype.
fn register_softmax(ops: &Operators) {
    // exercise: autograd/softmax
    derive(ops, aten::softmax, |node, (x, dim, _)| {
        node.input(x, [&node.result()], move |grad, [y]| {
            let weighted_mean = (grad * y)?.sum_dims_options([dim]).keepdim(true).call()?;
            (grad - weighted_mean) * y
        });
    });
    derive(ops, aten::log_softmax, |node, (x, dim, _)| {
        node.input(x, [&node.result()], move |grad, [y]| {
            let probabilities = y.exp()?;
            let total = grad.sum_dims_options([dim]).keepdim(true).call()?;
            // This is `grad - probabilities * total`, in one kernel.
            grad.addcmul_with(&probabilities, &total, -1)
        });
    });
    // end exercise
}

/// Gives `node` the formula for the largest or smallest elements of `x` over `dims`, with or without
/// `keepdim`.
///
/// `matches(x, found)` is a mask of the elements that are the result, where `found` is the result
/// [`with_kept_dims`]. Those elements share the gradient evenly, and the others get 0.
fn extreme(
    node: &mut Recorder,
    x: &Tensor,
    dims: &[i64],
    matches: fn(&Tensor, &Tensor) -> Result<Tensor>,
) {
    // exercise: autograd/amax
    let dims = dims.to_ints();
    node.input(x, [x, &node.result()], move |grad, [x, found]| {
        let is_found = matches(x, &with_kept_dims(found, x.sizes(), &dims)?)?;
        let ties = is_found.sum_dims_options(&dims[..]).keepdim(true).call()?;
        with_kept_dims(grad, x.sizes(), &dims)? / ties * is_found
    });
    // end exercise
}

fn is_equal_or_nan(x: &Tensor, found: &Tensor) -> Result<Tensor> {
    x.eq(found)?.logical_or(&x.isnan()?)
}

/// Returns, for each element, the product of the others along the last dimension. It never divides,
/// so it suits zeros: an element's others are its partner, and all the other pairs.
fn product_of_others(x: &Tensor) -> Result<Tensor> {
    let len = x.size(-1)?;
    if len <= 1 {
        return x.ones_like();
    }
    let padding = x.narrow(-1, 0, len % 2)?.ones_like()?;
    let even = Tensor::cat_with(&[x.clone(), padding], -1)?;
    let left = even.slice_options(-1).start(0).step(2).call()?;
    let right = even.slice_options(-1).start(1).step(2).call()?;
    let other_pairs = product_of_others(&(&left * &right)?)?;
    let for_left = (right * &other_pairs)?;
    let for_right = (left * &other_pairs)?;
    let pairs = Tensor::stack_with(&[for_left, for_right], -1)?;
    pairs.flatten_with(-2, -1)?.narrow(-1, 0, len)
}

/// Turns the gradient of a variance into that of `x`.
fn through_variance(
    grad: &Tensor,
    x: &Tensor,
    dims: &[i64],
    correction: Option<Scalar>,
) -> Result<Tensor> {
    let correction = correction.map_or(1.0, |number| number.to());
    let degrees_of_freedom = reduced_count(x, dims)? as f64 - correction;
    let deviations = (x - x.mean_dims_options(dims).keepdim(true).call())?;
    let grad = with_kept_dims(grad, x.sizes(), dims)?;
    grad * (2.0 / degrees_of_freedom) * deviations
}

/// Reshapes the result of a reduction as `keepdim` would have, so that it broadcasts to `sizes`.
pub(super) fn with_kept_dims(reduced: &Tensor, sizes: &[usize], dims: &[i64]) -> Result<Tensor> {
    let mut sizes = sizes.to_vec();
    for dim in chosen_dims(dims, sizes.len())? {
        sizes[dim] = 1;
    }
    reduced.reshape(&sizes)
}
