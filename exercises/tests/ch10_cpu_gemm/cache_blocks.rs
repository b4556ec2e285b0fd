use exercises::{case, random_f32};
use minitorch_kernels::cpu::matmul::{BLOCK_COLUMNS, BLOCK_DEPTH, Product, View, cache_blocks};
use minitorch_kernels::cpu::simd::Level;

use crate::{TOLERANCE, exact_product};

fn check(sizes @ [m, n, k]: [usize; 3], advice: &str) {
    let (a, b, old) = (
        random_f32(1, m * k),
        random_f32(2, k * n),
        random_f32(3, m * n),
    );
    let (a, b) = (View::row_major(&a, m, k), View::row_major(&b, k, n));
    let product = exact_product(a, b);
    let sum: Vec<_> = product
        .iter()
        .zip(&old)
        .map(|(new, &old)| new + f64::from(old))
        .collect();
    for (accumulate, mut got, expected) in
        [(false, vec![f32::NAN; m * n], product), (true, old, sum)]
    {
        let mut buffer = vec![f32::NAN; BLOCK_DEPTH * BLOCK_COLUMNS];
        let c = got.chunks_mut(n).collect();
        cache_blocks(
            Level::current(),
            Product {
                a,
                b,
                c,
                accumulate,
            },
            &mut buffer,
        );
        case!("[m, n, k] = {sizes:?}, accumulate = {accumulate}")
            .advice(advice)
            .close(&expected, &got, TOLERANCE);
    }
}

#[test]
fn blocks_in_every_direction() {
    check(
        [2, 3, 4],
        "This is one block and one strip. See \"Blocks\" in chapter 10.",
    );
    check(
        [13, 70, 5],
        "There are three strips here, and the last has one row.",
    );
    check(
        [2, 2 * BLOCK_COLUMNS + 3, 3],
        "Each block of columns goes to its own columns of `c`.",
    );
    check(
        [7, 3, 2 * BLOCK_DEPTH + 1],
        "Only the first block down `b` may replace what `c` held.",
    );
    check(
        [1, BLOCK_COLUMNS + 1, BLOCK_DEPTH + 1],
        "Each block of columns has its own first block.",
    );
}
