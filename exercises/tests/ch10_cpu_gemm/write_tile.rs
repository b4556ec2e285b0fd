use exercises::{case, random_f32};
use minitorch_kernels::cpu::matmul::{TILE_ROWS, Target};
use minitorch_kernels::cpu::simd::{Level, Simd, Vector};
use minitorch_kernels::with_simd;

use crate::check_written;

fn check<S: Simd, const VECTORS: usize>(simd: S, accumulate: bool) {
    let lanes = Vector::<f32, S>::LANES;
    let full = VECTORS * lanes;
    let numbers = random_f32(1, TILE_ROWS * full);
    let sums: [[_; VECTORS]; TILE_ROWS] = std::array::from_fn(|i| {
        std::array::from_fn(|v| Vector::load(simd, &numbers[i * full + v * lanes..]))
    });
    for rows in [1, TILE_ROWS - 1, TILE_ROWS] {
        for width in 1..=full {
            let kept = numbers
                .chunks(full)
                .take(rows)
                .flat_map(|row| &row[..width]);
            let values: Vec<_> = kept.copied().map(f64::from).collect();
            let columns = 5..5 + width;
            let case = case!(
                "{VECTORS} vectors of {lanes} lanes, to the columns {columns:?} of {rows} rows, accumulate = {accumulate}"
            )
            .advice("The tile starts at `columns.start`, and nothing after `columns.end` may change.");
            check_written(&case, &values, columns.clone(), accumulate, |c| {
                Target {
                    c,
                    columns,
                    accumulate,
                }
                .write(sums);
            });
        }
    }
}

fn check_all(accumulate: bool) {
    for level in Level::available() {
        with_simd!(level, simd => check::<_, 1>(simd, accumulate));
        with_simd!(level, simd => check::<_, 4>(simd, accumulate));
    }
}

#[test]
fn replaces_the_columns() {
    check_all(false);
}

#[test]
fn adds_to_the_columns() {
    check_all(true);
}
