//! What both rungs of the softmax are tested with.

use exercises::{Case, Symptom, random_f32, random_f64};
use minitorch_kernels::Result;
use minitorch_kernels::cuda::{Counts, DeviceBuffer, SoftmaxRung};
use minitorch_kernels::element::{DType, Element, Scalar};
use minitorch_kernels::work::{Dense, Softmax};

use crate::arrays::{Output, counts, upload};
use crate::support::ready;

const INF: f64 = f64::INFINITY;

const IDLE_THREAD: &str = "A thread with no element must still take part in `block_reduce`, with a \
                           value that changes nothing.";

/// Rows that overflow, underflow or have no answer, if care is not taken.
const HARD_ROWS: [[f64; 4]; 7] = [
    [1000.0, 1001.0, 999.0, 1000.5],
    [-1000.0, -1001.0, -999.0, -1000.5],
    [0.0, -800.0, 1.0, 2.0],
    [-INF, 1.0, -INF, 2.0],
    [-INF; 4],
    [1.0, INF, 2.0, 3.0],
    [1.0, 2.0, f64::NAN, 3.0],
];

fn softmax<T: Element>(
    rung: SoftmaxRung,
    memory: &DeviceBuffer,
    len: usize,
    log: bool,
    out: &mut Output<T>,
) -> Result<()> {
    let input = Dense {
        memory,
        dtype: T::DTYPE,
        offset: 0,
    };
    let rows = memory.nbytes() / T::DTYPE.size() / len;
    rung.run(Softmax {
        log,
        rows,
        len,
        input,
        out: out.dense(),
    })
}

/// Checks the softmax, and then its logarithm, of rows of `len` elements.
#[track_caller]
fn check<T: Element + Into<f64>>(case: &Case, rung: SoftmaxRung, x: &[f64], len: usize) {
    let logs = x.chunks(len).flat_map(|row| {
        let largest = row.iter().copied().fold(-INF, f64::max);
        let log_sum = row.iter().map(|x| (x - largest).exp()).sum::<f64>().ln();
        row.iter().map(move |x| x - largest - log_sum)
    });
    let logs: Vec<f64> = logs.collect();
    let input = upload(
        &x.iter()
            .map(|&x| Scalar::from(x).to::<T>())
            .collect::<Vec<_>>(),
    );
    let tolerance = if T::DTYPE == DType::F32 { 2e-6 } else { 1e-13 };
    for (log, expected) in [
        (false, logs.iter().map(|x| x.exp()).collect()),
        (true, logs),
    ] {
        let mut out = Output::<T>::poisoned(x.len());
        case.ok(softmax(rung, &input, len, log, &mut out));
        case.close(&expected, &out.read(case), tolerance);
    }
}

/// Checks rows of each length, for the exercise whose tests are in `module`.
#[track_caller]
pub fn check_lengths(module: &'static str, rung: SoftmaxRung, lengths: &[usize]) {
    if !ready() {
        return;
    }
    for &len in lengths {
        let case = Case::new(
            module,
            format!("3 rows of {len}, plain and then logarithmic"),
        )
        .advice_on(Symptom::MissingThreads, IDLE_THREAD)
        .advice_on(
            Symptom::WrongValue,
            if len < 32 {
                IDLE_THREAD
            } else {
                "Is each element of the row counted once?"
            },
        );
        let x = random_f64(1, 3 * len);
        check::<f32>(&case, rung, &x, len);
        check::<f64>(&case, rung, &x, len);
    }
}

#[track_caller]
pub fn check_hard_rows(module: &'static str, rung: SoftmaxRung) {
    if !ready() {
        return;
    }
    for row in HARD_ROWS {
        let case = Case::new(
            module,
            format!("the row {row:?}, plain and then logarithmic"),
        )
        .advice("See \"Softmax\" in chapter 12.");
        check::<f32>(&case, rung, &row, row.len());
    }
    // More elements than a block has threads, so that a maximum of only some of them shows.
    let len = 1028;
    for peak in [0, len - 1] {
        let case = Case::new(
            module,
            format!("a row of {len} whose element {peak} is 1000"),
        )
        .advice("Is the maximum taken over all the elements of every thread?");
        let mut row = random_f64(1, len);
        row[peak] = 1000.0;
        check::<f32>(&case, rung, &row, len);
    }
}

/// Returns the counts for two `float32` rows of `len` elements.
#[track_caller]
pub fn count(case: &Case, rung: SoftmaxRung, len: usize) -> Counts {
    let (x, mut out) = (
        upload(&random_f32(1, 2 * len)),
        Output::<f32>::poisoned(2 * len),
    );
    counts(case, || softmax(rung, &x, len, false, &mut out))
}
