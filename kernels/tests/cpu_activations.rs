//! The CPU's vector activations against their definitions in `f64`, with every instruction set.
#![cfg(feature = "cpu-kernels")]

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2};

use minitorch_kernels::cpu::Cpu;
use minitorch_kernels::cpu::simd::Level;
use minitorch_kernels::element::DType;
use minitorch_kernels::work::{Input, Map, MapOp, Strided};

fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

fn silu(x: f64) -> f64 {
    x * sigmoid(x)
}

fn gelu(x: f64) -> f64 {
    x * (1.0 + libm::erf(x * FRAC_1_SQRT_2)) / 2.0
}

fn gelu_tanh(x: f64) -> f64 {
    x * (1.0 + (FRAC_2_PI.sqrt() * (x + 0.044715 * x.powi(3))).tanh()) / 2.0
}

fn slope(function: fn(f64) -> f64) -> impl Fn(f64) -> f64 {
    move |x| (function(x + 1e-5) - function(x - 1e-5)) / 2e-5
}

/// A fine grid where the functions bend, and both signs of sizes from 1e-30 to 1000.
fn samples() -> Vec<f32> {
    let sizes = (-300..=30).map(|tenths| 10_f32.powf(tenths as f32 / 10.0));
    (-4001..=4001)
        .map(|i| i as f32 / 397.0)
        .chain(sizes.flat_map(|x| [x, -x]))
        .collect()
}

/// Allows an error of `tolerance` times the result's size, or times `floor` if that is more.
/// A gradient's first input is 1.
fn check(op: MapOp, xs: &[f32], exact: impl Fn(f64) -> f64, tolerance: f64, floor: f64) {
    let inputs = &[Input::Scalar(1.into()), Input::Output][2 - op.arity()..];
    for level in Level::available() {
        let mut results = xs.to_vec();
        let memory = bytemuck::cast_slice_mut(&mut results);
        let out = Strided {
            memory,
            dtype: DType::F32,
            offset: 0,
            strides: &[1],
        };
        let work = Map {
            op,
            compute: DType::F32,
            sizes: &[xs.len()],
            inputs,
            out,
        };
        Cpu::new(level, 1).map(work).unwrap();
        for (&x, got) in xs.iter().zip(results) {
            let (expected, got) = (exact(x.into()), f64::from(got));
            let is_near = (got - expected).abs() / expected.abs().max(floor) <= tolerance;
            assert!(
                is_near || got == expected || got.is_nan() && expected.is_nan(),
                "{op:?} of {x} with {level}: expected {expected}, got {got}"
            );
        }
    }
}

#[test]
fn values() {
    let mut xs = samples();
    xs.extend([
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::NAN,
        f32::MAX,
        f32::MIN,
    ]);
    check(MapOp::Tanh, &xs, f64::tanh, 5e-7, 1e-36);
    check(MapOp::Erf, &xs, libm::erf, 1e-6, 1e-36);
    check(MapOp::Sigmoid, &xs, sigmoid, 5e-7, 1e-30);
    check(MapOp::Silu, &xs, silu, 5e-7, 1e-28);
    check(MapOp::Gelu, &xs, gelu, 5e-7, 1.0);
    check(MapOp::GeluTanh, &xs, gelu_tanh, 5e-7, 1.0);
}

#[test]
fn logarithms_sines_and_whole_numbers() {
    let mut xs = samples();
    // Every size of number, and those that lie nearest to a zero of the sine or the cosine.
    xs.extend((0..u32::MAX).step_by(1_000_003).map(f32::from_bits));
    xs.extend(
        (0..70_000)
            .step_by(23)
            .map(|turns| (f64::from(turns) * FRAC_PI_2) as f32),
    );
    xs.extend([
        f32::INFINITY,
        f32::NEG_INFINITY,
        1.0,
        0.5,
        1.5,
        -2.5,
        1e-45,
        f32::MAX,
    ]);
    check(MapOp::Log, &xs, f64::ln, 1.5e-7, 0.0);
    check(MapOp::Sin, &xs, f64::sin, 2e-7, 0.0);
    check(MapOp::Cos, &xs, f64::cos, 2e-7, 0.0);
    check(MapOp::Floor, &xs, f64::floor, 0.0, 0.0);
    check(MapOp::Ceil, &xs, f64::ceil, 0.0, 0.0);
    check(MapOp::Round, &xs, f64::round_ties_even, 0.0, 0.0);
}

#[test]
fn slopes() {
    check(MapOp::SiluBackward, &samples(), slope(silu), 2e-6, 1.0);
    check(MapOp::GeluBackward, &samples(), slope(gelu), 2e-6, 1.0);
    check(
        MapOp::GeluTanhBackward,
        &samples(),
        slope(gelu_tanh),
        3e-6,
        1.0,
    );
}
