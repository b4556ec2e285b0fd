//! Arithmetic on one element, where the obvious formula is wrong at the edges.

use num_complex::Complex;
use num_traits::Float;

/// Raises by repeated squaring. It wraps, and a fraction is cut to 0.
pub(super) fn power(mut base: i64, exponent: i64) -> i64 {
    if exponent < 0 && base != 1 && base != -1 {
        return 0;
    }
    let mut result = 1_i64;
    let mut bits = exponent.unsigned_abs();
    while bits != 0 {
        if bits & 1 == 1 {
            result = result.wrapping_mul(base);
        }
        base = base.wrapping_mul(base);
        bits >>= 1;
    }
    result
}

/// A real number stays real even if it overflows, where `inf * sin(0)` would be NaN.
pub(super) fn complex_exp<T: Float>(a: Complex<T>) -> Complex<T> {
    if a.im.is_zero() {
        Complex::new(a.re.exp(), a.im)
    } else {
        a.exp()
    }
}
