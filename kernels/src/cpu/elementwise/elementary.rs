//! The logarithm, sine and cosine of `f32` vectors. Each brings its argument into a range where a
//! short series is enough, as `exp` does.

use std::f32::consts::{FRAC_2_PI, FRAC_PI_2};

use super::activations::polynomial;
use super::exp::LN_2_PARTS;
use crate::cpu::simd::{Simd, Vector};

/// Returns the natural logarithm.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn log<S: Simd>(x: Vector<f32, S>) -> Vector<f32, S> {
    /// With `s = f / (2 + f)`, `ln(1 + f)` is `2s + s^3` times this series in `s^2`.
    const SERIES: [f32; 4] = [2.0 / 9.0, 2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0];
    let simd = x.simd();
    let zero = Vector::splat(simd, 0.0);
    let one = Vector::splat(simd, 1.0);
    let is_subnormal = x.less(Vector::splat(simd, f32::MIN_POSITIVE));
    let scaled_up = x * Vector::splat(simd, 16_777_216.0);
    let (near_one, n) = is_subnormal.select(scaled_up, x).split();
    let n = is_subnormal.select(n - Vector::splat(simd, 24.0), n);

    let f = near_one - one;
    let s = f / (near_one + one);
    // `2s` is `f - s * f`, and `f` is exact, so only a small correction is rounded.
    let small = f - s * (f - s * s * polynomial(s * s, &SERIES));
    let [high, low] = LN_2_PARTS;
    let low_part = n.mul_add(Vector::splat(simd, low), small);
    let log = n.mul_add(Vector::splat(simd, high), low_part);

    let infinity = Vector::splat(simd, f32::INFINITY);
    let nan = Vector::splat(simd, f32::NAN);
    let if_positive = x.equal(infinity).select(x, log);
    let otherwise = x.equal(zero).select(-infinity, nan);
    zero.less(x).select(if_positive, otherwise)
}

/// Returns the sine or, with `COSINE`, the cosine.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn sine<S: Simd, const COSINE: bool>(x: Vector<f32, S>) -> Vector<f32, S> {
    /// pi / 2, as a sum of three parts.
    const QUARTER_TURN: [f32; 3] = [FRAC_PI_2, -4.371_139e-8, -1.715_124_5e-15];
    /// Beyond this, three parts are too few.
    const LARGEST: f32 = 1e5;
    /// The series of `sin(r) / r` and of `cos(r)`, in powers of `r^2`.
    const SIN: [f32; 5] = [1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
    const COS: [f32; 6] = [
        -1.0 / 3_628_800.0,
        1.0 / 40_320.0,
        -1.0 / 720.0,
        1.0 / 24.0,
        -0.5,
        1.0,
    ];

    let scalar = if COSINE { f32::cos } else { f32::sin };
    // Taking away the turns is exact only with a fused multiply-add, which single lanes may lack.
    if Vector::<f32, S>::LANES == 1 {
        return x.map(scalar);
    }
    let simd = x.simd();
    let zero = Vector::splat(simd, 0.0);
    let one = Vector::splat(simd, 1.0);
    let n = (x * Vector::splat(simd, FRAC_2_PI)).round();
    let mut r = x;
    for part in QUARTER_TURN {
        r = n.mul_add(Vector::splat(simd, -part), r);
    }
    // The quarter turns that are left after whole ones, from -2 to 2. A cosine is one further on.
    let n = if COSINE { n + one } else { n };
    let whole_turns = (n * Vector::splat(simd, 0.25)).round();
    let left = whole_turns.mul_add(Vector::splat(simd, -4.0), n);
    let cos = polynomial(r * r, &COS);
    let sin = r * polynomial(r * r, &SIN);
    let y = (left * left).equal(one).select(cos, sin);
    let y = (left.less(zero) | one.less(left)).select(-y, y);
    // The sine of -0 is -0.
    let y = if COSINE {
        y
    } else {
        x.equal(zero).select(x, y)
    };

    let is_large = Vector::splat(simd, LARGEST * LARGEST).less(x * x);
    if is_large.first().is_some() {
        is_large.select(x.map(scalar), y)
    } else {
        y
    }
}
