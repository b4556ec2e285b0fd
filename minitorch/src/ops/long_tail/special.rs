//! Special functions that are composed of those with kernels.
//!
//! Those that are not `compose`d treat some elements apart, which would spoil their parts' gradients.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, PI};

use super::floats::{in_float, replaced};
use crate::dispatch::KeySet;
use crate::iterator::Promotion;
use crate::ops::layers::operands::check_floating;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    let all = KeySet::BACKENDS;
    ops.implement(aten::polygamma, all, |(n, x)| polygamma(n, x));
    ops.compose(aten::polygamma_, |(x, n)| {
        // Autograd saves the operand, which is about to be overwritten.
        let result = x.deep_clone()?.polygamma(n)?;
        x.check_fits(result.sizes(), result.dtype(), result.device())?;
        x.copy_(&result)
    });
    ops.compose(aten::mvlgamma, |(x, p)| mvlgamma(x, p));
    ops.implement(aten::i0, all, |x| unscaled(x, Tensor::i0e));
    ops.implement(aten::i1, all, |x| unscaled(x, Tensor::i1e));
    ops.compose(aten::ndtr, |x| {
        in_float([x], |[x]| (x * -FRAC_1_SQRT_2)?.erfc()? / 2)
    });
    ops.implement(aten::log_ndtr, all, |x| in_float([x], log_ndtr));
    ops.compose(aten::sinc, |x| in_float([x], sinc));
    ops.implement(aten::logit, all, |(x, eps)| {
        in_float([x], |[x]| logit(x, eps))
    });
    ops.implement(aten::xlogy, all, |(x, y)| {
        in_float([x, y], |[x, y]| times_logarithm(x, y, Tensor::log))
    });
    ops.implement(aten::xlog1py, all, |(x, y)| {
        in_float([x, y], |[x, y]| times_logarithm(x, y, Tensor::log1p))
    });
    ops.implement(aten::entr, all, |x| {
        in_float([x], |[x]| {
            replaced(&x.neg()?.xlogy(x)?, &x.lt(0)?, f64::NEG_INFINITY)
        })
    });
    ops.implement(aten::logaddexp, all, |(x, y)| log_of_sum(x, y, 1.0));
    ops.implement(aten::logaddexp2, all, |(x, y)| log_of_sum(x, y, LN_2));
}

/// Derivative number `n` of digamma is `(-1)^(n + 1) * n! * zeta(n + 1, x)`.
fn polygamma(n: i64, x: &Tensor) -> Result<Tensor> {
    ensure!(n >= 0, Runtime, "n is {n}.\nExpected 0 or more.");
    if n == 0 {
        return x.digamma();
    }
    // From 171 on, a factorial is infinite.
    let factorial: f64 = (1..=n.min(171)).map(|k| k as f64).product();
    let sign = if n % 2 == 1 { 1.0 } else { -1.0 };
    let order = Tensor::wrapped_number(n as f64 + 1.0)?;
    let series = |x: &Tensor| order.zeta(x.to_dtype(DType::F64)?)? * (sign * factorial);
    in_float([x], |[x]| {
        if n > 1 {
            return series(x);
        }
        // PyTorch uses the reflection formula here. Its sine is never quite 0, so a pole is finite.
        let is_negative = x.lt(0)?;
        let direct = series(&(1 - x)?.r#where(&is_negative, x)?)?;
        let reflected = ((PI / (x * PI)?.sin()?)?.square()? - &direct)?;
        reflected.r#where(&is_negative, direct)
    })
}

fn mvlgamma(x: &Tensor, p: i64) -> Result<Tensor> {
    ensure!(
        p >= 1 && x.dtype() != DType::Bool,
        Runtime,
        "p is {p}, and the tensor is {}.\nExpected a `p` of 1 or more, and numbers.",
        x.dtype()
    );
    in_float([x], |[x]| {
        let halves = (Tensor::arange_with(0, p, 1, x.dtype(), x.device())? / 2)?;
        let terms = (x.unsqueeze(-1)? - halves)?.lgamma()?;
        let p = p as f64;
        terms.sum_dims([-1])? + p * (p - 1.0) / 4.0 * PI.ln()
    })
}

/// Returns `exp(abs(x)) * scaled(x)`.
fn unscaled(x: &Tensor, scaled: fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    in_float([x], |[x]| {
        // The whole exponential would overflow a little before the result does.
        let root = (x.abs()? / 2)?.exp()?;
        scaled(x)? * &root * &root
    })
}

fn log_ndtr([x]: [&Tensor; 1]) -> Result<Tensor> {
    let scaled = (x * FRAC_1_SQRT_2)?;
    let if_small = ((scaled.neg()?.erfcx()? / 2)?.log()? - &scaled * &scaled)?;
    let if_large = (scaled.erfc()? / -2)?.log1p()?;
    if_small.r#where(&x.lt(-1)?, if_large)
}

fn sinc([x]: [&Tensor; 1]) -> Result<Tensor> {
    let is_zero = x.eq(0)?;
    let angle = (x * PI)?;
    // Each side sees harmless numbers where it is not chosen, so that its gradient there is 0.
    let divisor = replaced(&angle, &is_zero, 1.0)?;
    let zero = angle.r#where(&is_zero, 0)?;
    let series = (1 - (zero.square()? / 6)?)?;
    series.r#where(&is_zero, divisor.sin()? / divisor)
}

fn logit(x: &Tensor, eps: Option<f64>) -> Result<Tensor> {
    let p = match eps {
        // Where the bounds cross, PyTorch lets the lower one win.
        Some(eps) if eps >= 0.0 => replaced(&x.clamp_max(1.0 - eps)?, &x.lt(eps)?, eps)?,
        _ => x.clone(),
    };
    (&p / (1 - &p))?.log()
}

fn times_logarithm(x: &Tensor, y: &Tensor, log: fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    let has_product = x.ne(0)?.logical_or(&y.isnan()?)?;
    (x * log(y))?.r#where(&has_product, 0)
}

/// Adds two numbers that are given by their logarithms, to a base whose own is `log_base`.
fn log_of_sum(x: &Tensor, y: &Tensor, log_base: f64) -> Result<Tensor> {
    check_floating(Promotion::Common.dtypes(&[x, y])?.0)?;
    in_float([x, y], |[x, y]| {
        // Two equal infinities have no difference.
        let distance = (x - y)?.abs()?.r#where(&x.ne(y)?, 0)?;
        let ratio = (distance * -log_base)?.exp()?;
        x.maximum(y)? + ratio.log1p()? / log_base
    })
}
