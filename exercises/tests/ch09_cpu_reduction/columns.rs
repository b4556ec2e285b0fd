use std::cell::Cell;

use exercises::{case, random_f32};
use minitorch_kernels::cpu::reduction::fold_columns;
use minitorch_kernels::cpu::simd::{Level, Simd, Vector};
use minitorch_kernels::with_simd;

#[test]
fn combines_each_column_from_top_to_bottom() {
    for width in [0, 1, 3, 8, 16, 19, 67, 275] {
        for (rows, gap) in [(1, 0), (2, 0), (3, 2), (16, 5)] {
            let stride = width + gap;
            let matrix = random_f32(1, (rows - 1) * stride + width);
            let column = |j| {
                (0..rows)
                    .map(|i| matrix[i * stride + j])
                    .reduce(|a, b| a * b)
            };
            let expected: Vec<f64> = (0..width).filter_map(column).map(f64::from).collect();
            for level in Level::available() {
                let mut out = vec![f32::NAN; width];
                with_simd!(level, simd => {
                    fold_columns(simd, &matrix, rows, stride, &mut out, |a, b| a * b);
                });
                case!("the products of {rows} rows of {width}, stride {stride}, with {level}")
                    .advice(
                        "Start from the first row, not from `out` or 0. Rows are `stride` apart.",
                    )
                    .close(&expected, &out, 0.0);
            }
        }
    }
}

#[test]
fn serves_a_vector_of_columns_with_each_call() {
    fn check<S: Simd>(simd: S) {
        let (rows, width, calls) = (5, 35_usize, Cell::new(0));
        fold_columns(
            simd,
            &random_f32(2, rows * width),
            rows,
            width,
            &mut [0.0; 35],
            |a, b| {
                calls.set(calls.get() + 1);
                a + b
            },
        );
        let lanes = Vector::<f32, S>::LANES;
        case!("the number of calls for {rows} rows of {width}, in vectors of {lanes}")
            .advice("See \"Reducing an outer dimension\" in chapter 9.")
            .equal((rows - 1) * width.div_ceil(lanes), calls.get());
    }
    for level in Level::available() {
        with_simd!(level, simd => check(simd));
    }
}
