//! From the clocks of many calls to one time.

use crate::outcome::Time;

/// One call, in seconds, by three clocks that each enclose the one before.
#[derive(Clone, Copy)]
pub struct Clocks {
    /// What the worker says the kernel took.
    pub claimed: f64,
    /// What it says it took until the whole device was idle.
    pub until_idle: f64,
    /// How long the worker was let run. No worker can shorten this.
    pub outside: f64,
}

/// Other programs only ever slow a call, so a fast call is more repeatable than the median one.
const TYPICAL: f64 = 0.25;

/// An outer clock, and by how many seconds its overhead may exceed the reference's unremarked.
type OuterClock = (fn(&Clocks) -> f64, f64);
const OUTER_CLOCKS: [OuterClock; 2] = [(|it| it.until_idle, 10e-6), (|it| it.outside, 150e-6)];

/// The same, as a fraction of the call.
const SLACK: f64 = 0.03;

#[derive(Default)]
pub struct Samples(pub Vec<Clocks>);

impl Samples {
    /// Returns the time by the worker's own clock.
    pub fn claimed(&self) -> Time {
        self.time(|call| call.claimed, 0.0)
    }

    /// Returns what the reference takes where this kernel takes its [`claimed`](Self::claimed) time.
    ///
    /// A machine's speed drifts, so each call is compared only with the reference's just before and
    /// just after it. The noise is that of the ratio.
    pub fn matched(&self, reference: &Self) -> Time {
        let pairs = [0, 1]
            .into_iter()
            .flat_map(|after| self.0.iter().zip(&reference.0[after..]));
        let ratios = pairs.map(|(own, other)| other.claimed / own.claimed.max(f64::MIN_POSITIVE));
        let own = self.claimed();
        let (ratio, noise) = estimate(&sorted(ratios), 0.5, own.calls);
        Time {
            seconds: own.seconds * ratio,
            noise,
            calls: reference.0.len(),
        }
    }

    /// Returns the time by an outer clock, if that saw work which the worker's own did not.
    ///
    /// What an outer clock adds to an honest call is known from the reference's calls.
    pub fn unclaimed(&self, reference: &Self) -> Option<Time> {
        let claimed = self.claimed().seconds;
        let times = OUTER_CLOCKS.iter().filter_map(|&(clock, slack)| {
            let overheads = sorted(reference.0.iter().map(|call| clock(call) - call.claimed));
            let hidden = self.time(clock, quantile(&overheads, 0.9)).seconds - claimed;
            (hidden > slack + SLACK * claimed)
                .then(|| self.time(clock, quantile(&overheads, TYPICAL)))
        });
        // A claim of no time at all is never believed.
        let outside = (claimed <= 0.0).then(|| self.time(|call| call.outside, 0.0));
        times
            .chain(outside)
            .max_by(|a, b| a.seconds.total_cmp(&b.seconds))
    }

    fn time(&self, clock: impl Fn(&Clocks) -> f64, overhead: f64) -> Time {
        let (times, calls) = (
            self.0.iter().map(|call| clock(call) - overhead),
            self.0.len(),
        );
        let (seconds, noise) = estimate(&sorted(times), TYPICAL, calls);
        Time {
            seconds,
            noise,
            calls,
        }
    }
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

/// Returns a quantile of values from `count` calls, and how far it may be off, as a fraction of it.
fn estimate(sorted: &[f64], fraction: f64, count: usize) -> (f64, f64) {
    // How many calls beat a quantile is binomial, whatever the distribution of their times.
    let reach = 2.0 * (fraction * (1.0 - fraction) / count as f64).sqrt();
    let [low, value, high] = [-reach, 0.0, reach].map(|step| quantile(sorted, fraction + step));
    (value, ((high - low) / 2.0 / value).min(1.0))
}

fn quantile(sorted: &[f64], fraction: f64) -> f64 {
    let position = fraction.clamp(0.0, 1.0) * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[position as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(times: impl Iterator<Item = f64>) -> Samples {
        Samples(
            times
                .map(|it| Clocks {
                    claimed: it,
                    until_idle: it,
                    outside: it + 2e-4,
                })
                .collect(),
        )
    }

    #[test]
    fn a_machine_that_slows_down_does_not_change_the_ratio() {
        // Its speed halves after the reference's sixth call, which is near the lower quartile.
        let slowness = |call: usize| if call <= 10 { 1.0 } else { 2.0 };
        let reference = samples((0..21).map(|round| 3e-3 * slowness(2 * round)));
        let own = samples((0..21).map(|round| 1e-3 * slowness(2 * round + 1)));
        assert!(reference.claimed().seconds / own.claimed().seconds < 2.0);
        let matched = own.matched(&reference);
        assert!(
            (matched.seconds / own.claimed().seconds - 3.0).abs() < 1e-9,
            "{matched:?}"
        );
        assert!(own.unclaimed(&reference).is_none());
    }
}
