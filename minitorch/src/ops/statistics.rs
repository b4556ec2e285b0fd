//! Reductions that are composed of other reductions.

use super::reduce::{check_ordered, reduced_count};
use super::variance::squared_deviations;
use super::{Operators, aten};
use crate::dispatch::KeySet;
use crate::dtype::{Category, category};
use crate::{DType, Result, Scalar, Tensor, ensure};

pub fn register(ops: &Operators) {
    ops.compose(aten::prod, |(x, dtype)| {
        x.flatten()?.prod_dim_options(0).dtype(dtype).call()
    });
    // These two have derivatives of their own, which differ from `amax`'s where there is a NaN.
    ops.implement(aten::max, KeySet::BACKENDS, |x| not_empty(x)?.amax(()));
    ops.implement(aten::min, KeySet::BACKENDS, |x| not_empty(x)?.amin(()));
    ops.compose(aten::max_dim, |(x, dim, keepdim)| {
        pick(x, dim, keepdim, |x| {
            x.argmax_options().dim(dim).keepdim(true).call()
        })
    });
    ops.compose(aten::min_dim, |(x, dim, keepdim)| {
        pick(x, dim, keepdim, |x| {
            x.argmin_options().dim(dim).keepdim(true).call()
        })
    });

    ops.compose(aten::any, |x| truth(x, x.ne(0)?.sum()?.ne(0)?));
    ops.compose(aten::all, |x| truth(x, x.eq(0)?.sum()?.eq(0)?));
    ops.compose(aten::any_dims, |(x, dims, keepdim)| {
        truth(x, count(x.ne(0)?, dims, keepdim)?.ne(0)?)
    });
    ops.compose(aten::all_dims, |(x, dims, keepdim)| {
        truth(x, count(x.eq(0)?, dims, keepdim)?.eq(0)?)
    });

    ops.implement(
        aten::var,
        KeySet::BACKENDS,
        |(x, dims, correction, keepdim)| {
            let (variance, scale) = scaled_variance(x, dims, correction, keepdim)?;
            // One factor at a time, because the square of the scale would overflow.
            narrowed(x, unscaled(unscaled(variance, &scale)?, &scale)?)
        },
    );
    ops.implement(
        aten::std,
        KeySet::BACKENDS,
        |(x, dims, correction, keepdim)| {
            let (variance, scale) = scaled_variance(x, dims, correction, keepdim)?;
            narrowed(x, unscaled(variance.sqrt()?, &scale)?)
        },
    );
    ops.compose(aten::logsumexp, |(x, dims, keepdim)| {
        let dtype = if category(x.dtype()) < Category::Float {
            DType::F32
        } else {
            x.dtype()
        };
        logsumexp(&x.to_dtype(dtype.compute_type())?, dims, keepdim)?.to_dtype(dtype)
    });
}

fn not_empty(x: &Tensor) -> Result<&Tensor> {
    ensure!(
        x.numel() > 0,
        Runtime,
        "a tensor of sizes {:?} has no element to choose.\nCheck `numel` first.",
        x.sizes()
    );
    Ok(x)
}

/// Returns the elements at the indices that `find` gives with `dim` kept, and those indices.
fn pick(
    x: &Tensor,
    dim: i64,
    keepdim: bool,
    find: impl Fn(&Tensor) -> Result<Tensor>,
) -> Result<(Tensor, Tensor)> {
    check_ordered(x)?;
    let indices = if x.dtype() == DType::Bool {
        find(&x.to_dtype(DType::U8)?)?
    } else {
        find(x)?
    };
    let values = x.gather(dim, &indices)?;
    if keepdim {
        Ok((values, indices))
    } else {
        Ok((values.squeeze_dim(dim)?, indices.squeeze_dim(dim)?))
    }
}

/// Counts where `mask` holds. Here no dimensions means none, where to `sum` it means all.
fn count(mask: Tensor, dims: &[i64], keepdim: bool) -> Result<Tensor> {
    if dims.is_empty() {
        mask.contiguous()
    } else {
        mask.sum_dims_with(dims, keepdim, None)
    }
}

/// As in PyTorch, the answer about a `uint8` tensor is `uint8` too.
fn truth(x: &Tensor, answer: Tensor) -> Result<Tensor> {
    if x.dtype() == DType::U8 {
        answer.to_dtype(DType::U8)
    } else {
        Ok(answer)
    }
}

/// Returns the variance of `x * scale` in a real compute type, and that scale, if one is needed.
fn scaled_variance(
    x: &Tensor,
    dims: &[i64],
    correction: Option<Scalar>,
    keepdim: bool,
) -> Result<(Tensor, Option<Tensor>)> {
    let dtype = x.dtype();
    ensure!(
        category(dtype) >= Category::Float,
        Runtime,
        "it is not defined for {dtype}.\nConvert to a floating-point dtype with `to_dtype`."
    );
    let count = reduced_count(x, dims)?;
    let correction = correction.map_or(1.0, Scalar::to::<f64>);
    let degrees_of_freedom = (count as f64 - correction).max(0.0);

    let mut x = x.to_dtype(dtype.compute_type())?;
    let mut scale = None;
    // PyTorch sums these dtypes' squares in `float64`, which not every device has.
    if matches!(dtype, DType::BF16 | DType::F32 | DType::C64) && x.numel() > 0 {
        let factor = scale_for_squares(&x, dims)?;
        x = (&x * &factor)?;
        scale = Some(factor);
    }
    let variance = (squared_deviations(&x, dims, keepdim)? / degrees_of_freedom)?;
    Ok((variance, scale))
}

/// Returns a power of two for each result of a reduction over `dims`, which brings its elements to
/// where `float32` holds their squares, and the sum of very many of those.
///
/// It is 2^-86 if the largest absolute value is above 2^44, 2^86 if that is below 2^-44, and
/// otherwise 1. The result is `float32`, and keeps `dims` with the size 1. `x` is `float32` or
/// `complex64`, and has elements.
fn scale_for_squares(x: &Tensor, dims: &[i64]) -> Result<Tensor> {
    // exercise: floats/scale
    const LIMIT: f64 = (1_u64 << 44) as f64;
    const FACTOR: f64 = (1_u128 << 86) as f64;
    let largest = x.abs()?.amax_with(dims, true)?;
    let scale = largest.ones_like()?;
    scale.masked_fill_(&largest.gt(LIMIT)?, 1.0 / FACTOR)?;
    scale.masked_fill_(&largest.lt(1.0 / LIMIT)?, FACTOR)
    // end exercise
}

fn unscaled(result: Tensor, scale: &Option<Tensor>) -> Result<Tensor> {
    match scale {
        Some(scale) => &result / scale.view(result.sizes()),
        None => Ok(result),
    }
}

/// Returns a result that was computed in `float32` to the half precision of `x`, if it has that.
fn narrowed(x: &Tensor, result: Tensor) -> Result<Tensor> {
    if category(x.dtype()) == Category::Float {
        result.to_dtype(x.dtype())
    } else {
        Ok(result)
    }
}

/// Returns `log(sum(exp(x)))` over `dims`, even where `exp(x)` would overflow or underflow.
///
/// `x` is `float32` or `float64`. For a complex `x`, it may pass on any operator's refusal.
/// Each result depends on its own elements alone. It is NaN if one is NaN, and otherwise infinity if
/// one is, and minus infinity if all are. Autograd records the steps, so none may be in place.
fn logsumexp(x: &Tensor, dims: &[i64], keepdim: bool) -> Result<Tensor> {
    if x.numel() == 0 {
        return x.sum_dims_with(dims, keepdim, None)?.log();
    }
    // exercise: floats/logsumexp
    // Any shift gives the same answer, so it needs no gradient. An infinite one would give NaN.
    let real = x.detach()?.real()?;
    let largest = real.amax_with(dims, true)?;
    let shift = largest.masked_fill(&largest.isinf()?, 0)?;
    let terms = (x - &shift)?.exp()?;
    let shifted = terms.sum_dims_with(dims, keepdim, None)?.log()?;
    &shifted + shift.view(shifted.sizes())
    // end exercise
}
