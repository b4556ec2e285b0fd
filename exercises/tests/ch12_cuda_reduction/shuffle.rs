use exercises::{Symptom, case, random_f32};
use minitorch_kernels::cuda::SumRung::Shuffle;
use minitorch_kernels::cuda::{Grid, Kernel};
use minitorch_kernels::element::DType::F32;

use crate::arrays::{MARGIN, Output, at_most, on_simulator, upload};
use crate::sums::{COUNTED, LENGTHS, check, count};
use crate::support::ready;

#[test]
fn sums_any_length() {
    if !ready() {
        return;
    }
    for n in LENGTHS {
        let case = case!("n = {n}").advice_on(
            Symptom::WrongValue,
            "Does the result include every lane, and every warp, once?",
        );
        check(&case, Shuffle, n);
    }
}

#[test]
fn passes_one_state_a_warp_through_shared_memory() {
    if !on_simulator() {
        return;
    }
    let case = case!("n = {COUNTED}").advice("See \"Shuffles\" in chapter 12.");
    let stores = count(&case, Shuffle, COUNTED).shared_stores;
    at_most(
        &case,
        "floats stored in shared memory a block",
        40.0,
        stores.bytes as f64 / 4.0 / 8.0,
    );
}

/// Calls `block_reduce` twice running, and lets every thread report what it got.
static TWICE: Kernel =
    test_kernel!("ch12_cuda_reduction" / "twice.cu" twice, "reduce" / "block.cuh", "ops.cuh");

#[test]
fn gives_every_thread_the_result_call_after_call() {
    if !on_simulator() {
        return;
    }
    for threads in [32, 64, 96, 1024] {
        let case = case!("the largest of {threads} negative numbers, twice running")
            .advice_on(
                Symptom::WrongValue,
                "Does every thread get the result? Pad with `Op::identity()`, not 0.",
            )
            .advice_on(
                Symptom::Race,
                "Can one warp start the second call while another is still in the first?",
            );
        let x: Vec<f32> = random_f32(1, threads).iter().map(|x| x - 3.0).collect();
        let (input, out) = (upload(&x), Output::<f32>::poisoned(threads));
        let (to, from) = (
            out.buffer.pointer(F32, MARGIN).unwrap(),
            input.pointer(F32, 0).unwrap(),
        );
        let grid = Grid::covering(threads, threads as u32).unwrap();
        // SAFETY: these are the kernel's parameters, and both arrays have an element a thread.
        case.ok(unsafe { TWICE.launch(&[], grid, &[&to, &from]) });
        let largest = x.into_iter().fold(f32::MIN, f32::max);
        case.close(
            &vec![101.0 * f64::from(largest); threads],
            &out.read(&case),
            1e-6,
        );
    }
}
