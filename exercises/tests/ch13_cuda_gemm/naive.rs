use exercises::{Symptom, case};
use minitorch_kernels::cuda::GemmRung::Naive;

use crate::arrays::{at_most, on_simulator};
use crate::products::{ANY, check_float64, check_rung, product};

#[test]
fn multiplies_any_sizes() {
    let advice = [(
        Symptom::WrongValue,
        "Rows lie along x here. Deliver the sum with `p.finish`.",
    )];
    check_rung(module_path!(), Naive, &ANY, &advice);
}

#[test]
fn multiplies_float64() {
    check_float64(module_path!(), Naive);
}

#[test]
fn keeps_the_sum_in_a_register() {
    if !on_simulator() {
        return;
    }
    let product = product(32, 32, 8);
    let case = case!("{product}").advice("Add up in a local variable, and store once.");
    let stores = product.count(&case, Naive).global_stores;
    at_most(
        &case,
        "stores for each element",
        1.0,
        stores.bytes as f64 / 4.0 / 1024.0,
    );
}
