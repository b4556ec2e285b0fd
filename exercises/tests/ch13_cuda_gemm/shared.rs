use exercises::{Symptom, case};
use minitorch_kernels::cuda::GemmRung::Shared;

use crate::arrays::{at_most, on_simulator};
use crate::infinities::check_infinities;
use crate::products::{ANY, RAGGED, check_float64, check_rung, product};

#[test]
fn multiplies_any_sizes() {
    let advice = [
        (
            Symptom::MissingThreads,
            "A thread with no element of `c` still fetches, and waits at the barriers.",
        ),
        (
            Symptom::UnwrittenRead,
            "Is every element of both tiles written, with 0 past an edge, before any is read?",
        ),
        (
            Symptom::Race,
            "Each step writes the tiles, reads them, and then the next step overwrites them. \
             Which of those need a barrier between them?",
        ),
    ];
    check_rung(module_path!(), Shared, &ANY, &advice);
}

#[test]
fn multiplies_float64() {
    check_float64(module_path!(), Shared);
}

#[test]
fn pads_both_factors_with_zeros() {
    check_infinities::<f32>(module_path!(), &RAGGED, |work| Shared.run(work));
}

#[test]
fn fetches_each_element_once_for_a_block() {
    if !on_simulator() {
        return;
    }
    let product = product(32, 32, 64);
    let case = case!("{product}").advice("See \"Tiles in shared memory\" in chapter 13.");
    let counts = product.count(&case, Shared);
    let elements = 2.0 * 32.0 * 64.0;
    at_most(
        &case,
        "elements loaded",
        elements,
        counts.global_loads.bytes as f64 / 4.0,
    );
    at_most(
        &case,
        "sectors",
        elements / 8.0,
        counts.global_loads.sectors as f64,
    );
}
