use exercises::{case, random_f32};
use minitorch_kernels::cpu::elementwise::{exp, vector_loop};
use minitorch_kernels::cpu::simd::Level;
use minitorch_kernels::with_simd;

/// Compares with `f64`, allowing the contract's error and one step between subnormal numbers.
fn check(input: &[f32], advice: &str) {
    for level in Level::available() {
        let mut out = input.to_vec();
        with_simd!(level, simd => vector_loop(simd, [input], &mut out, |[x]| exp(x)));
        for (&x, &got) in input.iter().zip(&out) {
            let exact = f64::from(x).exp();
            let rounded = exact as f32;
            let right = if rounded.is_finite() && x != 0.0 && rounded != 0.0 {
                (f64::from(got) - exact).abs() <= 3e-7 * exact + f64::from(f32::from_bits(1))
            } else {
                got == rounded || got.is_nan() && rounded.is_nan()
            };
            if !right {
                let case = case!("x = {x:?}, with {level}").advice(advice);
                case.fail(format!("{rounded:?}"), format!("{got:?}"));
            }
        }
    }
}

#[test]
fn is_accurate_over_the_whole_range() {
    check(
        &[0.0, 0.25, -0.25, 0.34],
        "Here n is 0. Is the series taken in the right order?",
    );
    check(
        &[1.0, -1.0, 2.0, 10.0],
        "See \"An exponential without a branch\" in chapter 8.",
    );
    let wide: Vec<_> = random_f32(1, 3001).iter().map(|x| x * 43.0).collect();
    check(
        &wide,
        "If it is only slightly off: are both parts of ln 2 subtracted, one at a time?",
    );
}

#[test]
fn fades_to_zero_and_overflows_to_infinity() {
    let edges = [
        88.7, 88.8, -87.0, -90.0, -100.0, -104.5, 200.0, -200.0, 1e30, -1e30,
    ];
    check(
        &edges,
        "`times_two_to_the` works only for n within its range. What keeps n there?",
    );
    check(
        &[f32::INFINITY, f32::NEG_INFINITY],
        "Limit x before you do any arithmetic with it.",
    );
}

#[test]
fn keeps_nan() {
    check(
        &[1.0, f32::NAN, -1.0],
        "Does limiting x replace a NaN with one of the limits?",
    );
}
