//! Scans other than `cumsum`, and the operators that combine each element with its neighbour.

use super::floats::{check_real, replaced};
use crate::dtype::{Category, category};
use crate::layout::wrap_dim;
use crate::ops::layers::operands::{check_floating, finished, widened};
use crate::ops::reduce::sum_dtype;
use crate::ops::{Operators, aten};
use crate::{DType, MemoryFormat, Result, Scalar, Tensor, ensure};

/// An associative function of two tensors. The first holds the earlier elements.
type Combine = fn(&Tensor, &Tensor) -> Result<Tensor>;

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::cumprod, |(x, dim, dtype)| {
        cumprod(x, dim, sum_dtype(x, dtype))
    });
    ops.compose(aten::cummax, |(x, dim)| {
        running_extreme(x, dim, Tensor::maximum)
    });
    ops.compose(aten::cummin, |(x, dim)| {
        running_extreme(x, dim, Tensor::minimum)
    });
    ops.compose(aten::logcumsumexp, |(x, dim)| {
        check_floating(x.dtype())?;
        let sums = scan(&widened(x)?, dim, add_logarithms)?;
        finished(sums, x.dtype(), MemoryFormat::Contiguous)
    });

    ops.compose(aten::diff, |(x, n, dim, prepend, append)| {
        diff(x, n, dim, prepend, append)
    });
    ops.compose(aten::trapezoid, |(y, x, dim)| {
        let dim = wrap_dim(dim, y.dim())?;
        doubled_areas(y, x, dim)?.sum_dims([dim])? / 2.0
    });
    ops.compose(aten::cumulative_trapezoid, |(y, x, dim)| {
        let dim = wrap_dim(dim, y.dim())?;
        doubled_areas(y, x, dim)?.cumsum(dim)? / 2.0
    });
    ops.compose(aten::trapezoid_evenly, |(y, width, dim)| {
        even_areas(y, width, dim)?.sum_dims([dim])
    });
    ops.compose(aten::cumulative_trapezoid_evenly, |(y, width, dim)| {
        even_areas(y, width, dim)?.cumsum(dim)
    });
}

/// Returns, in a new tensor, each element combined with all those before it along `dim`.
///
/// Neighbours are combined in pairs, and the scan of the pairs gives every second result. The others
/// are one step further on. So work and memory are linear in the length, in the backward pass too,
/// and the number of calls is logarithmic. A product's gradient needs no division by its factors.
fn scan(x: &Tensor, dim: i64, combine: Combine) -> Result<Tensor> {
    let dim = wrap_dim(dim, x.dim())? as i64;
    let result = x.deep_clone_with(MemoryFormat::Contiguous)?;
    if x.dim() == 0 || x.size(dim)? < 2 {
        return Ok(result);
    }
    let len = x.size(dim)? as i64;
    let every_second = |x: &Tensor, start: i64, end: i64| x.slice_with(dim, start, end, 2);
    let pairs = combine(&every_second(x, 0, len - 1)?, &every_second(x, 1, len)?)?;
    let at_odd = scan(&pairs, dim, combine)?;
    let before_even = at_odd.narrow(dim, 0, (len - 1) / 2)?;
    let at_even = combine(&before_even, &every_second(x, 2, len)?)?;
    every_second(&result, 1, len)?.copy_(&at_odd)?;
    every_second(&result, 2, len)?.copy_(&at_even)?;
    Ok(result)
}

fn cumprod(x: &Tensor, dim: i64, dtype: DType) -> Result<Tensor> {
    ensure!(
        dtype != DType::Bool,
        NotImplemented,
        "a running product cannot be bool.\nLeave `dtype` out to multiply in int64."
    );
    // The product of a stretch in the middle may be out of range, though no result is.
    let wide = match category(dtype) {
        Category::Float => DType::F64,
        Category::Complex => DType::C128,
        _ => dtype,
    };
    scan(&x.to_dtype(dtype)?.to_dtype(wide)?, dim, |a, b| a * b)?.to_dtype(dtype)
}

fn running_extreme(x: &Tensor, dim: i64, choose: Combine) -> Result<(Tensor, Tensor)> {
    check_real(x.dtype())?;
    let values = x.detach()?;
    let is_record = values.eq(scan(&values, dim, choose)?)?;
    let is_record = is_record.logical_or(&values.isnan()?)?;
    let positions = (is_record.ones_like()?.cumsum(dim)? - 1)?;
    let indices = scan(&(positions * is_record)?, dim, Tensor::maximum)?;
    Ok((x.gather(dim, &indices)?, indices))
}

/// This is `logaddexp`, but with a gradient of 0 in place of NaN where both operands are `-inf`.
fn add_logarithms(x: &Tensor, y: &Tensor) -> Result<Tensor> {
    let is_nothing = x.detach()?.maximum(&y.detach()?)?.eq(f64::NEG_INFINITY)?;
    let sum = replaced(x, &is_nothing, 0.0)?.logaddexp(y)?;
    replaced(&sum, &is_nothing, f64::NEG_INFINITY)
}

/// Returns views without the last element along `dim`, and without the first.
fn neighbours(x: &Tensor, dim: i64) -> Result<(Tensor, Tensor)> {
    Ok((x.slice(dim, 0, -1)?, x.slice(dim, 1, None)?))
}

fn diff(
    x: &Tensor,
    n: i64,
    dim: i64,
    prepend: Option<&Tensor>,
    append: Option<&Tensor>,
) -> Result<Tensor> {
    ensure!(
        n >= 0 && x.dim() > 0,
        Runtime,
        "n is {n}, and the tensor has {} dimensions.\n\
         Expected an `n` of 0 or more, and at least one dimension.",
        x.dim()
    );
    let mut parts = Vec::new();
    for part in [prepend, Some(x), append].into_iter().flatten() {
        ensure!(
            part.dim() == x.dim(),
            Runtime,
            "cannot join sizes {:?} to {:?}.\nExpected them to differ in `dim` alone.",
            part.sizes(),
            x.sizes()
        );
        parts.push(part.clone());
    }
    let mut result = Tensor::cat_with(&parts, dim)?;
    if n == 0 {
        return x.deep_clone();
    }
    for _ in 0..n.min(result.size(dim)? as i64) {
        let (earlier, later) = neighbours(&result, dim)?;
        result = match result.dtype() {
            DType::Bool => later.ne(earlier)?,
            _ => (later - earlier)?,
        };
    }
    Ok(result)
}

fn check_integrand(x: &Tensor) -> Result<()> {
    ensure!(
        x.dtype() != DType::Bool,
        Runtime,
        "it is not defined for bool.\nConvert with `to_dtype`."
    );
    Ok(())
}

/// Returns twice the area under each line between two values `y`, which are at the places `x`.
fn doubled_areas(y: &Tensor, x: &Tensor, dim: usize) -> Result<Tensor> {
    check_integrand(y)?;
    check_integrand(x)?;
    let dim = dim as i64;
    let (left, right) = neighbours(y, dim)?;
    let heights = (left + right)?;
    let len = y.size(dim)?;
    if len == 0 {
        return Ok(heights);
    }
    let mut sizes = vec![1; y.dim().saturating_sub(x.dim())];
    if let [count] = *x.sizes() {
        ensure!(
            count == len,
            Runtime,
            "`x` has {count} places for {len} values.\nExpected one for each."
        );
        sizes.insert(dim as usize, len);
    } else {
        sizes.extend(x.sizes());
    }
    let (start, end) = neighbours(&x.reshape(&sizes)?, dim)?;
    heights * (end - start)
}

fn even_areas(y: &Tensor, width: Scalar, dim: i64) -> Result<Tensor> {
    check_integrand(y)?;
    ensure!(
        matches!(width, Scalar::Int(_) | Scalar::Float(_)),
        Runtime,
        "dx is {width}.\nExpected a real number."
    );
    let (left, right) = neighbours(&(widened(y)? * (width.to::<f64>() / 2.0))?, dim)?;
    let areas = (left + right)?;
    if category(y.dtype()) == Category::Float {
        return areas.to_dtype(y.dtype());
    }
    Ok(areas)
}
