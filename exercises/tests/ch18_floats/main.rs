//! Chapter 18: the limits of floats, rounding to 16 bits, and sums that keep their precision.

#[path = "../support/cuda.rs"]
mod cuda;
#[path = "../support/dtypes.rs"]
mod dtypes;
#[path = "../support/numbers.rs"]
mod numbers;

mod cuda_bf16;
mod finfo;
mod isclose;
mod logsumexp;
mod mean;
mod round_bf16;
mod round_f16;
mod scale;
mod together;
mod variance;
mod widen;

use exercises::{Case, case, random_f64, recorded};
use minitorch::Device::{Cpu, Cuda};
use minitorch::dtype::{Complex64, bf16, f16};
use minitorch::{DType, Scalar, Tensor};
use numbers::{numbers, vector};

/// Returns whether two floats are the same. The two zeros differ, and all NaNs are alike.
fn same(a: f32, b: f32) -> bool {
    a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan()
}

fn show(x: f32) -> String {
    format!("{:?} (as an f32, {:#010x})", f64::from(x), x.to_bits())
}

#[track_caller]
fn require_same(case: Case, expected: f32, got: f32) {
    case.require(same(expected, got), show(expected), show(got));
}

/// Returns every pattern of the bits above the `dropped` lowest, `step` apart, with those bits at
/// and around 0, a half and a whole.
fn boundaries(dropped: u32, step: usize) -> impl Iterator<Item = f32> {
    let half = 1 << (dropped - 1);
    let tails = [0, 1, half - 1, half, half + 1, 2 * half - 1];
    let heads = (0..1_u32 << (32 - dropped)).step_by(step);
    heads.flat_map(move |head| tails.map(|tail| f32::from_bits(head << dropped | tail)))
}

/// Inputs that tell the ways of getting `bfloat16` wrong apart, each with its advice.
const BFLOAT16_EDGES: [(u32, &str); 8] = [
    (
        0x3f80_c000,
        "This is three quarters of the way to the next bfloat16.",
    ),
    (
        0xbf80_c000,
        "The sign is a bit of its own: a negative number rounds as its size does.",
    ),
    (
        0x3f81_8000,
        "This is a tie. Which neighbour ends in a 0 bit?",
    ),
    (
        0x3f80_8000,
        "This is a tie. Which neighbour ends in a 0 bit?",
    ),
    (
        0x3f80_8001,
        "This is just above a tie: every dropped bit counts.",
    ),
    (
        0x7f7f_ffff,
        "Rounding up from the largest finite number leads to infinity.",
    ),
    (
        0x7f80_0001,
        "This NaN has its only fraction bit among those that are dropped.",
    ),
    (0xffff_ffff, "This is a NaN. Where would a carry go?"),
];
