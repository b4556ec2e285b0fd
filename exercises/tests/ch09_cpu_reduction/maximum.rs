use exercises::{case, random_f32};
use minitorch_kernels::cpu::elementwise::vector_loop;
use minitorch_kernels::cpu::reduction::{max, maximum};
use minitorch_kernels::cpu::simd::{Level, Number};
use minitorch_kernels::with_simd;

fn run<T: Number>(level: Level, a: &[T], b: &[T]) -> Vec<T> {
    let mut out = a.to_vec();
    with_simd!(level, simd => vector_loop(simd, [a, b], &mut out, |[a, b]| maximum(a, b)));
    out
}

#[test]
fn takes_the_larger() {
    let (a, b) = ([1, 5, -3, i64::MIN, 2], [4, 2, -8, i64::MAX, 2]);
    for level in Level::available() {
        case!("{a:?} and {b:?}, with {level}")
            .equal(vec![4, 5, -3, i64::MAX, 2], run(level, &a, &b));
    }
}

// PyTorch's answer once depended on the side: https://github.com/pytorch/pytorch/issues/32438
#[test]
fn nan_wins_from_either_side() {
    let (nan, inf) = (f32::NAN, f32::INFINITY);
    let (a, b) = ([1.0, nan, nan, inf, -inf], [nan, 1.0, nan, -inf, -1.0]);
    for level in Level::available() {
        case!("{a:?} and {b:?}, with {level}")
            .advice("One comparison cannot do it. See \"NaN and ties\" in chapter 9.")
            .close(
                &[nan, nan, nan, inf, -1.0].map(f64::from),
                &run(level, &a, &b),
                0.0,
            );
    }
}

#[test]
fn a_nan_anywhere_is_the_maximum_of_a_row() {
    for position in 0..83 {
        let mut values = random_f32(1, 83);
        values[position] = f32::NAN;
        for level in Level::available() {
            let got = with_simd!(level, simd => max(simd, &values));
            case!("a NaN at {position} of 83, with {level}").close(&[f64::NAN], &[got], 0.0);
        }
    }
}
