use exercises::case;
use minitorch_kernels::cuda::SumRung::Sequential;

use crate::arrays::{at_most, on_simulator};
use crate::sums::{COUNTED, check_tree, count};

#[test]
fn sums_any_length() {
    check_tree(module_path!(), Sequential);
}

#[test]
fn keeps_the_working_threads_side_by_side() {
    if !on_simulator() {
        return;
    }
    let case = case!("n = {COUNTED}").advice("See \"Divergence and banks\" in chapter 12.");
    let counts = count(&case, Sequential, COUNTED);
    let (loads, stores) = (counts.shared_loads, counts.shared_stores);
    let atomics = counts.global_atomics.requests + counts.shared_atomics.requests;
    at_most(&case, "atomics", 0.0, atomics as f64);
    at_most(
        &case,
        "bank conflicts",
        0.0,
        (loads.bank_conflicts + stores.bank_conflicts) as f64,
    );
    // Full warps need 25 of these, and rung 2's scattered lanes 95.
    at_most(
        &case,
        "shared loads a block",
        40.0,
        loads.requests as f64 / 8.0,
    );
}
