use exercises::{case, random_f32};
use minitorch_kernels::cpu::matmul::{TILE_ROWS, View, multiply_panel, panel_width};
use minitorch_kernels::cpu::simd::Level;

use crate::{check_written, exact_product};

const K: usize = 5;

/// Multiplies `rows` rows, with `gap` unused elements between them, by `width` columns.
fn check(level: Level, [rows, width, gap]: [usize; 3], advice: &str) {
    let a_data = random_f32(1, rows * (K + gap) - gap);
    let a = View {
        row_stride: K + gap,
        ..View::row_major(&a_data, rows, K)
    };
    let stride = panel_width::<f32>(level) + 3;
    let b_data = random_f32(2, K * stride - 3);
    let b = View {
        row_stride: stride,
        ..View::row_major(&b_data, K, width)
    };
    let product = exact_product(a, b);
    for accumulate in [false, true] {
        let columns = 7..7 + width;
        let case = case!(
            "{rows} rows of {K} with a stride of {}, by {width} columns, with {level}",
            a.row_stride
        )
        .advice(advice);
        check_written(&case, &product, columns.clone(), accumulate, |c| {
            multiply_panel(level, a, (&b_data, stride), c, columns, accumulate);
        });
    }
}

#[test]
fn any_number_of_rows() {
    let advice = "Rows are `a.row_stride` apart and `a.columns` long. A real row stands in for a missing one.";
    for level in Level::available() {
        for rows in (1..=TILE_ROWS).rev() {
            check(level, [rows, 1, 0], advice);
            check(level, [rows, 1, 2], advice);
        }
    }
}

#[test]
fn any_number_of_columns() {
    let advice = "Is the tile wide enough? A part of a vector needs a whole one.";
    for level in Level::available() {
        for width in 1..=panel_width::<f32>(level) {
            check(level, [TILE_ROWS, width, 0], advice);
        }
    }
}
