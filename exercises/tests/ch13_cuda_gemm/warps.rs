use exercises::{Symptom, case};
use minitorch_kernels::cuda::GemmRung::Warps;

use crate::arrays::{at_most, on_simulator};
use crate::infinities::check_infinities;
use crate::products::{ALIGNED, RAGGED, check_rung, product};

#[test]
fn multiplies_any_sizes() {
    let advice = [(
        Symptom::Race,
        "Can a fast warp overwrite a set of tiles that a slow one is still reading?",
    )];
    check_rung(module_path!(), Warps, &ALIGNED, &advice);
}

#[test]
fn pads_both_factors_with_zeros() {
    check_infinities::<f32>(module_path!(), &RAGGED, |work| Warps.run(work));
}

#[test]
fn has_no_conflicts_and_half_the_barriers() {
    if !on_simulator() {
        return;
    }
    let product = product(128, 128, 32);
    let case = case!("{product}").advice("See \"The top of the ladder\" in chapter 13.");
    let counts = product.count(&case, Warps);
    let conflicts = counts.shared_loads.bank_conflicts + counts.shared_stores.bank_conflicts;
    at_most(&case, "bank conflicts", 0.0, conflicts as f64);
    at_most(
        &case,
        "shared loads by warps",
        8.0 * 32.0 * 4.5,
        counts.shared_loads.requests as f64,
    );
    // Four steps, and perhaps one barrier before the first.
    at_most(&case, "barriers a warp", 5.0, counts.barriers as f64 / 8.0);
}
