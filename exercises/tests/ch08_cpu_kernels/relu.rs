use exercises::{case, random_f32};
use minitorch_kernels::cpu::elementwise::{relu, vector_loop};
use minitorch_kernels::cpu::simd::{Level, Number};
use minitorch_kernels::with_simd;

fn run<T: Number>(level: Level, input: &[T]) -> Vec<T> {
    let mut out = input.to_vec();
    with_simd!(level, simd => vector_loop(simd, [input], &mut out, |[x]| relu(x)));
    out
}

#[test]
fn decides_lane_by_lane() {
    for level in Level::available() {
        let input = [-3, 0, 4, i64::MIN, i64::MAX];
        case!("{input:?}, with {level}").equal(vec![0, 0, 4, 0, i64::MAX], run(level, &input));

        let input = random_f32(1, 37);
        let expected: Vec<_> = input.iter().map(|&x| f64::from(x).max(0.0)).collect();
        case!("37 random numbers, with {level}").close(&expected, &run(level, &input), 0.0);
    }
}

// Burn shipped a ReLU that turned NaN into 0: https://github.com/tracel-ai/burn/issues/5609
#[test]
fn keeps_nan_and_handles_infinities() {
    for level in Level::available() {
        let input = [-2.0, f32::NAN, 3.0, f32::NEG_INFINITY, f32::INFINITY];
        case!("{input:?}, with {level}")
            .advice("Which side does a NaN take in your comparison? See \"Masks\" in chapter 8.")
            .close(
                &[0.0, f64::NAN, 3.0, 0.0, f64::INFINITY],
                &run(level, &input),
                0.0,
            );
    }
}
