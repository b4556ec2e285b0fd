use exercises::case;
use minitorch_kernels::cuda::SoftmaxRung::Registers;

use crate::arrays::{at_most, on_simulator};
use crate::softmaxes::{check_hard_rows, check_lengths, count};

#[test]
fn takes_rows_of_any_length() {
    check_lengths(module_path!(), Registers, &[4, 12, 132, 512, 1028, 8192]);
}

#[test]
fn survives_extreme_rows() {
    check_hard_rows(module_path!(), Registers);
}

#[test]
fn reads_and_writes_each_vector_once() {
    if !on_simulator() {
        return;
    }
    let case = case!("2 rows of 1024").advice("Keep the row in an array of `Vector<T>`.");
    let counts = count(&case, Registers, 1024);
    for (what, traffic) in [
        ("loads", counts.global_loads),
        ("stores", counts.global_stores),
    ] {
        at_most(
            &case,
            &format!("{what} by warps"),
            2048.0 / 128.0,
            traffic.requests as f64,
        );
        at_most(
            &case,
            &format!("sectors in {what}"),
            2048.0 / 8.0,
            traffic.sectors as f64,
        );
    }
}
