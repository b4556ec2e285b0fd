//! The derivatives of the long tail's elementwise functions. With one operand, `y` is the result.

use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, TAU};

use crate::autograd::derivatives::common::{flat, unchanged};
use crate::autograd::derivatives::derive::{derive, derive_as_is, never_record};
use crate::autograd::recorder::Recorder;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, bail};

pub(super) fn register(ops: &Operators) {
    register_trigonometric(ops);
    register_parts_of_floats(ops);
    register_logarithms(ops);
    register_error_functions(ops);
    register_gamma_functions(ops);
    register_bessel_functions(ops);
}

fn register_trigonometric(ops: &Operators) {
    derive(ops, aten::tan, |node, x| {
        node.input(x, [&node.result()], |grad, [y]| grad * (y.square()? + 1));
    });
    derive(ops, aten::asin, |node, x| {
        node.input(x, [x], |grad, [x]| grad * (1 - x.square()?)?.rsqrt());
    });
    derive(ops, aten::acos, |node, x| {
        node.input(x, [x], |grad, [x]| -grad * (1 - x.square()?)?.rsqrt()?);
    });
    derive(ops, aten::atan, |node, x| {
        node.input(x, [x], |grad, [x]| grad / (x.square()? + 1));
    });
    derive(ops, aten::atan2, |node, (y, x)| {
        node.input(y, [y, x], |grad, [y, x]| over_square(&(grad * x)?, y, x));
        node.input(x, [y, x], |grad, [y, x]| over_square(&(-grad * y)?, y, x));
    });
    derive(ops, aten::sinh, |node, x| {
        node.input(x, [x], |grad, [x]| grad * x.cosh());
    });
    derive(ops, aten::cosh, |node, x| {
        node.input(x, [x], |grad, [x]| grad * x.sinh());
    });
    derive(ops, aten::asinh, |node, x| {
        node.input(x, [x], |grad, [x]| grad * (x.square()? + 1)?.rsqrt());
    });
    derive(ops, aten::acosh, |node, x| {
        node.input(x, [x], |grad, [x]| grad * (x.square()? - 1)?.rsqrt());
    });
    derive(ops, aten::atanh, |node, x| {
        node.input(x, [x], |grad, [x]| grad / (1 - x.square()?));
    });
}

fn register_parts_of_floats(ops: &Operators) {
    derive(ops, aten::trunc, |node, x| node.input(x, [], flat));
    derive(ops, aten::fmod, |node, (x, y)| {
        node.input(x, [], unchanged);
        node.input(y, [x, y], |grad, [x, y]| {
            -grad * x.div_rounded(y, "trunc")?
        });
    });
    derive(ops, aten::copysign, |node, (x, sign)| {
        node.input(x, [x, &node.result()], |grad, [x, y]| {
            grad * (x.sign()? * y.sign())
        });
        node.input(sign, [], flat);
    });
    derive(ops, aten::ldexp, |node, (x, exponent)| {
        node.input(x, [exponent], |grad, [exponent]| grad.ldexp(exponent));
        node.input(exponent, [&node.result()], |grad, [y]| grad * (y * LN_2));
    });
    derive(ops, aten::frexp, |node, x| {
        node.input(x, [&node.result_at(1)], |grad, [exponent]| {
            grad.ldexp(&exponent.neg()?)
        });
    });
    derive_as_is(ops, aten::nan_to_num, |node, (x, ..)| {
        node.input(x, [x], |grad, [x]| grad * x.isfinite());
    });
    never_record(ops, aten::logical_xor);
}

fn register_logarithms(ops: &Operators) {
    derive(ops, aten::exp2, |node, x| {
        node.input(x, [&node.result()], |grad, [y]| grad * (y * LN_2));
    });
    derive(ops, aten::logit, |node, (x, eps)| {
        let (least, outside) = match eps {
            Some(eps) if eps >= 0.0 => (eps, 0.0),
            _ => (0.0, f64::NAN),
        };
        node.input(x, [x], move |grad, [x]| {
            let is_outside = x.lt(least)?.logical_or(&x.gt(1.0 - least)?)?;
            let inside = x.masked_fill(&is_outside, 0.5)?;
            (grad / (&inside * (1 - &inside)))?.masked_fill(&is_outside, outside)
        });
    });
    derive(ops, aten::xlogy, |node, (x, y)| {
        node.input(x, [x, y], |grad, [x, y]| {
            let is_constant = x.eq(0)?.logical_and(&y.le(0)?)?;
            grad.xlogy(y)?.masked_fill(&is_constant, 0)
        });
        node.input(y, [x, y], |grad, [x, y]| grad * x / y);
    });
    derive(ops, aten::xlog1py, |node, (x, y)| {
        node.input(x, [x, y], |grad, [x, y]| {
            let is_constant = x.eq(0)?.logical_and(&y.le(-1)?)?;
            grad.xlog1py(y)?.masked_fill(&is_constant, 0)
        });
        node.input(y, [x, y], |grad, [x, y]| grad * x / (y + 1)?);
    });
    derive(ops, aten::entr, |node, x| {
        node.input(x, [x], |grad, [x]| -grad * (x.log()? + 1)?);
    });
    derive(ops, aten::logaddexp, |node, (x, y)| {
        by_fraction(node, x, y, 1.0)
    });
    derive(ops, aten::logaddexp2, |node, (x, y)| {
        by_fraction(node, x, y, LN_2)
    });
}

fn register_error_functions(ops: &Operators) {
    derive(ops, aten::erfc, |node, x| {
        node.input(x, [x], |grad, [x]| {
            let bell = (x * x)?.neg()?.exp()?;
            bell * -FRAC_2_SQRT_PI * grad
        });
    });
    derive(ops, aten::erfcx, |node, x| {
        node.input(x, [x, &node.result()], |grad, [x, y]| {
            grad * ((x * 2 * y)? - FRAC_2_SQRT_PI)
        });
    });
    derive(ops, aten::erfinv, |node, x| {
        node.input(x, [&node.result()], |grad, [y]| {
            grad * ((y * y)?.exp()? / FRAC_2_SQRT_PI)
        });
    });
    derive(ops, aten::ndtri, |node, x| {
        node.input(x, [&node.result()], |grad, [y]| {
            grad * ((y.square()? / 2)?.exp()? * TAU.sqrt())
        });
    });
    derive(ops, aten::log_ndtr, |node, x| {
        node.input(x, [x, &node.result()], |grad, [x, y]| {
            let log_ratio = (x.square()? / -2 - y)?;
            grad * (log_ratio.exp()? / TAU.sqrt())
        });
    });
}

fn register_gamma_functions(ops: &Operators) {
    derive(ops, aten::lgamma, |node, x| {
        node.input(x, [x], |grad, [x]| grad * x.digamma());
    });
    derive(ops, aten::digamma, |node, x| {
        node.input(x, [x], |grad, [x]| grad * x.polygamma(1));
    });
    derive(ops, aten::polygamma, |node, (n, x)| {
        node.input(x, [x], move |grad, [x]| {
            grad * x.polygamma(n.saturating_add(1))
        });
    });
    derive(ops, aten::zeta, |node, (s, q)| {
        node.input(s, [], lacking);
        node.input(q, [s, q], |grad, [s, q]| {
            let next = (s.to_copy_options().dtype(grad.dtype()).call()? + 1)?;
            -grad * s * next.zeta(q)?
        });
    });
    derive(ops, aten::igamma, |node, (shape, x)| {
        node.input(shape, [], lacking);
        node.input(x, [shape, x], |grad, [a, x]| grad * gamma_density(a, x));
    });
    derive(ops, aten::igammac, |node, (shape, x)| {
        node.input(shape, [], lacking);
        node.input(x, [shape, x], |grad, [a, x]| -grad * gamma_density(a, x)?);
    });
}

fn register_bessel_functions(ops: &Operators) {
    derive(ops, aten::i0, |node, x| {
        node.input(x, [x], |grad, [x]| grad * x.i1());
    });
    derive(ops, aten::i0e, |node, x| {
        node.input(x, [x, &node.result()], |grad, [x, y]| {
            grad * (x.i1e()? - x.sign()? * y)
        });
    });
    derive(ops, aten::i1, |node, x| {
        node.input(x, [x, &node.result()], |grad, [x, y]| {
            grad * (x.i0()? - bessel_ratio(x, y))
        });
    });
    derive(ops, aten::i1e, |node, x| {
        node.input(x, [x, &node.result()], |grad, [x, y]| {
            let unscaled = (x.i0e()? - bessel_ratio(x, y))?;
            grad * (unscaled - x.sign()? * y)
        });
    });
}

/// Divides by the squared distance of a point from the origin. At the origin it gives 0.
fn over_square(numerator: &Tensor, y: &Tensor, x: &Tensor) -> Result<Tensor> {
    let square = ((y * y)? + x * x)?;
    numerator / square.masked_fill(&square.eq(0)?, f64::INFINITY)
}

/// Gives each of two logarithms the part of the gradient that its number has of the sum.
fn by_fraction(node: &mut Recorder, x: &Tensor, y: &Tensor, log_base: f64) {
    for (own, other) in [(x, y), (y, x)] {
        node.input(own, [own, other], move |grad, [own, other]| {
            grad * ((own - other)? * log_base)?.sigmoid()
        });
    }
}

fn gamma_density(shape: &Tensor, x: &Tensor) -> Result<Tensor> {
    let log_power = ((shape - 1)? * x.log())?;
    (log_power - x - shape.lgamma()?)?.exp()
}

/// Returns `y / x` for a Bessel function `y` of order 1, whose derivative at 0 is a half.
fn bessel_ratio(x: &Tensor, y: &Tensor) -> Result<Tensor> {
    let is_zero = x.eq(0)?;
    (y / x.masked_fill(&is_zero, 1))?.masked_fill(&is_zero, 0.5)
}

fn lacking(_: &Tensor, []: [&Tensor; 0]) -> Result<Tensor> {
    bail!(
        NotImplemented,
        "the function has no derivative by its first operand.\nPass one that is `detach`ed."
    )
}
