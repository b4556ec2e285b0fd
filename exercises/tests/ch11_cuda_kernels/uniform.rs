use exercises::{Case, case};
use minitorch_kernels::cuda;
use minitorch_kernels::element::Element;
use minitorch_kernels::work::{Distribution, Random};

use crate::arrays::Output;
use crate::support::ready;

const LEN: usize = 4001;

pub fn draw<T: Element + Into<f64>>(case: &Case, distribution: Distribution) -> Vec<f64> {
    let mut out = Output::<T>::poisoned(LEN);
    case.ok(cuda::random(Random {
        distribution,
        len: LEN,
        out: out.dense(),
    }));
    out.read(case).into_iter().map(Into::into).collect()
}

fn draw_uniform<T: Element + Into<f64>>(low: f64, high: f64) -> (Case, Vec<f64>) {
    let case = case!("{LEN} draws of {} from {low} to {high}", T::DTYPE)
        .advice("See \"Random numbers\" in chapter 11.");
    cuda::manual_seed(1);
    let values = draw::<T>(&case, Distribution::Uniform { low, high });
    if let Some(value) = values
        .iter()
        .find(|&&value| !(low..high).contains(&value) && value != low)
    {
        case.fail(
            format!("numbers from {low} up to but not including {high}"),
            value,
        );
    }
    (case, values)
}

#[test]
fn spreads_evenly_over_the_range() {
    if !ready() {
        return;
    }
    for (case, values) in [
        draw_uniform::<f32>(-3.0, 5.0),
        draw_uniform::<f64>(-3.0, 5.0),
    ] {
        let mut bins = [0; 8];
        values
            .iter()
            .for_each(|value| bins[(value + 3.0) as usize] += 1);
        // Five standard deviations either way.
        let is_even = bins.iter().all(|count| (395..=605).contains(count));
        case.require(
            is_even,
            "about 500 in each eighth of the range",
            format!("{bins:?}"),
        );
    }
}

#[test]
fn uses_every_digit_and_no_more() {
    if !ready() {
        return;
    }
    for (digits, (case, values)) in [
        (24, draw_uniform::<f32>(0.0, 1.0)),
        (53, draw_uniform::<f64>(0.0, 1.0)),
    ] {
        let steps: Vec<f64> = values
            .iter()
            .map(|value| value * (1u64 << digits) as f64)
            .collect();
        let are_whole = steps.iter().all(|steps| steps.fract() == 0.0);
        case.require(
            are_whole,
            format!("multiples of 2^-{digits}"),
            "finer numbers",
        );
        let has_odd = steps.iter().any(|steps| steps % 2.0 == 1.0);
        case.require(
            has_odd,
            format!("odd multiples of 2^-{digits} too"),
            "only even ones",
        );
    }
}

#[test]
fn never_rounds_up_to_the_bound() {
    if !ready() {
        return;
    }
    // Floats this large are 1 apart, so an eighth of the draws would round to `high`.
    let (case, values) = draw_uniform::<f32>(10_000_000.0, 10_000_004.0);
    case.require(
        values.contains(&10_000_003.0),
        "10000003 among them",
        "none",
    );
    draw_uniform::<f32>(2.0, 2.0);
}
