//! These tests only copy, because computing a tile is the next exercise.

use exercises::{case, random_f32};
use minitorch_kernels::cpu::Cpu;
use minitorch_kernels::cpu::simd::Level;
use minitorch_kernels::element::DType;
use minitorch_kernels::work::{Map, MapOp};

use crate::operands::{input, output, positions};

/// Room after each operand, so that a tile which is too large gives a wrong result and no panic.
const SPARE: usize = 1 << 16;

fn check(sizes: &[usize], from: &[usize], to: &[usize], advice: &str) {
    let reads = positions(sizes, from);
    let writes = positions(sizes, to);
    let data = random_f32(1, reads[reads.len() - 1] + SPARE);
    let mut got = vec![9.0; writes[writes.len() - 1] + SPARE];
    let mut expected = vec![9.0; got.len()];
    for (&read, &write) in reads.iter().zip(&writes) {
        expected[write] = f64::from(data[read]);
    }
    let case =
        case!("a copy of sizes {sizes:?}, from strides {from:?} to {to:?}, over 9s").advice(advice);
    case.ok(Cpu::new(Level::current(), 1).map(Map {
        op: MapOp::Copy,
        compute: DType::F32,
        sizes,
        inputs: &[input::<f32>(&data, from)],
        out: output::<f32>(&mut got, to),
    }));
    case.close(&expected, &got, 0.0);
}

#[test]
fn a_single_tile() {
    let advice = "A missing dimension has size 1, and a tile is never larger than the operand.";
    check(&[], &[], &[], advice);
    check(&[5], &[2], &[3], advice);
    check(&[3, 4], &[1, 5], &[1, 4], advice);
}

#[test]
fn several_tiles_in_each_direction() {
    let advice = "A tile at an edge is smaller, and `out` must start at each tile's first byte.";
    check(&[2048], &[2], &[3], advice);
    check(&[2500], &[2], &[3], advice);
    check(&[3, 700], &[1, 4], &[1, 5], advice);
    check(&[259, 261], &[261, 1], &[1, 260], advice);
}

#[test]
fn other_dimensions_move_by_one() {
    let advice = "`across` is not always 1, and a dimension that carries starts again from 0.";
    check(&[3, 4, 5], &[1, 4, 17], &[1, 3, 13], advice);
    check(&[5, 3, 7], &[21, 7, 1], &[1, 5, 15], advice);
    check(&[2, 3, 5, 4], &[60, 20, 1, 5], &[1, 2, 6, 30], advice);
}
