use exercises::{AWKWARD_LENGTHS, case, random_f32};
use minitorch_kernels::cpu::reduction::{ACCUMULATORS, fold_lanes};
use minitorch_kernels::cpu::simd::{Level, Simd, Vector};
use minitorch_kernels::with_simd;

use crate::exact_sum;

#[test]
fn takes_each_element_once() {
    for &len in AWKWARD_LENGTHS {
        for level in Level::available() {
            let values = random_f32(1, len);
            let got = with_simd!(level, simd => {
                exact_sum(fold_lanes(simd, &values, 0.0, |a, b| a + b).as_slice())
            });
            case!("the sum of {len} elements, with {level}")
                .advice("After the last whole group there may be whole vectors, and then a tail.")
                .close(&[exact_sum(&values)], &[got], 1e-4);
        }
    }
}

#[test]
fn starts_and_pads_with_the_identity() {
    for &len in AWKWARD_LENGTHS {
        for level in Level::available() {
            let values: Vec<i64> = (0..len as i64).map(|i| 2 * i + 3).collect();
            let got = with_simd!(level, simd => {
                fold_lanes(simd, &values, 1, |a, b| a * b).reduce(|a, b| a * b)
            });
            case!("the wrapping product of {len} odd numbers, with {level}")
                .advice("What do the accumulators start as, and what fills the tail's spare lanes?")
                .equal(values.into_iter().fold(1, i64::wrapping_mul), got);
        }
    }
}

#[test]
fn no_chain_of_operations_is_long() {
    const VECTORS: usize = 100;

    /// Each result is one more than its deeper operand, so the last is the longest chain's length.
    fn longest_chain<S: Simd>(simd: S) -> i64 {
        let (zeros, one) = (
            vec![0; VECTORS * Vector::<i64, S>::LANES],
            Vector::splat(simd, 1),
        );
        fold_lanes(simd, &zeros, 0, |a, b| a.less(b).select(b, a) + one).as_slice()[0]
    }

    for level in Level::available() {
        let (got, most) = (
            with_simd!(level, simd => longest_chain(simd)),
            VECTORS / ACCUMULATORS + 6,
        );
        case!("{VECTORS} vectors, with {level}")
            .advice("See \"One addition waits for another\" in chapter 9.")
            .require(
                got <= most as i64,
                format!("at most {most} calls in a chain"),
                got,
            );
    }
}
