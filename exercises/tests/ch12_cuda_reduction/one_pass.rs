//! What the kernel of one pass is tested with.

use exercises::{Case, Symptom, random_f64};
use minitorch_kernels::Result;
use minitorch_kernels::cuda::pass::{Pass, Shape};
use minitorch_kernels::cuda::{Counts, DeviceBuffer};
use minitorch_kernels::element::{Element, f16};

use crate::arrays::{MARGIN, Output, counts, upload};
use crate::support::ready;

const SUM: [&str; 3] = ["Sum", "double", "double"];
const ARGMAX: [&str; 3] = ["ArgMax", "float", "Half"];

/// Returns a first and last pass over `[outer, len, inner]`, with no memory yet.
pub fn pass(sizes: [usize; 3], chunk_len: usize) -> Pass {
    Pass {
        input: 0,
        out: 0,
        sizes: sizes.map(|size| size as u64),
        chunk_len: chunk_len as u64,
        chunks: sizes[1].div_ceil(chunk_len).max(1) as u64,
        is_first: 1,
        is_last: 1,
    }
}

/// Returns negative whole numbers: their sums are exact, and 0 is larger than all of them.
pub fn negative(len: usize) -> Vec<f64> {
    let whole = |x: &f64| (x * 200.0).round() - 500.0;
    random_f64(1, len).iter().map(whole).collect()
}

/// Returns the position of the first largest of `elements`, which are positions with their values.
pub fn argmax(elements: &[(usize, f64)]) -> i64 {
    let first = elements.iter().min_by(|a, b| b.1.total_cmp(&a.1));
    first.unwrap().0 as i64
}

/// Returns the positions and values of each chunk, in the order of `[outer, chunks, inner]`.
fn chunks(pass: &Pass, x: &[f64]) -> Vec<Vec<(usize, f64)>> {
    let [outer, len, inner] = pass.sizes.map(|size| size as usize);
    let count = pass.chunks as usize;
    let mut chunks = vec![Vec::new(); outer * count * inner];
    for (at, &value) in x.iter().enumerate() {
        let position = at / inner % len;
        let chunk = at / inner / len * count + position / pass.chunk_len as usize;
        chunks[chunk * inner + at % inner].push((position, value));
    }
    chunks
}

fn launch<T: Element>(
    shape: Shape,
    template: [&'static str; 3],
    mut pass: Pass,
    input: &DeviceBuffer,
    out: &Output<T>,
) -> Result<()> {
    pass.input = input.pointer(T::DTYPE, 0)?;
    pass.out = out.buffer.pointer(T::DTYPE, MARGIN)?;
    // SAFETY: each test gives a kernel sizes that suit it, and buffers of those sizes.
    unsafe { shape.launch(template, &pass) }
}

fn describe(module: &'static str, what: &str, shape: Shape, pass: &Pass) -> Case {
    let Pass {
        sizes, chunk_len, ..
    } = pass;
    let sharers = shape.sharers;
    let input = format!("{what} of {sizes:?}, in chunks of {chunk_len}, with {sharers} sharers");
    Case::new(module, input)
        .advice_on(
            Symptom::MissingThreads,
            "A thread with no line must still reach every barrier.",
        )
        .advice_on(
            Symptom::OutOfBounds,
            "The last chunk may be short, and a thread may have no line.",
        )
        .advice_on(
            Symptom::Race,
            "Does one thread store each result, and only after a barrier?",
        )
}

/// Checks the sum of each chunk, for the exercise whose tests are in `module`.
#[track_caller]
pub fn check_sums(module: &'static str, shape: Shape, sizes: [usize; 3], chunk_len: usize) {
    if !ready() {
        return;
    }
    let pass = pass(sizes, chunk_len);
    let case = describe(module, "the sums", shape, &pass).advice_on(
        Symptom::WrongValue,
        "Is each element of a chunk added once, and stored at its place in [outer, chunks, inner]?",
    );
    let x = negative(sizes.iter().product());
    let sum = |chunk: &Vec<(usize, f64)>| chunk.iter().map(|(_, value)| value).sum();
    let expected: Vec<f64> = chunks(&pass, &x).iter().map(sum).collect();
    let out = Output::<f64>::poisoned(expected.len());
    case.ok(launch(shape, SUM, pass, &upload(&x), &out));
    case.close(&expected, &out.read(&case), 0.0);
}

/// Checks the argmax of each chunk in `float16`, as a last pass and as one that leaves states.
#[track_caller]
pub fn check_argmax(module: &'static str, shape: Shape, sizes: [usize; 3], chunk_len: usize) {
    if !ready() {
        return;
    }
    let mut pass = pass(sizes, chunk_len);
    let x = negative(sizes.iter().product());
    let halves: Vec<_> = x.iter().copied().map(f16::from_f64).collect();
    let expected: Vec<_> = chunks(&pass, &x).iter().map(|it| argmax(it)).collect();
    // A state is two words: a value, and then its position.
    for (words, advice) in [
        (
            1,
            "Start from `Op::identity()`, and count positions from the start of the line.",
        ),
        (2, "Give `Op::write` the pass's own `is_last`."),
    ] {
        pass.is_last = (words == 1).into();
        let what = format!("with is_last = {}, the argmax", pass.is_last);
        let case = describe(module, &what, shape, &pass).advice(advice);
        let out = Output::<i64>::poisoned(words * expected.len());
        case.ok(launch(shape, ARGMAX, pass, &upload(&halves), &out));
        let got = out.read(&case);
        let positions = got.chunks(words).map(|state| state[words - 1]);
        case.equal(&expected, &positions.collect());
    }
}

/// Returns the counts for sums of whole lines of `float64`.
#[track_caller]
pub fn count(case: &Case, shape: Shape, sizes: [usize; 3]) -> Counts {
    let input = upload(&negative(sizes.iter().product()));
    let out = Output::<f64>::poisoned(sizes[0] * sizes[2]);
    counts(case, || {
        launch(shape, SUM, pass(sizes, sizes[1]), &input, &out)
    })
}
