use exercises::{AWKWARD_LENGTHS, case, random_f32};
use minitorch_kernels::cpu::reduction::softmax_row;
use minitorch_kernels::cpu::simd::Level;
use minitorch_kernels::with_simd;

const STABLE: &str = "See \"Softmax without overflow\" in chapter 9.";

/// Checks the softmax of `row` and its logarithm, given that logarithm.
fn check(row: &[f32], logs: &[f64], advice: &str) {
    let shown = if row.len() < 6 {
        format!("{row:?}")
    } else {
        format!("{} elements", row.len())
    };
    for level in Level::available() {
        for log in [false, true] {
            let mut out = vec![9.0; row.len()];
            with_simd!(level, simd => softmax_row(simd, row, &mut out, log));
            let expected: Vec<_> = logs
                .iter()
                .map(|&x| if log { x } else { x.exp() })
                .collect();
            case!("{shown}, log = {log}, with {level}")
                .advice(advice)
                .close(&expected, &out, 2e-6);
        }
    }
}

#[test]
fn matches_the_definition() {
    for &len in &AWKWARD_LENGTHS[1..] {
        let row = random_f32(1, len);
        let total: f64 = row.iter().map(|&x| f64::from(x).exp()).sum();
        let logs: Vec<_> = row.iter().map(|&x| f64::from(x) - total.ln()).collect();
        check(
            &row,
            &logs,
            "Do the spare lanes of a tail get into the sum?",
        );
    }
}

#[test]
fn large_elements_neither_overflow_nor_vanish() {
    let halves = [0.5_f64.ln(); 2];
    let advice = format!("Subtract the maximum first, and on its own. {STABLE}");
    check(&[1000.0, 1000.0], &halves, &advice);
    check(&[-1000.0, -1000.0], &halves, &advice);
    check(
        &[0.0, -1000.0],
        &[0.0, -1000.0],
        "The logarithm of a probability that became 0 is -inf.",
    );
    check(
        &[1e8, 1e8],
        &halves,
        "Subtract the maximum first: 1e8 + 0.69 rounds to 1e8.",
    );
}

// A masked row is fine until all of it is masked: https://github.com/pytorch/pytorch/issues/25110
#[test]
fn masked_and_broken_rows() {
    let inf = f32::INFINITY;
    check(&[-inf, 5.0], &[f64::NEG_INFINITY, 0.0], STABLE);
    for row in [[-inf, -inf], [1.0, f32::NAN], [inf, 1.0]] {
        check(
            &row,
            &[f64::NAN; 2],
            "This needs no special case: let the NaN spread.",
        );
    }
}
