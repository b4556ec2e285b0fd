//! The derivatives of the gamma function's logarithm: digamma, and the others by way of zeta.
//!
//! Both move their argument up by single steps, to where the Euler-Maclaurin series is accurate.

use std::f64::consts::PI;

/// The Bernoulli numbers B2, B4 and so on.
const BERNOULLI: [f64; 7] = [
    1.0 / 6.0,
    -1.0 / 30.0,
    1.0 / 42.0,
    -1.0 / 30.0,
    5.0 / 66.0,
    -691.0 / 2730.0,
    7.0 / 6.0,
];

pub fn digamma(mut x: f64) -> f64 {
    if x == 0.0 {
        return -1.0 / x;
    }
    let mut sum = 0.0;
    if x < 0.0 {
        if x == x.floor() {
            return f64::NAN;
        }
        // The reflection formula. The tangent has a period of 1, and whole periods would cost digits.
        sum = -PI / (PI * (x - x.round())).tan();
        x = 1.0 - x;
    }
    while x < 12.0 {
        sum -= 1.0 / x;
        x += 1.0;
    }
    let mut power = 1.0;
    for (bernoulli, k) in BERNOULLI.into_iter().zip(1..) {
        power /= x * x;
        sum -= bernoulli * power / f64::from(2 * k);
    }
    sum + x.ln() - 0.5 / x
}

/// Returns the sum of `(q + k) ^ -s` for `k` from 0 on.
pub fn zeta(s: f64, q: f64) -> f64 {
    if s < 1.0 {
        return f64::NAN;
    }
    if s == 1.0 || (q <= 0.0 && q == q.floor()) {
        return f64::INFINITY;
    }
    if q < 0.0 {
        // The terms whose base is negative are the difference of two series with positive bases.
        let first = q - q.floor();
        let mirrored = zeta_of_positive(s, q.ceil() - q) - zeta_of_positive(s, 1.0 - q);
        return zeta_of_positive(s, first) + (-1.0_f64).powf(s) * mirrored;
    }
    zeta_of_positive(s, q)
}

fn zeta_of_positive(s: f64, mut q: f64) -> f64 {
    let mut sum = 0.0;
    for _ in 0..12 {
        sum += q.powf(-s);
        q += 1.0;
    }
    let scale = q.powf(1.0 - s);
    if scale == 0.0 {
        return sum;
    }
    let mut rest = 1.0 / (s - 1.0) + 0.5 / q;
    let mut factor = s / (2.0 * q * q);
    let mut even = 2.0;
    for bernoulli in BERNOULLI {
        rest += bernoulli * factor;
        factor *= (s + even - 1.0) * (s + even) / ((even + 1.0) * (even + 2.0) * q * q);
        even += 2.0;
    }
    sum + scale * rest
}
