//! Relatives of the error function.

use std::f64::consts::{FRAC_2_SQRT_PI, PI, SQRT_2};

/// Returns `exp(x * x) * erfc(x)`, even where one factor overflows and the other underflows.
pub fn erfcx(x: f64) -> f64 {
    if x < -27.0 {
        return f64::INFINITY;
    }
    if x < 25.0 {
        // The exponential would magnify the rounding of the square, so that is put back.
        let square = x * x;
        return square.exp() * (1.0 + x.mul_add(x, -square)) * libm::erfc(x);
    }
    let mut series = 1.0;
    for odd in [13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = 1.0 - series * odd / (2.0 * x * x);
    }
    series * FRAC_2_SQRT_PI / 2.0 / x
}

/// Returns the `x` whose error function is `y`. `tail` is `1 - abs(y)`, which the caller may know
/// to more digits than `y` shows.
pub fn erfinv(y: f64, tail: f64) -> f64 {
    if tail == 0.0 {
        return f64::INFINITY.copysign(y);
    }
    let is_central = tail > 0.5;
    // Winitzki's approximation is right to two or three digits, and Newton's method doubles those.
    let log = if is_central {
        (-y * y).ln_1p()
    } else {
        (tail * (2.0 - tail)).ln()
    };
    let middle = 2.0 / (PI * 0.147) + log / 2.0;
    let mut x = ((middle * middle - log / 0.147).sqrt() - middle)
        .max(0.0)
        .sqrt();
    for _ in 0..3 {
        x += if is_central {
            (y.abs() - libm::erf(x)) * (x * x).exp() / FRAC_2_SQRT_PI
        } else {
            // It solves for the logarithm of the tail, which is far straighter than the tail.
            let scaled = erfcx(x);
            (scaled.ln() - x * x - tail.ln()) * scaled / FRAC_2_SQRT_PI
        };
    }
    x.copysign(y)
}

/// Returns the quantile `p` of the standard normal distribution.
pub fn ndtri(p: f64) -> f64 {
    SQRT_2 * erfinv(2.0 * p - 1.0, 2.0 * p.min(1.0 - p))
}
