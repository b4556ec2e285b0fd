//! Quantiles, which may lie between two elements.

use super::order_statistics::{Nan, count_numbers};
use crate::layout::{Dims, wrap_dim};
use crate::ops::index::at_least_1d;
use crate::ops::long_tail::steps::check_alike;
use crate::ops::{Operators, aten};
use crate::{DType, Device, Result, Tensor, bail, ensure};

type Arguments<'a, Fraction> = (&'a Tensor, Fraction, Option<i64>, bool, &'a str);

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::quantile, |args| quantile(args, Nan::Propagates));
    ops.compose(aten::nanquantile, |args| quantile(args, Nan::IsIgnored));
    ops.compose(aten::quantile_number, |args| {
        one_quantile(args, Nan::Propagates)
    });
    ops.compose(aten::nanquantile_number, |args| {
        one_quantile(args, Nan::IsIgnored)
    });
}

fn check_fraction(q: f64) -> Result<()> {
    ensure!(
        (0.0..=1.0).contains(&q),
        Runtime,
        "`q` is {q}.\nExpected a fraction from 0 to 1."
    );
    Ok(())
}

fn one_quantile((x, q, dim, keepdim, method): Arguments<f64>, nan: Nan) -> Result<Tensor> {
    check_fraction(q)?;
    quantile((x, &x.new_full((), q)?, dim, keepdim, method), nan)
}

fn check_operands(x: &Tensor, q: &Tensor) -> Result<()> {
    ensure!(
        x.numel() > 0 && matches!(x.dtype(), DType::F32 | DType::F64),
        Runtime,
        "got a {} tensor of sizes {:?}.\nExpected float32 or float64, and at least one element.",
        x.dtype(),
        x.sizes()
    );
    ensure!(
        q.dim() <= 1,
        Runtime,
        "`q` has sizes {:?}.\nExpected a number or a vector.",
        q.sizes()
    );
    check_alike(x, q)?;
    // As in PyTorch, no other device is made to wait for this check.
    if q.device() == Device::Cpu && q.has_data() {
        for fraction in q.to_dtype(DType::F64)?.to_vec()? {
            check_fraction(fraction)?;
        }
    }
    Ok(())
}

fn quantile((x, q, dim, keepdim, method): Arguments<&Tensor>, nan: Nan) -> Result<Tensor> {
    check_operands(x, q)?;
    let rows = match dim {
        Some(dim) => at_least_1d(x)?.moveaxis(dim, -1)?,
        None => x.flatten()?,
    };
    let (sorted, _) = rows.sort()?;
    let last = sorted.size(-1)? as i64 - 1;
    ensure!(
        x.dtype() == DType::F64 || last < 1 << f32::MANTISSA_DIGITS,
        Runtime,
        "float32 cannot count {} elements exactly.\nConvert to float64 with `to_dtype`.",
        last + 1
    );
    let last_number = (count_numbers(&sorted)? - 1)?;
    let mut positions = (q.flatten()? * last_number.clamp_min(0))?;
    if nan == Nan::Propagates {
        positions = positions.masked_fill(&last_number.lt(last)?, last)?;
    }
    let quantiles = interpolate(&sorted, &positions, method)?;

    let reduced = dim.map(|dim| wrap_dim(dim, x.dim())).transpose()?;
    let mut sizes = Dims::from_slice(q.sizes());
    for (dim, &size) in x.sizes().iter().enumerate() {
        if reduced.is_some_and(|reduced| reduced != dim) {
            sizes.push(size);
        } else if keepdim {
            sizes.push(1);
        }
    }
    quantiles.moveaxis(-1, 0)?.reshape(&sizes[..])
}

/// Reads each sorted row at positions that may have a fraction.
fn interpolate(sorted: &Tensor, positions: &Tensor, method: &str) -> Result<Tensor> {
    let read = |whole: Tensor| sorted.gather(-1, &whole.to_dtype(DType::I64)?);
    let below = || read(positions.floor()?);
    let above = || read(positions.ceil()?);
    match method {
        "lower" => below(),
        "higher" => above(),
        "nearest" => read(positions.round()?),
        "midpoint" => below()?.lerp(&above()?, 0.5),
        "linear" => below()?.lerp_tensor(&above()?, &(positions - positions.floor())?),
        _ => bail!(
            Runtime,
            "`interpolation` is {method:?}.\n\
             Expected \"linear\", \"lower\", \"higher\", \"midpoint\" or \"nearest\"."
        ),
    }
}
