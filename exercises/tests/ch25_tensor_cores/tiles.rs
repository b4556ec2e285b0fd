use exercises::{Symptom, case};
use minitorch_kernels::cuda::TensorRung::Tiles;

use crate::arrays::{at_most, on_simulator};
use crate::products::{check_bfloat16, check_rung, product};

#[test]
fn multiplies_any_sizes() {
    let products = [
        product(16, 8, 8),
        product(16, 16, 16),
        product(16, 16, 32),
        product(72, 136, 40),
    ];
    let advice = [(
        Symptom::WrongValue,
        "Which square becomes which argument? See \"Four squares at once\" in chapter 25.",
    )];
    check_rung(module_path!(), Tiles, &products, &advice);
}

#[test]
fn multiplies_transposed_factors() {
    let products = [product(24, 16, 40).transposing(true, true)];
    let advice = [(
        Symptom::WrongValue,
        "Each tile's type says how to load it: `A::TRANSPOSED` and `B::TRANSPOSED`.",
    )];
    check_rung(module_path!(), Tiles, &products, &advice);
}

#[test]
fn multiplies_bfloat16() {
    check_bfloat16(module_path!(), Tiles, product(16, 24, 16));
}

#[test]
fn loads_each_square_once_for_a_warp() {
    if !on_simulator() {
        return;
    }
    let product = product(128, 128, 32);
    let case = case!("{product}").advice("Keep a fragment in registers for all of its products.");
    let counts = product.count(&case, Tiles);
    // The simulator, like a T4, takes `mma_m16n8k16` in two steps.
    case.require(
        counts.matrix_products == 512,
        "512 steps of 16 by 8 by 8",
        counts.matrix_products,
    );
    at_most(
        &case,
        "loads from shared memory by each warp",
        16.0,
        counts.shared_loads.requests as f64 / 4.0,
    );
}
