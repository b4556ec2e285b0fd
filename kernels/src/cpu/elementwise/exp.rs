//! An exponential made of multiplications and additions, so that all lanes take it together.

use std::f32::consts::LOG2_E;

use crate::cpu::simd::{Simd, Vector};

/// `e` to any power below this rounds to 0 in an `f32`.
const LOWEST: f32 = -104.0;

/// `e` to any power above this overflows an `f32`.
const HIGHEST: f32 = 89.0;

/// ln 2, as a sum of two parts. The first has so few bits that its multiples are exact.
pub(super) const LN_2_PARTS: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];

/// The series of `e^r`, from the coefficient of `r^7` down to the constant.
const SERIES: [f32; 8] = [
    1.0 / 5040.0,
    1.0 / 720.0,
    1.0 / 120.0,
    1.0 / 24.0,
    1.0 / 6.0,
    1.0 / 2.0,
    1.0,
    1.0,
];

/// Returns `e^x` in each lane, with a relative error below 3e-7, using vector operations alone.
///
/// Results too small for an `f32` fade through the subnormal numbers to 0, and those too large are
/// infinity. So `-inf` gives 0 and `inf` gives `inf`. NaN gives NaN, and 0 gives exactly 1.
#[inline(always)]
pub fn exp<S: Simd>(x: Vector<f32, S>) -> Vector<f32, S> {
    // exercise: cpu-kernels/exp
    let simd = x.simd();
    let lowest = Vector::splat(simd, LOWEST);
    let highest = Vector::splat(simd, HIGHEST);
    let x = x.less(lowest).select(lowest, x);
    let x = highest.less(x).select(highest, x);

    // x = n * ln 2 + r, where r is small enough for a short series.
    let n = (x * Vector::splat(simd, LOG2_E)).round();
    let mut r = x;
    for part in LN_2_PARTS {
        r = n.mul_add(Vector::splat(simd, -part), r);
    }

    let mut sum = Vector::splat(simd, SERIES[0]);
    for &coefficient in &SERIES[1..] {
        sum = sum.mul_add(r, Vector::splat(simd, coefficient));
    }
    sum.times_two_to_the(n)
    // end exercise
}
