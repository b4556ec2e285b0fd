//! Correct kernels draw no finding, and compute what they should.

use std::f64::consts::PI;

use crate::cases::{case, cases, compilers, floats};

const LANGUAGE: &str = "kernels/language.cu";

#[test]
fn kernels_that_check_themselves() {
    if crate::cases::must_skip() {
        return;
    }
    for compiler in compilers() {
        cases(LANGUAGE)
            .iter()
            .for_each(|case| drop(case.pass(compiler, &[])));
        let count = &case(LANGUAGE, "lock_made_of_atomics")
            .pass(compiler, &[])
            .buffers[1];
        assert_eq!(count.to_string(), "count: i32[1] = [120]");
    }
}

#[test]
fn math_functions() {
    if crate::cases::must_skip() {
        return;
    }
    // Its Taylor series, which converges fast between -1 and 1.
    let erf = |x: f64| {
        let term = |n: i32| {
            (-x * x).powi(n) * x / (1..=n).map(f64::from).product::<f64>() / f64::from(2 * n + 1)
        };
        (0..20).map(term).sum::<f64>() * 2.0 / PI.sqrt()
    };
    for compiler in compilers() {
        let buffers = case(LANGUAGE, "math_functions").pass(compiler, &[]).buffers;
        for (got, x) in floats(&buffers[0].after)
            .chunks(12)
            .zip(floats(&buffers[1].before))
        {
            let y = x + 1.5;
            let expected = [
                x.exp(),
                y.ln(),
                y.powf(-0.5),
                x.tanh(),
                y.powf(x),
                erf(x),
                x.sin(),
                x.cos(),
                (PI * x).sin(),
                x.exp(),
                x * y + 0.25,
                x.atan2(y),
            ];
            assert!(
                got.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6),
                "{x}: {got:?}, not {expected:?}"
            );
        }
    }
}

#[test]
fn asynchronous_copies_feed_the_matrix_instruction() {
    if crate::cases::must_skip() {
        return;
    }
    let halves = |bytes: &[u8]| -> Vec<f64> {
        bytes
            .as_chunks()
            .0
            .iter()
            .map(|&it| half::f16::from_ne_bytes(it).to_f64())
            .collect()
    };
    for compiler in compilers() {
        let buffers = case(LANGUAGE, "pipelined_matrix_product")
            .pass(compiler, &[])
            .buffers;
        let (a, b) = (halves(&buffers[1].before), halves(&buffers[2].before));
        for (at, got) in floats(&buffers[0].after).into_iter().enumerate() {
            let expected: f64 = (0..32)
                .map(|k| a[at / 8 * 32 + k] * b[at % 8 * 32 + k])
                .sum();
            assert!(
                (got - expected).abs() < 1e-5,
                "element {at} is {got}, not {expected}"
            );
        }
    }
}

#[test]
fn an_asynchronous_copy_of_nothing_writes_zeros() {
    if crate::cases::must_skip() {
        return;
    }
    for compiler in compilers() {
        let buffers = case("faults/pipeline.cu", "copy_over_the_tail")
            .pass(compiler, &["bool=false"])
            .buffers;
        assert_eq!(
            buffers[0].after,
            [&buffers[1].before[..], &[0; 16]].concat()
        );
    }
}
