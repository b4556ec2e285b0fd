//! A standard deviation whose squares do not fit in `float32`.

use super::*;

/// Checks a result by its ratio to the expected one, which may be far below any tolerance.
#[track_caller]
fn check(case: Case, expected: f64, got: f64) {
    let advice = if got.is_infinite() {
        "The squares overflow. Which element is the farthest from 0?"
    } else if got == 0.0 || expected < 1e-19 {
        "The squares underflow."
    } else {
        ""
    };
    let is_close = (got / expected - 1.0).abs() < 1e-5;
    case.advice(advice)
        .require(is_close, format!("{expected:e}"), format!("{got:e}"));
}

#[test]
fn every_size_of_number_has_a_standard_deviation() {
    for exponent in (0..=125).chain((-120..0).rev()) {
        let step = 1.5 * 2_f64.powi(exponent);
        for values in [[0.0, step, 2.0 * step], [-2.0 * step, -step, 0.0]] {
            let case = case!("the float32 standard deviation of {values:?}");
            let got = numbers(vector(&values, DType::F32, Cpu).std());
            check(case, step, got[0]);
        }
    }
}

#[test]
fn each_result_has_its_own_scale() {
    let steps = [3e30, 2.0, 3e-30, 7e20];
    let rows = steps.map(|step| [-step, 0.0, step]);
    let x = vector(rows.as_flattened(), DType::F32, Cpu)
        .view([4, 3])
        .unwrap();
    for (x, dim) in [(x.clone(), 1), (x.t().unwrap(), 0)] {
        let case = case!(
            "dimension {dim} of sizes {:?}, with the steps {steps:?}",
            x.sizes()
        );
        let got = numbers(Ok(case.ok(x.std_with([dim], None, false))));
        case.equal(steps.len(), got.len());
        for (step, got) in steps.into_iter().zip(got) {
            check(case.clone(), step, got);
        }
    }
}

#[test]
fn an_imaginary_part_counts() {
    let values = [-3e30, 0.0, 3e30].map(|im| Complex64::new(0.0, im));
    let case = case!("the complex64 standard deviation of -3e30j, 0 and 3e30j");
    let got = case.ok(vector(&values, DType::C64, Cpu).std());
    check(case, 3e30, numbers(Ok(got))[0]);
}
