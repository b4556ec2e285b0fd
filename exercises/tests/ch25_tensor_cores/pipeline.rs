use exercises::{Symptom, case};
use minitorch_kernels::cuda::TensorRung::Pipelined;

use crate::arrays::{at_most, on_simulator};
use crate::products::{check_rung, product};

#[test]
fn multiplies_any_depth() {
    let products = [8, 0, 40, 96, 104, 232].map(|k| product(24, 16, k));
    let advice = [
        (
            Symptom::UnwrittenRead,
            "`wait_for_copies` counts groups, so the last turns need theirs too.",
        ),
        (
            Symptom::Race,
            "Has every warp finished with a stage before its next copies start?",
        ),
    ];
    check_rung(module_path!(), Pipelined, &products, &advice);
}

#[test]
fn overlaps_copies_with_products() {
    if !on_simulator() {
        return;
    }
    let product = product(128, 128, 256);
    let case = case!("{product}").advice("See \"A ring of stages\" in chapter 25.");
    let counts = product.count(&case, Pipelined);
    at_most(
        &case,
        "barriers for each warp in 8 turns",
        9.0,
        counts.barriers as f64 / 4.0,
    );
    at_most(
        &case,
        "bytes loaded",
        4.0 * 128.0 * 256.0,
        counts.global_loads.bytes as f64,
    );
    // The last two turns may have nothing left to copy.
    let (overlapped, least) = (counts.overlapped_products, counts.matrix_products * 6 / 8);
    let expected = format!("at least {least} matrix products with a copy under way");
    case.require(overlapped >= least, expected, overlapped);
}
