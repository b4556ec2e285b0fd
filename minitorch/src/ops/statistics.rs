//! Reductions that are composed of other reductions.

use super::reduce::{check_ordered, reduced_count};
use super::{Operators, aten};
use crate::dispatch::KeySet;
use crate::dtype::{Category, category};
use crate::{DType, Result, Scalar, Tensor, ensure};

pub fn register(ops: &Operators) {
    ops.compose(aten::prod, |(x, dtype)| {
        x.flatten()?.prod_dim_with(0, false, dtype)
    });
    // These two have derivatives of their own, which differ from `amax`'s where there is a NaN.
    ops.implement(aten::max, KeySet::BACKENDS, |x| not_empty(x)?.amax(()));
    ops.implement(aten::min, KeySet::BACKENDS, |x| not_empty(x)?.amin(()));
    ops.compose(aten::max_dim, |(x, dim, keepdim)| {
        pick(x, dim, keepdim, |x| x.argmax_with(dim, true))
    });
    ops.compose(aten::min_dim, |(x, dim, keepdim)| {
        pick(x, dim, keepdim, |x| x.argmin_with(dim, true))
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
        |(x, dims, correction, keepdim)| narrowed(x, variance(x, dims, correction, keepdim)?),
    );
    ops.implement(
        aten::std,
        KeySet::BACKENDS,
        |(x, dims, correction, keepdim)| {
            narrowed(x, variance(x, dims, correction, keepdim)?.sqrt()?)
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

/// Computes the variance in a real compute type.
fn variance(x: &Tensor, dims: &[i64], correction: Option<Scalar>, keepdim: bool) -> Result<Tensor> {
    ensure!(
        category(x.dtype()) >= Category::Float,
        Runtime,
        "it is not defined for {}.\nConvert to a floating-point dtype with `to_dtype`.",
        x.dtype()
    );
    let x = x.to_dtype(x.dtype().compute_type())?;
    let count = reduced_count(&x, dims)?;
    let freedom = (count as f64 - correction.map_or(1.0, |number| number.to())).max(0.0);
    super::variance::squared_deviations(&x, dims, keepdim)?.div(freedom)
}

/// Returns a result that was computed in `float32` to the half precision of `x`, if it has that.
fn narrowed(x: &Tensor, result: Tensor) -> Result<Tensor> {
    if category(x.dtype()) == Category::Float {
        result.to_dtype(x.dtype())
    } else {
        Ok(result)
    }
}

fn logsumexp(x: &Tensor, dims: &[i64], keepdim: bool) -> Result<Tensor> {
    let log_of_sum = |x: &Tensor| x.exp()?.sum_dims_with(dims, keepdim, None)?.log();
    if x.numel() == 0 {
        return log_of_sum(x);
    }
    // Any shift gives the same answer, so it needs no gradient. An infinite one would give NaN.
    let shift = x.detach()?.real()?.amax_with(dims, true)?;
    let shift = shift.masked_fill(&shift.isinf()?, 0)?;
    let shifted = log_of_sum(&x.sub(&shift)?)?;
    shifted.add(shift.view(shifted.sizes())?)
}
