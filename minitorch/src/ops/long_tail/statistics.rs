//! Reductions and statistics that are composed of the chapters' reductions.

use super::floats::require;
use crate::dtype::{Category, category};
use crate::iterator::Promotion;
use crate::layout::wrap_dim;
use crate::ops::layers::operands::widened;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Scalar, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    register_spreads(ops);
    ops.compose(aten::aminmax, |(x, dim, keepdim)| {
        ensure!(
            dim.is_some() || x.numel() > 0,
            Runtime,
            "a tensor of sizes {:?} has no element to choose.\nCheck `numel` first.",
            x.sizes()
        );
        let dims = dim.as_slice();
        Ok((x.amin_with(dims, keepdim)?, x.amax_with(dims, keepdim)?))
    });
    ops.compose(aten::nanmean, |(x, dims, keepdim, dtype)| {
        nanmean(x, dims.unwrap_or(&[]), keepdim, dtype.unwrap_or(x.dtype()))
    });
    ops.compose(aten::count_nonzero, |(x, dim)| {
        x.ne(0)?.sum_dims(dim.as_slice())
    });
    ops.compose(aten::count_nonzero_dims, |(x, dims)| {
        x.ne(0)?.sum_dims(dims)
    });
    ops.compose(aten::dist, |(x, y, order)| {
        (x - y)?.norm_options().ord(order).call()
    });
    ops.compose(aten::renorm, |(x, order, dim, limit)| {
        renorm(x, order, dim, limit)
    });
    ops.compose(aten::cov, |(x, correction, frequencies, importances)| {
        covariances(x, correction, frequencies, importances)?.squeeze()
    });
    ops.compose(aten::corrcoef, correlations);
}

fn register_spreads(ops: &Operators) {
    ops.compose(aten::var_mean, |(x, dims, correction, keepdim)| {
        var_mean(x, dims, correction, keepdim)
    });
    ops.compose(aten::var_mean_unbiased, |(x, unbiased)| {
        var_mean(x, None, correction_for(unbiased), false)
    });
    ops.compose(aten::var_mean_dims_unbiased, |(x, dims, unbiased, keep)| {
        var_mean(x, dims, correction_for(unbiased), keep)
    });
    ops.compose(aten::std_mean, |(x, dims, correction, keepdim)| {
        std_mean(x, dims, correction, keepdim)
    });
    ops.compose(aten::std_mean_unbiased, |(x, unbiased)| {
        std_mean(x, None, correction_for(unbiased), false)
    });
    ops.compose(aten::std_mean_dims_unbiased, |(x, dims, unbiased, keep)| {
        std_mean(x, dims, correction_for(unbiased), keep)
    });
}

fn correction_for(unbiased: bool) -> Option<Scalar> {
    Some(Scalar::Int(unbiased.into()))
}

fn var_mean(
    x: &Tensor,
    dims: Option<&[i64]>,
    correction: Option<Scalar>,
    keepdim: bool,
) -> Result<(Tensor, Tensor)> {
    let dims = dims.unwrap_or(&[]);
    let variance = x.var_with(dims, correction, keepdim)?;
    Ok((variance, x.mean_dims_with(dims, keepdim, None)?))
}

fn std_mean(
    x: &Tensor,
    dims: Option<&[i64]>,
    correction: Option<Scalar>,
    keepdim: bool,
) -> Result<(Tensor, Tensor)> {
    let dims = dims.unwrap_or(&[]);
    let deviation = x.std_with(dims, correction, keepdim)?;
    Ok((deviation, x.mean_dims_with(dims, keepdim, None)?))
}

fn check_inexact(dtype: DType) -> Result<()> {
    ensure!(
        category(dtype) >= Category::Float,
        Runtime,
        "it is not defined for {dtype}.\nExpected a floating-point or complex dtype."
    );
    Ok(())
}

fn nanmean(x: &Tensor, dims: &[i64], keepdim: bool, dtype: DType) -> Result<Tensor> {
    check_inexact(x.dtype())?;
    check_inexact(dtype)?;
    let is_number = x.eq(x)?;
    let count = is_number.sum_dims_with(dims, keepdim, None)?;
    let numbers = x.r#where(&is_number, 0)?;
    let sum = numbers.sum_dims_with(dims, keepdim, dtype.compute_type())?;
    (sum / count)?.to_dtype(dtype)
}

fn renorm(x: &Tensor, order: Scalar, dim: i64, limit: Scalar) -> Result<Tensor> {
    let is_real = |number| !matches!(number, Scalar::Complex(_));
    ensure!(
        is_real(order) && is_real(limit) && order.to::<f64>() > 0.0 && limit.to::<f64>() >= 0.0,
        Runtime,
        "p is {order} and maxnorm is {limit}.\nExpected a `p` above 0, and a `maxnorm` of 0 or more."
    );
    ensure!(
        x.dim() > 1,
        Runtime,
        "the tensor has sizes {:?}.\nExpected at least 2 dimensions.",
        x.sizes()
    );
    check_inexact(x.dtype())?;
    let dim = wrap_dim(dim, x.dim())?;
    let others: Vec<usize> = (0..x.dim()).filter(|&other| other != dim).collect();
    let wide = widened(x)?;
    let norms = wide.norm_with(order, &others, true, None)?;
    let is_long = norms.gt(limit)?;
    // The small term is PyTorch's. An infinite limit must stay out of the gradient.
    let shrinkage = (limit.to::<f64>().min(f64::from(f32::MAX)) / (norms + 1e-7)?)?;
    (wide * shrinkage.r#where(&is_long, 1))?.to_dtype(x.dtype())
}

fn check_weights(name: &str, weights: &Tensor, kind: Category, count: usize) -> Result<()> {
    ensure!(
        weights.dim() <= 1 && weights.numel() == count && category(weights.dtype()) == kind,
        Runtime,
        "`{name}` is {} of sizes {:?}.\nExpected a vector of {count} weights of the kind {kind:?}.",
        weights.dtype(),
        weights.sizes()
    );
    require(
        &weights.ge(0)?,
        "a weight is negative or NaN.\nExpected 0 or more.",
    )
}

/// Returns the matrix of covariances, even for a single row.
fn covariances(
    x: &Tensor,
    correction: i64,
    frequencies: Option<&Tensor>,
    importances: Option<&Tensor>,
) -> Result<Tensor> {
    ensure!(
        x.dim() <= 2 && x.dtype() != DType::Bool,
        Runtime,
        "the tensor is {} of sizes {:?}.\nExpected numbers in at most 2 dimensions.",
        x.dtype(),
        x.sizes()
    );
    let rows = if x.dim() == 2 {
        x.clone()
    } else {
        x.reshape([1, x.numel()])?
    };
    let (dtype, _) = Promotion::ToFloat.dtypes(&[&rows, importances.unwrap_or(&rows)])?;
    let rows = rows.to_dtype(dtype.compute_type())?;
    let count = rows.size(1)?;

    let mut weights = rows.real()?.new_ones([count])?;
    if let Some(frequencies) = frequencies {
        check_weights("fweights", frequencies, Category::Integer, count)?;
        weights = (weights * frequencies)?;
    }
    if let Some(importances) = importances {
        check_weights("aweights", importances, Category::Float, count)?;
        weights = (&weights * importances.to_dtype(weights.dtype()))?;
    }
    let total = weights.sum()?;
    if frequencies.or(importances).is_some() {
        require(
            &total.ne(0)?,
            "the weights add up to 0.\nExpected at least one above 0.",
        )?;
    }
    let lost = match importances {
        Some(importances) => ((&weights * importances)?.sum()? * correction / &total)?,
        None => total.full_like(correction)?,
    };
    let degrees_of_freedom = (&total - lost)?.clamp_min(0)?;

    let means = ((&rows * &weights)?.sum_dims_with([1], true, None)? / total)?;
    let deviations = (rows - means)?;
    let products = deviations.mm(&(&deviations * weights)?.t()?.conj()?)?;
    (products / degrees_of_freedom)?.to_dtype(dtype)
}

fn correlations(x: &Tensor) -> Result<Tensor> {
    let covariances = covariances(x, 1, None, None)?;
    let deviations = covariances.diagonal()?.real()?.sqrt()?;
    let ratios = (covariances / deviations.unsqueeze(1) / deviations)?.squeeze()?;
    // Rounding may leave a ratio just beyond 1.
    if category(ratios.dtype()) == Category::Complex {
        return ratios.view_as_real()?.clamp_with(-1, 1)?.view_as_complex();
    }
    ratios.clamp_with(-1, 1)
}
