use exercises::{Symptom, case};
use minitorch_kernels::cuda::GemmRung::Coalesced;

use crate::arrays::{at_most, on_simulator};
use crate::products::{ANY, check_float64, check_rung, product};

#[test]
fn multiplies_any_sizes() {
    let advice = [(
        Symptom::WrongValue,
        "Columns lie along x here, for blocks as well as threads.",
    )];
    check_rung(module_path!(), Coalesced, &ANY, &advice);
}

#[test]
fn multiplies_float64() {
    check_float64(module_path!(), Coalesced);
}

#[test]
fn a_warp_reads_and_writes_neighbours() {
    if !on_simulator() {
        return;
    }
    let product = product(32, 32, 16);
    let case = case!("{product}").advice("Which index differs between the lanes of a warp?");
    let counts = product.count(&case, Coalesced);
    at_most(
        &case,
        "sectors for a warp's load",
        4.0,
        counts.global_loads.sectors_per_request(),
    );
    at_most(
        &case,
        "sectors for a warp's store",
        4.0,
        counts.global_stores.sectors_per_request(),
    );
}
