use exercises::case;
use minitorch_kernels::cuda::TensorRung::Swizzled;

use crate::arrays::{at_most, on_simulator};
use crate::products::{check_rung, product};

#[test]
fn keeps_every_vector() {
    let products = [product(128, 128, 32), product(72, 40, 72)];
    let advice = "The vectors of a line need different places, each below WIDTH.";
    check_rung(module_path!(), Swizzled, &products, advice);
}

#[test]
fn has_no_bank_conflicts() {
    if !on_simulator() {
        return;
    }
    let product = product(128, 128, 32);
    let case = case!("{product}, where the tile of a has a WIDTH of 4, and that of b one of 16")
        .advice("Which of the 8 columns of banks does each line start in? See \"Swizzling\".");
    let counts = product.count(&case, Swizzled);
    at_most(
        &case,
        "bank conflicts in loads",
        0.0,
        counts.shared_loads.bank_conflicts as f64,
    );
    at_most(
        &case,
        "bank conflicts in stores",
        0.0,
        counts.shared_stores.bank_conflicts as f64,
    );
}
