//! Samplers that take a varying number of random bits for each result, so that no composition of
//! `uniform_` can give PyTorch's numbers. Each replaces its parameters by what it draws.

use std::ops::RangeInclusive;

use super::Generator;
use super::floats::{one_normal, unit};
use super::state::State;

/// Fills `out` with whole numbers from `range`. Each takes 64 random bits if `is_wide`, or else 32.
pub fn whole_numbers(range: RangeInclusive<i64>, is_wide: bool, out: &mut [i64]) {
    let count = range.end().abs_diff(*range.start()).checked_add(1);
    let generator = Generator::current();
    let bits = &mut generator.lock().bits;
    for number in out {
        let word = if is_wide {
            bits.next_u64()
        } else {
            bits.next_u32().into()
        };
        *number = match count {
            Some(count) => range.start().wrapping_add_unsigned(word % count),
            None => word as i64,
        };
    }
}

/// Replaces each shape by a number from the gamma distribution of that shape and a rate of 1.
pub fn gamma(shapes: &mut [f64]) {
    replace(shapes, |state, _, shape| one_gamma(state, shape));
}

/// Replaces each rate, which is 0 or more, by a number from the Poisson distribution.
pub fn poisson(rates: &mut [f64]) {
    replace(rates, |state, _, rate| {
        if rate == 0.0 || !rate.is_finite() {
            rate
        } else if rate < 10.0 {
            small_poisson(state, rate)
        } else {
            large_poisson(state, rate)
        }
    });
}

/// Replaces each count of trials by the number that succeed. There is a probability for each count.
pub fn binomial(counts: &mut [f64], probabilities: &[f64]) {
    replace(counts, |state, i, count| {
        let p = probabilities[i];
        if count <= 0.0 || p <= 0.0 {
            return 0.0;
        }
        if p >= 1.0 {
            return count;
        }
        if !(count * p).is_finite() {
            return count * p;
        }
        // Both methods count the rarer outcome.
        let rare = p.min(1.0 - p);
        let drawn = if count * rare < 10.0 {
            small_binomial(state, count, rare)
        } else {
            large_binomial(state, count, rare)
        };
        if p > 0.5 { count - drawn } else { drawn }
    });
}

fn replace(values: &mut [f64], draw: impl Fn(&mut State, usize, f64) -> f64) {
    let generator = Generator::current();
    let state = &mut generator.lock();
    for (i, value) in values.iter_mut().enumerate() {
        *value = draw(state, i, *value);
    }
}

fn uniform(state: &mut State) -> f64 {
    unit::<f64>(state)
}

/// Marsaglia and Tsang, "A simple method for generating gamma variables" (2000).
fn one_gamma(state: &mut State, shape: f64) -> f64 {
    if shape <= 0.0 || shape.is_nan() {
        return shape.clamp(0.0, f64::INFINITY);
    }
    if shape < 1.0 {
        let shrinkage = (1.0 - uniform(state)).powf(1.0 / shape);
        return shrinkage * one_gamma(state, shape + 1.0);
    }
    let centre = shape - 1.0 / 3.0;
    loop {
        let z = one_normal(state);
        let root = 1.0 + z / (9.0 * centre).sqrt();
        if root <= 0.0 {
            continue;
        }
        let cube = root.powi(3);
        let height = 1.0 - uniform(state);
        let log_ratio = z * z / 2.0 + centre * (1.0 - cube + cube.ln());
        if centre.is_infinite() || height.ln() < log_ratio {
            return centre * cube;
        }
    }
}

/// Counts the events in one unit of time. The waits between them are exponential.
fn small_poisson(state: &mut State, rate: f64) -> f64 {
    let end = (-rate).exp();
    let mut product = uniform(state);
    let mut events = 0.0;
    while product > end {
        product *= uniform(state);
        events += 1.0;
    }
    events
}

/// Counts the successes in `count` trials. The waits between them are geometric.
fn small_binomial(state: &mut State, count: f64, p: f64) -> f64 {
    let mut trials = 0.0;
    let mut successes = 0.0;
    loop {
        trials += (uniform(state).ln() / (-p).ln_1p()).ceil();
        if trials > count {
            return successes;
        }
        successes += 1.0;
    }
}

/// Hörmann, "The transformed rejection method for generating Poisson random variables" (1993).
fn large_poisson(state: &mut State, rate: f64) -> f64 {
    let b = 0.931 + 2.53 * rate.sqrt();
    let hat = Hat {
        a: -0.059 + 0.02483 * b,
        b,
        centre: rate + 0.43,
        height: 1.1239 + 1.1328 / (b - 3.4),
        squeeze: 0.9277 - 3.6224 / (b - 2.0),
    };
    hat.draw(state, f64::INFINITY, |k| {
        k * rate.ln() - rate - libm::lgamma(k + 1.0)
    })
}

/// Hörmann, "The generation of binomial random variates" (1993).
fn large_binomial(state: &mut State, count: f64, p: f64) -> f64 {
    let deviation = (count * p * (1.0 - p)).sqrt();
    let b = 1.15 + 2.53 * deviation;
    let hat = Hat {
        a: -0.0873 + 0.0248 * b + 0.01 * p,
        b,
        centre: count * p + 0.5,
        height: (2.83 + 5.1 / b) * deviation,
        squeeze: 0.92 - 4.2 / b,
    };
    let log_odds = (p / (1.0 - p)).ln();
    let log_weight = |k: f64| k * log_odds - libm::lgamma(k + 1.0) - libm::lgamma(count - k + 1.0);
    let at_mode = log_weight(((count + 1.0) * p).floor());
    hat.draw(state, count, |k| log_weight(k) - at_mode)
}

/// A curve that lies above a distribution, and is easy to draw from. `a` and `b` give its shape.
struct Hat {
    a: f64,
    b: f64,
    centre: f64,
    height: f64,
    /// Away from the ends, the distribution is at least this fraction of the hat.
    squeeze: f64,
}

impl Hat {
    /// Draws points under the hat until one is under the distribution too, and returns its place.
    fn draw(&self, state: &mut State, most: f64, log_probability: impl Fn(f64) -> f64) -> f64 {
        loop {
            let across = uniform(state) - 0.5;
            let up = uniform(state);
            let margin = 0.5 - across.abs();
            let k = ((2.0 * self.a / margin + self.b) * across + self.centre).floor();
            if !(0.0..=most).contains(&k) {
                continue;
            }
            if margin >= 0.07 && up <= self.squeeze {
                return k;
            }
            let hat = self.height / (self.a / (margin * margin) + self.b);
            if (up * hat).ln() <= log_probability(k) {
                return k;
            }
        }
    }
}
