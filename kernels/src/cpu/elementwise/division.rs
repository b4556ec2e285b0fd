//! Division of one element by another: each kind of number has its own way to go wrong.

use num_complex::Complex;
use num_traits::Float;

/// Returns Python's `a // b` and `a % b`: the quotient rounded down, and what that leaves over,
/// which is 0 or has the sign of `b`.
///
/// `b` is not 0. `i64::MIN // -1` does not fit: it wraps to `i64::MIN`, and leaves 0.
#[inline]
pub(super) fn integer_divmod(a: i64, b: i64) -> (i64, i64) {
    // exercise: casting/integer-division
    let quotient = a.wrapping_div(b);
    let rest = a.wrapping_rem(b);
    let was_rounded_up = rest != 0 && (rest < 0) != (b < 0);
    if was_rounded_up {
        (quotient - 1, rest + b)
    } else {
        (quotient, rest)
    }
    // end exercise
}

/// Returns Python's `a // b` and `a % b` for floats: the *exact* quotient rounded down, and what
/// that leaves over, which is 0 or has the sign of `b`. A quotient of millions may be off in its
/// last place.
///
/// If `b` is 0 they are `a / b` and NaN. If only `b` is infinite they are 0 and `a`, or -1 and `b`
/// where a nonzero `a` has the other sign. Otherwise an operand that is not finite makes both NaN.
/// A quotient of 0 has the sign of `a / b`; a remainder of 0 may have either.
#[inline]
pub(super) fn float_divmod<T: Float>(a: T, b: T) -> (T, T) {
    // exercise: casting/float-division
    let mut rest = a % b;
    if b.is_zero() {
        return (a / b, rest);
    }
    // The remainder is exact, so this is a whole number but for the rounding of two steps.
    let mut quotient = (a - rest) / b;
    if !rest.is_zero() && (rest < T::zero()) != (b < T::zero()) {
        quotient = quotient - T::one();
        rest = rest + b;
    }
    let below = quotient.floor();
    let above = quotient.ceil();
    let nearest = if above - quotient < quotient - below {
        above
    } else {
        below
    };
    (nearest.copysign(a / b), rest)
    // end exercise
}

/// Returns `a / b`, accurately even where the square of a part of `b` would overflow or underflow.
///
/// If `b` is 0, each part of `a` is divided by +0. A finite `a` over a `b` with one infinite part
/// is 0.
#[inline]
pub(super) fn complex_divide<T: Float>(a: Complex<T>, b: Complex<T>) -> Complex<T> {
    // exercise: casting/complex-division
    // Smith's method: the larger part of `b` is cancelled from the fraction beforehand.
    if b.re.is_zero() && b.im.is_zero() {
        a / T::zero()
    } else if b.re.abs() >= b.im.abs() {
        let ratio = b.im / b.re;
        Complex::new(a.re + a.im * ratio, a.im - a.re * ratio) / (b.re + b.im * ratio)
    } else {
        let ratio = b.re / b.im;
        Complex::new(a.re * ratio + a.im, a.im * ratio - a.re) / (b.re * ratio + b.im)
    }
    // end exercise
}
