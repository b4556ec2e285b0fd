use std::cell::Cell;

use exercises::{AWKWARD_LENGTHS, case, random_f32};
use minitorch_kernels::cpu::elementwise::vector_loop;
use minitorch_kernels::cpu::simd::{Level, Simd, Vector};
use minitorch_kernels::with_simd;

const TAIL: &str = "If only the last few are wrong, see \"The tail\" in chapter 8.";

#[test]
fn reaches_every_element() {
    for &len in AWKWARD_LENGTHS {
        for level in Level::available() {
            let (a, b, mut out) = (random_f32(1, len), random_f32(2, len), vec![f32::NAN; len]);
            with_simd!(level, simd => vector_loop(simd, [&a, &b], &mut out, |[a, b]| a - b));
            let expected: Vec<_> = a.iter().zip(&b).map(|(a, b)| f64::from(a - b)).collect();
            case!("a - b on {len} elements, with {level}")
                .advice(TAIL)
                .close(&expected, &out, 0.0);
        }
    }
}

#[test]
fn serves_any_type_and_number_of_inputs() {
    for len in [1, 8, 21] {
        for level in Level::available() {
            let [a, b, c] =
                [3, -5, 7].map(|step| (1..=len).map(|i| i * step).collect::<Vec<i64>>());
            let mut out = vec![0; len as usize];
            with_simd!(level, simd => {
                vector_loop(simd, [&a, &b, &c], &mut out, |[a, b, c]| a * b - c);
            });
            case!("a * b - c on {len} int64 elements, with {level}")
                .advice("How many lanes there are depends on `T` as well as on `S`.")
                .equal((1..=len).map(|i| -15 * i * i - 7 * i).collect(), out);
        }
    }
}

#[test]
fn calls_the_function_once_a_vector() {
    fn check<S: Simd>(simd: S, len: usize) {
        let (lanes, calls) = (Vector::<f32, S>::LANES, Cell::new(0));
        vector_loop(simd, [&random_f32(3, len)], &mut vec![0.0; len], |[x]| {
            calls.set(calls.get() + 1);
            x
        });
        case!("the number of calls for {len} elements in vectors of {lanes}")
            .advice("A tail is one call, however long it is. Without a tail there is no such call.")
            .equal(len.div_ceil(lanes), calls.get());
    }
    for &len in AWKWARD_LENGTHS {
        for level in Level::available() {
            with_simd!(level, simd => check(simd, len));
        }
    }
}
