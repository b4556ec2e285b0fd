//! The long tail's functions. Floats are computed in `f64`, one at a time.
//!
//! `cuda/map/special.cuh` has their twins.

mod error_function;
mod gamma;
mod incomplete;

use std::f64::consts::TAU;

use bytemuck::Pod;

use super::Inputs;
use crate::cpu::bytes::{cast, cast_mut};
use crate::element::DType;
use crate::work::Special;

/// Applies `function` to slices of the compute type. Returns whether it exists for that type.
pub(super) fn apply(function: Special, compute: DType, inputs: Inputs, out: &mut [u8]) -> bool {
    if !function.takes(compute) {
        return false;
    }
    match compute {
        DType::I64 => for_each(inputs, out, |[a, b, _]| of_integers(function, a, b)),
        DType::F64 => for_each(inputs, out, |abc| of_floats(function, abc)),
        DType::F32 => for_each(inputs, out, |abc: [f32; 3]| {
            of_floats(function, abc.map(f64::from)) as f32
        }),
        _ => return false,
    }
    true
}

/// The inputs that a function does not take are empty, and it sees 0 for them.
fn for_each<T: Pod + Default>(inputs: Inputs, out: &mut [u8], function: impl Fn([T; 3]) -> T) {
    let inputs = inputs.map(cast::<T>);
    for (i, out) in cast_mut::<T>(out).iter_mut().enumerate() {
        *out = function(inputs.map(|input| input.get(i).copied().unwrap_or_default()));
    }
}

fn of_integers(function: Special, a: i64, b: i64) -> i64 {
    let is_shift = (0..64).contains(&b);
    match function {
        Special::ShiftLeft if is_shift => a << b,
        Special::ShiftLeft => 0,
        Special::ShiftRight => a >> if is_shift { b } else { 63 },
        Special::Fmod => a.checked_rem(b).unwrap_or(0),
        Special::Gcd => gcd(a.unsigned_abs(), b.unsigned_abs()) as i64,
        _ => unreachable!("{function:?} takes no integers"),
    }
}

fn of_floats(function: Special, [a, b, c]: [f64; 3]) -> f64 {
    match function {
        Special::Tan => a.tan(),
        Special::Asin => a.asin(),
        Special::Acos => a.acos(),
        Special::Atan => a.atan(),
        Special::Sinh => a.sinh(),
        Special::Cosh => a.cosh(),
        // The standard library's formulas for these three overflow, or lose digits near 1.
        Special::Asinh => libm::asinh(a),
        Special::Acosh if a < 1.0 => f64::NAN,
        Special::Acosh => libm::acosh(a),
        Special::Atanh => libm::atanh(a),
        Special::Trunc => a.trunc(),
        Special::Exp2 => a.exp2(),
        Special::Erfc => libm::erfc(a),
        Special::Erfcx => error_function::erfcx(a),
        Special::Erfinv => error_function::erfinv(a, 1.0 - a.abs()),
        Special::Ndtri => error_function::ndtri(a),
        Special::Lgamma => libm::lgamma(a),
        Special::Digamma => gamma::digamma(a),
        Special::I0e => scaled_bessel(0.0, a.abs()),
        Special::I1e => scaled_bessel(1.0, a.abs()).copysign(a),
        Special::Atan2 => a.atan2(b),
        Special::CopySign => a.copysign(b),
        Special::Ldexp => libm::ldexp(a, b.clamp(-4096.0, 4096.0) as i32),
        Special::Fmod => a % b,
        Special::Zeta => gamma::zeta(a, b),
        Special::GammaBelow => incomplete::gamma_tails(a, b).0,
        Special::GammaAbove => incomplete::gamma_tails(a, b).1,
        Special::GammaGrad => incomplete::gamma_grad(a, b),
        Special::BetaGrad => incomplete::beta_grad(a, b, c),
        Special::ShiftLeft | Special::ShiftRight | Special::Gcd => {
            unreachable!("{function:?} takes no floats")
        }
    }
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// Returns `exp(-x)` times the modified Bessel function of `order` 0 or 1, for an `x` of 0 or more.
fn scaled_bessel(order: f64, x: f64) -> f64 {
    // The power series needs ever more terms as `x` grows, and the series in `1 / x` ever fewer.
    let is_small = x < 25.0;
    let mut term: f64 = 1.0;
    let mut sum = 1.0;
    let mut k = 1.0;
    while term.abs() > 1e-17 * sum {
        term *= if is_small {
            x * x / (4.0 * k * (k + order))
        } else {
            ((2.0 * k - 1.0) * (2.0 * k - 1.0) - 4.0 * order) / (8.0 * k * x)
        };
        sum += term;
        k += 1.0;
    }
    if is_small {
        sum * (x / 2.0).powf(order) * (-x).exp()
    } else {
        sum / TAU.sqrt() / x.sqrt()
    }
}
