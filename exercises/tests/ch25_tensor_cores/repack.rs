use exercises::case;
use minitorch_kernels::cuda::TensorRung::Tiles;
use minitorch_kernels::element::f16;

use crate::arrays::{at_most, on_simulator};
use crate::products::{Product, product};
use crate::support::ready;

#[track_caller]
fn check(product: Product, advice: &str) {
    if ready() {
        let case = case!("{product}").advice(advice);
        product.check::<f16>(&case, |work, batch| Tiles.run_batch(work, batch));
    }
}

#[test]
fn copies_lines_that_are_not_whole_vectors() {
    check(
        product(3, 8, 5),
        "The copy's lines are a multiple of 8 elements apart.",
    );
    check(
        product(3, 5, 8),
        "Unless `along_k`, the lines are the layout's columns.",
    );
    check(
        product(3, 8, 8).at_offset(3),
        "The source has an offset, and the copy has none.",
    );
    check(
        product(3, 9, 11).with_strides([40, 3], [20, 2]),
        "The source may have any strides.",
    );
}

#[test]
fn copies_a_batch() {
    let advice = "In the copy, each matrix follows the one before. A batch stride of 0 stays 0.";
    check(product(3, 5, 9).batched(2, 30, 50), advice);
    check(product(3, 5, 9).batched(2, 0, 50), advice);
}

#[test]
fn copies_a_shared_matrix_once() {
    if !on_simulator() {
        return;
    }
    let product = product(3, 8, 5).batched(2, 0, 40);
    let case = case!("{product}").advice("With a batch stride of 0, copy only one matrix.");
    let stores = product.count(&case, Tiles).global_stores;
    at_most(
        &case,
        "bytes in the copy of a",
        3.0 * 16.0,
        stores.bytes as f64,
    );
}
