use exercises::case;
use minitorch_kernels::cuda::SumRung::Tree;

use crate::arrays::{at_most, on_simulator};
use crate::sums::{COUNTED, check_tree, count};

#[test]
fn sums_any_length() {
    check_tree(module_path!(), Tree);
}

#[test]
fn adds_in_parallel_in_shared_memory() {
    if !on_simulator() {
        return;
    }
    let case = case!("n = {COUNTED}").advice("See \"A tree in shared memory\" in chapter 12.");
    let counts = count(&case, Tree, COUNTED);
    let atomics = counts.global_atomics.requests + counts.shared_atomics.requests;
    at_most(&case, "atomics", 0.0, atomics as f64);
    at_most(
        &case,
        "loads by warps",
        64.0,
        counts.global_loads.requests as f64,
    );
    // One thread adding up its block alone would need 256.
    let case = case.advice("Does a thread load a slot only in the steps in which it adds?");
    at_most(
        &case,
        "shared loads a block",
        160.0,
        counts.shared_loads.requests as f64 / 8.0,
    );
}
