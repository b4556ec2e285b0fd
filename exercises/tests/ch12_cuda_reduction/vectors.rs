use exercises::{Symptom, case};
use minitorch_kernels::cuda::SumRung::Vectors;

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
            Symptom::WrongValue,
            "Who adds the last `n % 4` elements, and is it only once?",
        );
        check(&case, Vectors, n);
    }
    check_infinite(module_path!(), Vectors);
}

#[test]
fn loads_vectors_side_by_side() {
    if !on_simulator() {
        return;
    }
    let n = 8 * COUNTED;
    let case = case!("n = {n}").advice("See \"Keeping the bus full\" in chapter 12.");
    let loads = count(&case, Vectors, n).global_loads;
    at_most(
        &case,
        "loads by warps",
        n as f64 / 128.0,
        loads.requests as f64,
    );
    at_most(&case, "sectors", n as f64 / 8.0, loads.sectors as f64);
}
