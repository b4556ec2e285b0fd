//! The activations of a network, built on the vector `exp`.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, SQRT_2};

use crate::cpu::simd::{Float, Simd, Vector};
use crate::element::Scalar;

/// `1 / sqrt(2 * pi)`: the height of the standard normal density at 0.
pub(super) const NORMAL_PEAK: f64 = FRAC_2_SQRT_PI * FRAC_1_SQRT_2 / 2.0;

/// `(1 + tanh(u)) / 2` is `sigmoid(2 * u)`, so the approximate GELU is
/// `x * sigmoid(LINEAR * x + CUBIC * x^3)`.
const LINEAR: f64 = 4.0 * NORMAL_PEAK;
const CUBIC: f64 = LINEAR * 0.044715;

/// Returns `value` in every lane of a vector like `x`.
#[inline(always)]
fn constant<T: Float, S: Simd>(x: Vector<T, S>, value: f64) -> Vector<T, S> {
    Vector::splat(x.simd(), Scalar::Float(value).to())
}

/// Evaluates a polynomial, given from its highest coefficient down to the constant.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn polynomial<S: Simd>(x: Vector<f32, S>, coefficients: &[f32]) -> Vector<f32, S> {
    let mut sum = Vector::splat(x.simd(), coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add(x, Vector::splat(x.simd(), coefficient));
    }
    sum
}

/// Returns `scale * sigmoid(x)`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn gated<T: Float, S: Simd>(scale: Vector<T, S>, x: Vector<T, S>) -> Vector<T, S> {
    scale / (constant(x, 1.0) + (-x).exp())
}

/// Returns the derivative of `x * sigmoid(gate)`. `stretch` is `x` times the derivative of `gate`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn gated_derivative<T: Float, S: Simd>(
    gate: Vector<T, S>,
    stretch: Vector<T, S>,
) -> Vector<T, S> {
    let one = constant(gate, 1.0);
    let sigmoid = gated(one, gate);
    sigmoid * stretch.mul_add(one - sigmoid, one)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn gelu_tanh<T: Float, S: Simd>(x: Vector<T, S>) -> Vector<T, S> {
    let gate = x * (x * x).mul_add(constant(x, CUBIC), constant(x, LINEAR));
    gated(x, gate)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn gelu_tanh_derivative<T: Float, S: Simd>(x: Vector<T, S>) -> Vector<T, S> {
    let linear = constant(x, LINEAR) * x;
    let cubic = constant(x, CUBIC) * x * x * x;
    gated_derivative(linear + cubic, cubic.mul_add(constant(x, 3.0), linear))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn tanh<S: Simd>(x: Vector<f32, S>) -> Vector<f32, S> {
    /// The series of `tanh(x) / x`, in powers of `x^2`.
    const SERIES: [f32; 6] = [
        -1382.0 / 155_925.0,
        62.0 / 2835.0,
        -17.0 / 315.0,
        2.0 / 15.0,
        -1.0 / 3.0,
        1.0,
    ];
    let one = constant(x, 1.0);
    let square = x * x;
    let far = one - gated(one + one, -(x + x));
    // Near 0 that subtraction would cancel most of the digits.
    let near = x * polynomial(square, &SERIES);
    square.less(constant(x, 0.16)).select(near, far)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn erf<S: Simd>(x: Vector<f32, S>) -> Vector<f32, S> {
    /// The series of `erf(x) / x`, in powers of `x^2` and less a factor of `2 / sqrt(pi)`.
    const SERIES: [f32; 6] = [
        -1.0 / 1320.0,
        1.0 / 216.0,
        -1.0 / 42.0,
        0.1,
        -1.0 / 3.0,
        1.0,
    ];
    let (probability, _) = normal(x * constant(x, SQRT_2));
    let near = x * constant(x, FRAC_2_SQRT_PI) * polynomial(x * x, &SERIES);
    let far = probability + probability - constant(x, 1.0);
    (x * x).less(constant(x, 0.25)).select(near, far)
}

/// Returns the standard normal distribution's cumulative probability at `x`, and its density.
///
/// The tail beyond `|x|` is `exp(-x^2 / 2)` times a slowly falling factor, which is close to a
/// polynomial in `t = 1 / (1 + c|x|)`. So the tail keeps its digits however small it gets.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn normal<S: Simd>(x: Vector<f32, S>) -> (Vector<f32, S>, Vector<f32, S>) {
    const C: f64 = 0.234_375;
    /// The factor over `t`, in powers of `1 - t`. This minimax fit has a relative error of 1.2e-7 up
    /// to `|x| = 14`, and its constant makes the probability at 0 exactly a half.
    const FIT: [f32; 8] = [
        0.065_198_54,
        -0.239_926_46,
        0.225_206_42,
        0.377_912_88,
        -1.279_257,
        1.646_580_5,
        -1.202_147_5,
        0.5,
    ];
    let one = constant(x, 1.0);
    let is_negative = x.less(-x);
    let magnitude = is_negative.select(-x, x);
    let bell = (x * x * constant(x, -0.5)).exp();
    let t = one / magnitude.mul_add(constant(x, C), one);
    let tail = bell * t * polynomial(one - t, &FIT);
    let probability = is_negative.select(tail, one - tail);
    (probability, bell * constant(x, NORMAL_PEAK))
}
