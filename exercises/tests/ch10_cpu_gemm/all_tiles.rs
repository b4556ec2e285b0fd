use exercises::{case, random_f32};
use minitorch_kernels::cpu::matmul::{View, panel_width, register_tiles};
use minitorch_kernels::cpu::simd::Level;

use crate::{TOLERANCE, check_rung, exact_product};

#[test]
fn small_and_empty_matrices() {
    for level in Level::available() {
        check_rung(
            |sizes @ [_, _, k]| {
                let case = case!("[m, n, k] = {sizes:?}, with {level}");
                if k == 0 {
                    return case.advice("A sum of no terms is 0, and `c` starts as NaN here.");
                }
                case.advice("How far apart are the rows of each panel that you pass?")
            },
            |sizes, a, b, c| register_tiles(level, sizes, a, b, c),
        );
    }
}

#[test]
fn whole_panels_and_a_narrow_one() {
    for level in Level::available() {
        let width = panel_width::<f32>(level);
        for sizes @ [m, n, k] in [[6, width, 3], [12, 2 * width, 3], [7, 3 * width - 1, 4]] {
            let a = random_f32(1, m * k);
            let b = random_f32(2, k * n);
            let expected = exact_product(View::row_major(&a, m, k), View::row_major(&b, k, n));
            let mut c = vec![f32::NAN; m * n];
            register_tiles(level, sizes, &a, &b, &mut c);
            case!("[m, n, k] = {sizes:?}, in panels of {width}")
                .advice("How far apart are a panel's rows in `b`, and how far in the padded copy?")
                .close(&expected, &c, TOLERANCE);
        }
    }
}
