use exercises::{Symptom, case};
use minitorch_kernels::cuda::GemmRung::Vectors;

use crate::arrays::{at_most, on_simulator};
use crate::infinities::check_infinities;
use crate::products::{ALIGNED, RAGGED, check_rung, product};

#[test]
fn multiplies_any_sizes() {
    let advice = [
        (
            Symptom::OutOfBounds,
            "A vector that lies outside its matrix counts as four zeros.",
        ),
        (
            Symptom::Race,
            "Each step writes the tiles, reads them, and then the next step overwrites them. \
             Which of those need a barrier between them?",
        ),
    ];
    check_rung(module_path!(), Vectors, &ALIGNED, &advice);
}

#[test]
fn pads_both_factors_with_zeros() {
    check_infinities::<f32>(module_path!(), &RAGGED, |work| Vectors.run(work));
}

#[test]
fn moves_four_elements_at_a_time() {
    if !on_simulator() {
        return;
    }
    let product = product(128, 128, 16);
    let case = case!("{product}").advice("See \"The top of the ladder\" in chapter 13.");
    let counts = product.count(&case, Vectors);
    // A warp's request for vectors brings 128 elements.
    at_most(
        &case,
        "global loads by warps",
        2.0 * 16.0,
        counts.global_loads.requests as f64,
    );
    at_most(
        &case,
        "global stores by warps",
        128.0,
        counts.global_stores.requests as f64,
    );
    at_most(
        &case,
        "shared loads by warps",
        8.0 * 16.0 * 4.0,
        counts.shared_loads.requests as f64,
    );
}
