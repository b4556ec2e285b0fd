use exercises::case;
use minitorch_kernels::cuda::SoftmaxRung::ThreePasses;

use crate::arrays::{at_most, on_simulator};
use crate::softmaxes::{check_hard_rows, check_lengths, count};

#[test]
fn takes_rows_of_any_length() {
    check_lengths(module_path!(), ThreePasses, &[1, 2, 10, 33, 257, 1031]);
}

#[test]
fn survives_extreme_rows() {
    check_hard_rows(module_path!(), ThreePasses);
}

#[test]
fn shares_each_row_among_the_block() {
    if !on_simulator() {
        return;
    }
    let case = case!("2 rows of 1024").advice("Neighbouring threads should read neighbours.");
    let loads = count(&case, ThreePasses, 1024).global_loads;
    at_most(
        &case,
        "sectors: four reads of the input",
        4.0 * 2048.0 / 8.0,
        loads.sectors as f64,
    );
}
