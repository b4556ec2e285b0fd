//! The distribution functions of gamma and beta numbers, and the derivatives of such numbers.
//!
//! A number `x` whose quantile `F(x)` stays fixed moves by `-(dF/da) / density(x)` when the
//! parameter `a` does. This is called an *implicit reparameterisation gradient*. Each tail of `F` is
//! the density times a series, so the density cancels, and nothing underflows far out in a tail.

use std::f64::consts::FRAC_1_SQRT_2;

use super::gamma::digamma;

/// No series takes more terms. They need about ten times the square root of their parameters.
const MOST_TERMS: u32 = 100_000;

/// From this shape on, the cube root of a gamma number is normal to eight digits.
const LARGE_SHAPE: f64 = 1e6;

/// Returns the probabilities that a gamma number of shape `a` is below `x`, and above it.
pub fn gamma_tails(a: f64, x: f64) -> (f64, f64) {
    let is_undefined = a == x && (a == 0.0 || a.is_infinite());
    if !(a >= 0.0 && x >= 0.0) || is_undefined {
        return (f64::NAN, f64::NAN);
    }
    if a == 0.0 || x.is_infinite() {
        return (1.0, 0.0);
    }
    if a >= LARGE_SHAPE {
        let z = ((x / a).cbrt() - 1.0 + 1.0 / (9.0 * a)) * 3.0 * a.sqrt() * FRAC_1_SQRT_2;
        return (libm::erfc(-z) / 2.0, libm::erfc(z) / 2.0);
    }
    let scale = (a * x.ln() - x - libm::lgamma(a + 1.0)).exp();
    if x < a + 1.0 {
        let below = scale * lower_series(a, x);
        (below, 1.0 - below)
    } else {
        let above = scale * a * upper_fraction(a, x);
        (1.0 - above, above)
    }
}

pub fn gamma_grad(a: f64, x: f64) -> f64 {
    if x == 0.0 {
        return 0.0;
    }
    if a >= LARGE_SHAPE {
        let ratio = x / a;
        let root = ratio.cbrt();
        return ratio + root * root * (1.5 * (1.0 - root) + 1.0 / (6.0 * a));
    }
    if x < a + 1.0 {
        -x / a * product_rule(a, x.ln() - digamma(a + 1.0), |a| lower_series(a, x))
    } else {
        x * product_rule(a, x.ln() - digamma(a), |a| upper_fraction(a, x))
    }
}

pub fn beta_grad(x: f64, a: f64, b: f64) -> f64 {
    if x == 0.0 || x == 1.0 {
        return 0.0;
    }
    let y = 1.0 - x;
    let shared = x.ln() + digamma(a + b);
    if x < (a + 1.0) / (a + b + 2.0) {
        -x * y / a * product_rule(a, shared - digamma(a + 1.0), |a| beta_fraction(x, a, b))
    } else {
        x * y / b * product_rule(a, shared - digamma(a), |a| beta_fraction(y, b, a))
    }
}

/// Returns the derivative of `factor(a) * series(a)`, divided by `factor(a)`. The derivative of the
/// factor's logarithm is `log_derivative`, and that of the series is a central difference.
fn product_rule(a: f64, log_derivative: f64, series: impl Fn(f64) -> f64) -> f64 {
    let step = 1e-5 * a.sqrt().max(1.0);
    log_derivative * series(a) + (series(a + step) - series(a - step)) / (2.0 * step)
}

/// Returns `1 + x / (a + 1) + x^2 / ((a + 1) * (a + 2)) + ...`.
fn lower_series(a: f64, x: f64) -> f64 {
    let mut term = 1.0;
    let mut sum = 1.0;
    for n in 1..MOST_TERMS {
        term *= x / (a + f64::from(n));
        sum += term;
        if term < 1e-17 * sum || sum.is_nan() {
            break;
        }
    }
    sum
}

/// Returns the upper incomplete gamma function, divided by `x^a * exp(-x)`.
fn upper_fraction(a: f64, x: f64) -> f64 {
    let mut fraction = Fraction::new(x + 1.0 - a);
    for n in (1..MOST_TERMS).map(f64::from) {
        if !fraction.extend(n * (a - n), x + 2.0 * n + 1.0 - a) {
            break;
        }
    }
    1.0 / fraction.value
}

/// Returns the incomplete beta function, divided by `x^a * (1 - x)^b / a`.
fn beta_fraction(x: f64, a: f64, b: f64) -> f64 {
    let mut fraction = Fraction::new(1.0);
    fraction.extend(-(a + b) * x / (a + 1.0), 1.0);
    for n in (1..MOST_TERMS).map(f64::from) {
        let even = a + 2.0 * n;
        fraction.extend(n * (b - n) * x / ((even - 1.0) * even), 1.0);
        if !fraction.extend(-(a + n) * (a + b + n) * x / (even * (even + 1.0)), 1.0) {
            break;
        }
    }
    1.0 / fraction.value
}

/// A continued fraction `b0 + a1 / (b1 + a2 / (b2 + ...))`, evaluated from the top by Lentz's method.
struct Fraction {
    value: f64,
    /// The ratio of the last two convergents' numerators.
    numerators: f64,
    /// The inverse ratio of their denominators.
    denominators: f64,
}

impl Fraction {
    fn new(first: f64) -> Self {
        Self {
            value: first,
            numerators: first,
            denominators: 0.0,
        }
    }

    /// Appends `a / (b + ...)`. Returns whether that still changed the value.
    fn extend(&mut self, a: f64, b: f64) -> bool {
        self.numerators = b + a / self.numerators;
        self.denominators = 1.0 / (b + a * self.denominators);
        let change = self.numerators * self.denominators;
        self.value *= change;
        (change - 1.0).abs() > 1e-15
    }
}
