//! Chapter 10: matrix products. Vector code runs at every level that this processor has.

mod all_tiles;
mod cache_blocks;
mod edge_tile;
mod einsum;
mod loop_order;
mod naive;
mod pack;
mod register_tile;
mod strip;
mod threads;
mod together;
mod write_tile;

use std::ops::Range;

use exercises::{Case, random_f32};
use minitorch_kernels::cpu::matmul::View;

/// What rounding may cost a sum of up to a thousand of these products.
const TOLERANCE: f64 = 2e-4;

fn element<T: Copy>(matrix: View<T>, i: usize, j: usize) -> T {
    matrix.data[i * matrix.row_stride + j * matrix.column_stride]
}

/// Returns `a @ b` in `f64`, as a sum of outer products: an order that no rung uses.
fn exact_product(a: View<f32>, b: View<f32>) -> Vec<f64> {
    let mut sums = vec![0.0; a.rows * b.columns];
    for p in 0..a.columns {
        for (at, sum) in sums.iter_mut().enumerate() {
            *sum +=
                f64::from(element(a, at / b.columns, p)) * f64::from(element(b, p, at % b.columns));
        }
    }
    sums
}

/// Checks one of the rungs that take row-major slices.
fn check_rung(
    case: impl Fn([usize; 3]) -> Case,
    rung: impl Fn([usize; 3], &[f32], &[f32], &mut [f32]),
) {
    let shapes = [
        [1, 1, 1],
        [1, 1, 3],
        [2, 3, 1],
        [2, 3, 4],
        [0, 3, 2],
        [3, 0, 2],
        [2, 3, 0],
        [7, 19, 5],
        [13, 101, 9],
    ];
    for sizes @ [m, n, k] in shapes {
        let (a, b) = (random_f32(1, m * k), random_f32(2, k * n));
        let expected = exact_product(View::row_major(&a, m, k), View::row_major(&b, k, n));
        let mut c = vec![f32::NAN; m * n];
        rung(sizes, &a, &b, &mut c);
        case(sizes).close(&expected, &c, TOLERANCE);
    }
}

/// Checks that `write` puts the row-major `values` in `columns` of some rows, or adds them there,
/// and changes nothing beside them.
fn check_written(
    case: &Case,
    values: &[f64],
    columns: Range<usize>,
    accumulate: bool,
    write: impl FnOnce(&mut [&mut [f32]]),
) {
    let row_len = columns.end + 3;
    let mut got = random_f32(9, values.len() / columns.len() * row_len);
    let mut expected: Vec<_> = got.iter().copied().map(f64::from).collect();
    for (index, value) in values.iter().enumerate() {
        let at = index / columns.len() * row_len + columns.start + index % columns.len();
        if accumulate {
            expected[at] += value;
        } else {
            expected[at] = *value;
            got[at] = f32::NAN;
        }
    }
    write(&mut got.chunks_mut(row_len).collect::<Vec<_>>());
    case.close(&expected, &got, TOLERANCE);
}
