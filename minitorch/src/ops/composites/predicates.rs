//! Operators whose answer is yes or no.

use crate::dispatch::KeySet;
use crate::dtype::{Category, category};
use crate::iterator::types::mixed_devices;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, ensure};

/// An answer has no gradient. These kernels run below autograd, so their steps are not recorded.
pub(super) fn register(ops: &Operators) {
    let all = KeySet::BACKENDS;
    ops.implement(aten::isfinite, all, isfinite);
    ops.implement(aten::isclose, all, |(x, y, rtol, atol, equal_nan)| {
        isclose(x, y, rtol, atol, equal_nan)
    });
    ops.implement(aten::allclose, all, |(x, y, rtol, atol, equal_nan)| {
        holds_everywhere(&x.isclose_with(y, rtol, atol, equal_nan)?)
    });
    ops.implement(aten::equal, all, |(x, y)| equal(x, y));
    ops.implement(aten::is_floating_point, all, |x| {
        Ok(category(x.dtype()) == Category::Float)
    });
    ops.implement(aten::is_complex, all, |x| {
        Ok(category(x.dtype()) == Category::Complex)
    });
}

fn isfinite(x: &Tensor) -> Result<Tensor> {
    match category(x.dtype()) {
        Category::Complex => isfinite(&x.real()?)?.logical_and(&isfinite(&x.imag()?)?),
        // Every comparison with NaN is false.
        Category::Float => x.abs()?.lt(f64::INFINITY),
        _ => x.ones_like_options().dtype(DType::Bool).call(),
    }
}

/// Returns a mask of where `x` is close to `y`. The two broadcast.
///
/// Equal elements are close, and so are two NaNs if `equal_nan`. If both tolerances are 0, nothing
/// else is. Otherwise so is any pair whose distance `|x - y|` is finite and at most
/// `atol + |rtol * y|`. For integers and booleans, that is computed in `float32`.
fn isclose(x: &Tensor, y: &Tensor, rtol: f64, atol: f64, equal_nan: bool) -> Result<Tensor> {
    ensure!(
        x.dtype() == y.dtype(),
        Runtime,
        "got both {} and {} operands.\nExpected one dtype; convert one with `to_dtype`.",
        x.dtype(),
        y.dtype()
    );
    ensure!(
        rtol >= 0.0 && atol >= 0.0,
        Runtime,
        "rtol is {rtol} and atol is {atol}.\nExpected both to be 0 or more."
    );
    // exercise: floats/isclose
    let mut is_equal = x.eq(y)?;
    if equal_nan {
        let are_both_nan = x.isnan()?.logical_and(&y.isnan()?)?;
        is_equal = is_equal.logical_or(&are_both_nan)?;
    }
    // Large integers can differ and still round to one float, so an exact test stops here.
    if rtol == 0.0 && atol == 0.0 {
        return Ok(is_equal);
    }
    // The difference of two integers could wrap.
    let is_whole = category(x.dtype()) < Category::Float;
    let dtype = if is_whole { DType::F32 } else { x.dtype() };
    let x = x.to_dtype(dtype)?;
    let y = y.to_dtype(dtype)?;
    let distance = (x - &y)?.abs()?;
    let allowed = (atol + (rtol * y)?.abs()?)?;
    let is_near = distance.isfinite()?.logical_and(&distance.le(allowed)?)?;
    is_equal.logical_or(&is_near)
    // end exercise
}

fn equal(x: &Tensor, y: &Tensor) -> Result<bool> {
    if x.device() != y.device() {
        return Err(mixed_devices(x.device(), y.device()));
    }
    if x.sizes() != y.sizes() {
        return Ok(false);
    }
    holds_everywhere(&x.eq(y)?)
}

fn holds_everywhere(mask: &Tensor) -> Result<bool> {
    ensure!(
        mask.has_data(),
        NotImplemented,
        "the answer depends on the elements, and a meta or fake tensor has none.\n\
         Use `eq` or `isclose`, which return a tensor."
    );
    mask.all()?.item()
}
