use exercises::{case, random_f32};
use minitorch_kernels::cpu::matmul::{TILE_ROWS, View, multiply_strip, pack, panel_width};
use minitorch_kernels::cpu::simd::Level;

use crate::{check_written, exact_product};

fn check(level: Level, sizes @ [m, n, k]: [usize; 3], start: usize, advice: &str) {
    let a = random_f32(1, m * k);
    let b = random_f32(2, k * n);
    let a = View::row_major(&a, m, k);
    let b = View::row_major(&b, k, n);
    let width = panel_width::<f32>(level);
    let mut packed = vec![f32::NAN; k * (n + start + 2 * width)];
    pack(level, b, width, &mut packed);
    for accumulate in [false, true] {
        let columns = start..start + n;
        let case = case!("[m, n, k] = {sizes:?}, to the columns {columns:?}, in panels of {width}, accumulate = {accumulate}")
            .advice(advice);
        check_written(
            &case,
            &exact_product(a, b),
            columns.clone(),
            accumulate,
            |c| {
                multiply_strip(level, a, &packed, c, columns, accumulate);
            },
        );
    }
}

#[test]
fn one_panel() {
    let advice = "The rows of a panel are `panel_width` apart, even if the block is narrower.";
    for level in Level::available() {
        check(level, [2, 1, 3], 0, advice);
        check(level, [TILE_ROWS, panel_width::<f32>(level), 3], 0, advice);
    }
}

#[test]
fn several_panels() {
    let advice = "A panel has `a.columns` rows. The first is at the start of `packed`, wherever `columns` starts.";
    for level in Level::available() {
        let width = panel_width::<f32>(level);
        check(level, [TILE_ROWS, 2 * width, 5], 0, advice);
        check(level, [4, 2 * width + 1, 5], width + 3, advice);
    }
}
