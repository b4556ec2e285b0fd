use exercises::case;
use minitorch_kernels::cuda::GemmRung::{self, Naive, Registers, Shared, Vectors, Warps};
use minitorch_kernels::work::Batch;

use crate::descriptions::describe;
use crate::support::ready;

#[test]
fn takes_the_highest_available_rung() {
    if !ready() {
        return;
    }
    let rows: [(&[GemmRung], _); 5] = [
        (&[], Naive),
        (&[Naive, Shared], Shared),
        (&[Naive, Registers, Vectors], Vectors),
        (&[Shared, Warps], Warps),
        (GemmRung::ALL, Warps),
    ];
    for (available, expected) in rows {
        let case = case!("[128, 8] by [8, 128], with only {available:?} available")
            .advice("`ALL` has the lowest rung first. A rung below the best may be missing.");
        let got = describe([128, 128, 8], |work| {
            GemmRung::best_for(work, Batch::ONE, |rung| available.contains(&rung))
        });
        case.equal(expected, got);
    }
}

#[test]
fn vectors_need_aligned_rows_and_a_large_result() {
    if !ready() {
        return;
    }
    let on_size = "Both `m` and `n` must be above 64.";
    let on_alignment = "Ask `lies_in_vectors`, and give it the batch.";
    for (sizes, a_stride, expected, advice) in [
        ([65, 68, 4], 0, Warps, on_size),
        ([64, 1000, 100], 0, Registers, on_size),
        ([1000, 64, 100], 0, Registers, on_size),
        ([128, 128, 7], 0, Registers, on_alignment),
        ([128, 128, 8], 1025, Registers, on_alignment),
    ] {
        let batch = Batch {
            count: 2,
            a_stride,
            b_stride: 0,
        };
        let case = case!("[m, n, k] = {sizes:?} in {batch:?}, with every rung available");
        let got = describe(sizes, |work| GemmRung::best_for(work, batch, |_| true));
        case.advice(advice).equal(expected, got);
    }
}
