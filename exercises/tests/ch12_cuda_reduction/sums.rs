//! What every rung of the sum is tested with.

use exercises::{Case, Symptom, random_f32};
use minitorch_kernels::Result;
use minitorch_kernels::cuda::{Counts, DeviceBuffer, SumRung};
use minitorch_kernels::element::DType;
use minitorch_kernels::work::{Dense, Reduce, ReduceOp};

use crate::arrays::{Output, counts, upload};
use crate::support::ready;

/// Lengths around a vector, a warp and a block, then enough for many blocks.
pub const LENGTHS: [usize; 13] = [1, 2, 3, 5, 31, 33, 255, 256, 257, 1031, 4096, 9001, 20_002];

/// The length at which rungs are counted: 8 blocks, or 64 warps, of an element a thread.
pub const COUNTED: usize = 2048;

fn sum(rung: SumRung, memory: &DeviceBuffer, len: usize, out: &mut Output<f32>) -> Result<()> {
    let input = Dense {
        memory,
        dtype: DType::F32,
        offset: 0,
    };
    rung.run(Reduce {
        op: ReduceOp::Sum,
        outer: 1,
        len,
        inner: 1,
        input,
        out: out.dense(),
    })
}

/// Checks a sum of multiples of 1/8, none of them 0. Such sums are exact in any order, so one
/// element missed or counted twice always shows.
#[track_caller]
pub fn check(case: &Case, rung: SumRung, len: usize) {
    let x: Vec<f32> = random_f32(1, len)
        .iter()
        .map(|x| ((x + 2.0) * 8.0 + 1.0).floor() / 8.0)
        .collect();
    check_values(case, rung, &x);
}

/// Checks that a thread past the end adds a real 0, and not an element times 0.
#[track_caller]
pub fn check_infinite(module: &'static str, rung: SumRung) {
    let case = Case::new(module, "3 elements, each infinite".to_owned())
        .advice("0 times infinity is NaN. A thread past the end must use 0, and load nothing.");
    check_values(&case, rung, &[f32::INFINITY; 3]);
}

/// Checks a rung that adds in a tree in shared memory, for the exercise whose tests are in
/// `module`.
#[track_caller]
pub fn check_tree(module: &'static str, rung: SumRung) {
    if !ready() {
        return;
    }
    for n in LENGTHS {
        let case = Case::new(module, format!("n = {n}"))
            .advice_on(Symptom::Race, "Does each step wait for the one before it?")
            .advice_on(
                Symptom::UnwrittenRead,
                "Does every thread fill its slot, and wait for the others, before the first step?",
            )
            .advice_on(
                Symptom::MissingThreads,
                "A thread with no work must still reach every barrier.",
            );
        check(&case, rung, n);
    }
    check_infinite(module, rung);
}

#[track_caller]
fn check_values(case: &Case, rung: SumRung, x: &[f32]) {
    let mut out = Output::poisoned(1);
    case.ok(sum(rung, &upload(x), x.len(), &mut out));
    case.close(
        &[x.iter().copied().map(f64::from).sum()],
        &out.read(case),
        0.0,
    );
}

/// Returns the counts of the first launch for a sum of `len` elements.
#[track_caller]
pub fn count(case: &Case, rung: SumRung, len: usize) -> Counts {
    let (x, mut out) = (upload(&random_f32(1, len)), Output::poisoned(1));
    counts(case, || sum(rung, &x, len, &mut out))
}
