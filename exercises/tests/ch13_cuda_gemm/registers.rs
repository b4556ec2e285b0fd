use exercises::{Symptom, case};
use minitorch_kernels::cuda::GemmRung::Registers;

use crate::arrays::{at_most, on_simulator};
use crate::infinities::check_infinities;
use crate::products::{ANY, RAGGED, check_float64, check_rung, product};

#[test]
fn multiplies_any_sizes() {
    let advice = [
        (
            Symptom::OutOfBounds,
            "Check each row and column by itself, when fetching and when finishing.",
        ),
        (
            Symptom::MissingThreads,
            "A thread with no element of `c` still fetches, and waits at the barriers.",
        ),
        (
            Symptom::Race,
            "Each step writes the tiles, reads them, and then the next step overwrites them. \
             Which of those need a barrier between them?",
        ),
    ];
    check_rung(module_path!(), Registers, &ANY, &advice);
}

#[test]
fn multiplies_float64() {
    check_float64(module_path!(), Registers);
}

#[test]
fn pads_both_factors_with_zeros() {
    check_infinities::<f32>(module_path!(), &RAGGED, |work| Registers.run(work));
}

#[test]
fn uses_each_shared_load_four_times() {
    if !on_simulator() {
        return;
    }
    let product = product(64, 64, 32);
    let case = case!("{product}").advice("See \"Tiles in registers\" in chapter 13.");
    let counts = product.count(&case, Registers);
    at_most(
        &case,
        "elements loaded",
        2.0 * 64.0 * 32.0,
        counts.global_loads.bytes as f64 / 4.0,
    );
    let loads = counts.shared_loads.bytes as f64 / 4.0 / (64.0 * 64.0 * 32.0);
    at_most(&case, "shared loads for each multiplication", 0.5, loads);
}
