use exercises::{Symptom, case};
use minitorch_kernels::cuda::SumRung::Atomic;

use crate::arrays::{at_most, on_simulator};
use crate::sums::{COUNTED, LENGTHS, check, check_infinite, count};
use crate::support::ready;

#[test]
fn sums_any_length() {
    if !ready() {
        return;
    }
    for n in LENGTHS {
        let case = case!("n = {n}").advice_on(
            Symptom::Race,
            "A `+=` is a load and then a store, and another thread can come between them.",
        );
        check(&case, Atomic, n);
    }
    check_infinite(module_path!(), Atomic);
}

#[test]
fn shares_the_work_among_the_threads() {
    if !on_simulator() {
        return;
    }
    let case = case!("n = {COUNTED}").advice("Each thread should load its own element, once.");
    at_most(
        &case,
        "loads by warps",
        64.0,
        count(&case, Atomic, COUNTED).global_loads.requests as f64,
    );
}
