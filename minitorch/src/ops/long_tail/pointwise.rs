//! Elementwise operators that are composed of others.

use std::f64::consts::{FRAC_PI_2, PI};

use super::floats::{converted, in_float, replaced};
use crate::dispatch::KeySet;
use crate::dtype::{Category, category, finfo, promote_types, round_to};
use crate::iterator::Promotion;
use crate::layout::broadcast_sizes;
use crate::ops::layers::operands::{check_floating, check_matches};
use crate::ops::reduce::check_ordered;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    register_arithmetic(ops);
    register_choices(ops);
    register_complex(ops);
}

fn register_arithmetic(ops: &Operators) {
    let all = KeySet::BACKENDS;
    ops.compose(aten::frac, |x| {
        check_floating(x.dtype())?;
        x - x.trunc()
    });
    ops.compose(aten::deg2rad, |x| ordered(x)? * (PI / 180.0));
    ops.compose(aten::rad2deg, |x| ordered(x)? * (180.0 / PI));
    ops.compose(aten::rsub, |(x, y, alpha)| y.sub_with(x, alpha));
    ops.compose(aten::rsub_number, |(x, y, alpha)| {
        Tensor::wrapped_number(y)?.sub_with(x, alpha)
    });
    ops.compose(aten::fmod_number, |(x, y)| x.fmod(y));
    ops.compose(aten::float_power, |(x, exponent)| {
        let dtype = promote_types(promote_types(x.dtype(), exponent.dtype()), DType::F64);
        converted(x, dtype)?.pow(exponent.to_dtype(dtype)?)
    });
    ops.implement(aten::lcm, all, |(x, y)| {
        let divisor = x.gcd(y)?;
        let divisor = divisor.r#where(&divisor.ne(0)?, 1)?;
        (x.div_rounded(divisor, "trunc")? * y)?.abs()
    });
    ops.implement(aten::nextafter, all, |(x, y)| nextafter(x, y));
    ops.implement(aten::frexp, all, frexp);
}

fn register_choices(ops: &Operators) {
    let all = KeySet::BACKENDS;
    ops.compose(aten::fmax, |(x, y)| {
        let wins = ordered(x)?.ge(ordered(y)?)?;
        x.r#where(&wins.logical_or(&y.isnan()?)?, y)
    });
    ops.compose(aten::fmin, |(x, y)| {
        let wins = ordered(x)?.le(ordered(y)?)?;
        x.r#where(&wins.logical_or(&y.isnan()?)?, y)
    });
    ops.implement(aten::nan_to_num, all, |(x, nan, posinf, neginf)| {
        nan_to_num(x, nan, posinf, neginf)
    });
    ops.implement(aten::heaviside, all, |(x, values)| {
        ensure!(
            ordered(x)?.dtype() == values.dtype(),
            Runtime,
            "`values` is {}.\nExpected {}, like `self`. Convert it with `to_dtype`.",
            values.dtype(),
            x.dtype()
        );
        x.gt(0)?.to_dtype(x.dtype())?.r#where(&x.ne(0)?, values)
    });

    ops.implement(aten::logical_xor, all, |(x, y)| x.ne(0)?.ne(y.ne(0)?));
    ops.implement(aten::signbit, all, |x| {
        if category(ordered(x)?.dtype()) != Category::Float {
            return x.lt(0);
        }
        x.view_dtype(bits_of(x.dtype()))?.lt(0)
    });
    ops.implement(aten::isposinf, all, |x| ordered(x)?.eq(f64::INFINITY));
    ops.implement(aten::isneginf, all, |x| ordered(x)?.eq(f64::NEG_INFINITY));
}

fn register_complex(ops: &Operators) {
    ops.implement(aten::isreal, KeySet::BACKENDS, |x| {
        if is_complex(x) {
            return x.imag()?.eq(0);
        }
        x.ones_like_options().dtype(DType::Bool).call()
    });
    ops.compose(aten::complex, |(real, imag)| {
        check_parts(real, imag)?;
        complex(real, imag)
    });
    ops.compose(aten::polar, |(length, angle)| {
        check_parts(length, angle)?;
        complex(&(length * angle.cos())?, &(length * angle.sin())?)
    });
    ops.compose(aten::angle, |x| {
        if is_complex(x) {
            return x.imag()?.atan2(&x.real()?);
        }
        in_float([x], |[x]| {
            // Through `sign`, the result has a gradient, which is 0.
            let sign = x.sign()?;
            let angle = ((sign.abs()? - sign)? * FRAC_PI_2)?;
            replaced(&angle, &x.isnan()?, f64::NAN)
        })
    });
    ops.compose(aten::sgn, |x| {
        if !is_complex(x) {
            return x.sign();
        }
        x / replaced(&x.abs()?, &x.eq(0)?, f64::INFINITY)
    });
    ops.compose(aten::conj_physical_or_self, |x| {
        if is_complex(x) {
            return x.conj_physical();
        }
        Ok(x.clone())
    });
}

fn is_complex(x: &Tensor) -> bool {
    category(x.dtype()) == Category::Complex
}

fn ordered(x: &Tensor) -> Result<&Tensor> {
    check_ordered(x)?;
    Ok(x)
}

/// Returns the signed integer dtype that is as wide as a floating-point one.
fn bits_of(dtype: DType) -> DType {
    match dtype.size() {
        2 => DType::I16,
        4 => DType::I32,
        _ => DType::I64,
    }
}

/// Floats of one sign are in the same order as their bits, so a neighbour's bits differ by 1.
fn nextafter(x: &Tensor, y: &Tensor) -> Result<Tensor> {
    let (dtype, _) = Promotion::Common.dtypes(&[x, y])?;
    check_floating(dtype)?;
    let x = x.to_dtype(dtype)?;
    let y = y.to_dtype(dtype)?;
    let is_zero = x.eq(0)?;
    let start = x.copysign(&y)?.r#where(&is_zero, &x)?;
    let grows = x.lt(&y)?.eq(x.gt(0)?)?.logical_or(&is_zero)?;
    let bits = start.view_dtype(bits_of(dtype))?;
    let next = (&bits + 1)?.r#where(&grows, &bits - 1)?.view_dtype(dtype)?;
    let is_nan = x.isnan()?.logical_or(&y.isnan()?)?;
    replaced(&next.r#where(&x.ne(&y)?, &y)?, &is_nan, f64::NAN)
}

fn frexp(x: &Tensor) -> Result<(Tensor, Tensor)> {
    ensure!(
        category(x.dtype()) == Category::Float,
        Runtime,
        "it is not defined for {}.\nConvert to a floating-point dtype with `to_dtype`.",
        x.dtype()
    );
    let wide = x.to_dtype(x.dtype().compute_type())?;
    let logarithm = wide.abs()?.log2()?;
    let has_exponent = logarithm.isfinite()?;
    // The logarithm is rounded, but the nearest power of 2 is always one of the two neighbours.
    let nearest = logarithm.round()?.r#where(&has_exponent, 0)?;
    let nearest = nearest.to_dtype(DType::I32)?;
    let is_above = wide.ldexp(&nearest.neg()?)?.abs()?.ge(1)?;
    let exponent = (nearest + is_above.logical_and(&has_exponent))?;
    let mantissa = wide.ldexp(&exponent.neg()?)?.to_dtype(x.dtype())?;
    Ok((mantissa, exponent))
}

fn nan_to_num(
    x: &Tensor,
    nan: Option<f64>,
    posinf: Option<f64>,
    neginf: Option<f64>,
) -> Result<Tensor> {
    match category(x.dtype()) {
        Category::Float => {}
        Category::Complex => {
            let [real, imag] =
                [x.real()?, x.imag()?].map(|it| nan_to_num(&it, nan, posinf, neginf));
            return complex(&real?, &imag?)?.deep_clone();
        }
        _ => return x.deep_clone(),
    }
    let limits = finfo(x.dtype())?;
    let replacements = [
        (x.isnan()?, nan.unwrap_or(0.0)),
        (x.eq(f64::INFINITY)?, posinf.unwrap_or(limits.max)),
        (x.eq(f64::NEG_INFINITY)?, neginf.unwrap_or(limits.min)),
    ];
    let mut result = x.clone();
    for (mask, value) in replacements {
        result = replaced(&result, &mask, round_to(value.into(), x.dtype()).to())?;
    }
    Ok(result)
}

fn check_parts(first: &Tensor, second: &Tensor) -> Result<()> {
    match first.dtype() {
        DType::F32 | DType::F64 => check_matches("second part", second, first),
        DType::F16 => bail!(
            NotImplemented,
            "minitorch lacks complex32.\nConvert the parts to float32 with `to_dtype`."
        ),
        other => bail!(
            Runtime,
            "a complex number cannot have {other} parts.\nExpected float32 or float64."
        ),
    }
}

fn complex(real: &Tensor, imag: &Tensor) -> Result<Tensor> {
    let sizes = broadcast_sizes(real.sizes(), imag.sizes())?;
    let parts = [real.expand(&sizes[..])?, imag.expand(&sizes[..])?];
    Tensor::stack_with(&parts, -1)?
        .contiguous()?
        .view_as_complex()
}
