use exercises::{Symptom, case};
use minitorch_kernels::cuda::SumRung::Sequential;

use crate::arrays::{at_most, on_simulator};
use crate::sums::{COUNTED, LENGTHS, check, check_infinite, count};
use crate::support::ready;

#[test]
fn sums_any_length() {
    if !ready() {
        return;
    }
    for n in LENGTHS {
        let case = case!("n = {n}")
            .advice_on(Symptom::Race, "Does each step wait for the one before it?")
            .advice_on(
                Symptom::UnwrittenRead,
                "Does every thread fill its slot, and wait for the others, before the first step?",
            )
            .advice_on(
                Symptom::MissingThreads,
                "A thread with no work must still reach every barrier.",
            );
        check(&case, Sequential, n);
    }
    check_infinite(module_path!(), Sequential);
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
