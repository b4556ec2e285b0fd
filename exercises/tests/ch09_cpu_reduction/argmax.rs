use exercises::{AWKWARD_LENGTHS, case, random_f32};
use minitorch_kernels::cpu::reduction::argmax;
use minitorch_kernels::cpu::simd::{Level, Number};
use minitorch_kernels::with_simd;

fn check<T: Number>(values: &[T], expected: usize, advice: &str) {
    for level in Level::available() {
        let shown = if values.len() < 10 {
            format!("{values:?}")
        } else {
            format!("{} elements", values.len())
        };
        let got = with_simd!(level, simd => argmax(simd, values));
        case!("{shown}, with {level}")
            .advice(advice)
            .equal(expected, got);
    }
}

#[test]
fn finds_the_largest_wherever_it_is() {
    for &len in &AWKWARD_LENGTHS[1..] {
        for position in [0, len / 2, len - 1] {
            let mut values: Vec<_> = random_f32(1, len).iter().map(|x| x - 5.0).collect();
            values[position] = -1.0;
            check(
                &values,
                position,
                "A position is the vector's start plus the lane.",
            );
        }
    }
}

// PyTorch once returned the last: https://github.com/pytorch/pytorch/issues/17914
#[test]
fn the_first_of_equals_wins() {
    let advice = "The first in the slice need not be in the lowest lane.";
    check(&[4_i64, 1, 9, 1, 9], 2, advice);
    let mut values = random_f32(2, 70);
    (values[15], values[16], values[64]) = (7.0, 7.0, 7.0);
    check(&values, 15, advice);
    check(
        &[f32::NEG_INFINITY; 3],
        0,
        "Here nothing is above the value that you start from.",
    );
    check(
        &[i64::MIN; 3],
        0,
        "Here nothing is above the value that you start from.",
    );
}

#[test]
fn the_first_nan_beats_everything() {
    let advice = "No comparison finds a NaN. See \"NaN and ties\" in chapter 9.";
    check(&[1.0, f32::NAN], 1, advice);
    check(&[f32::NAN, 1.0], 0, advice);
    let mut values = random_f32(3, 70);
    (values[3], values[31], values[32]) = (f32::INFINITY, f32::NAN, f32::NAN);
    check(&values, 31, advice);
}
