use exercises::{Case, Symptom, case};
use minitorch_kernels::cuda::{Grid, Kernel};
use minitorch_kernels::element::{Element, f16};

use crate::arrays::{MARGIN, Output, upload};
use crate::one_pass::{argmax, negative, pass};
use crate::support::ready;

static FOLD: Kernel = test_kernel!(
    "ch12_cuda_reduction" / "fold_once.cu" fold_once,
    "reduce" / "fold.cuh", "../map/halves.cuh", "ops.cuh", "pass.cuh"
);

/// The arguments of one call, on the last line of `[1, len, inner]`.
#[derive(Clone, Copy, Debug)]
struct Share {
    len: usize,
    inner: usize,
    chunk_len: usize,
    chunk: usize,
    first: usize,
    step: usize,
}

impl Share {
    const fn new([len, inner, chunk_len]: [usize; 3], [chunk, first, step]: [usize; 3]) -> Self {
        Self {
            len,
            inner,
            chunk_len,
            chunk,
            first,
            step,
        }
    }

    /// Returns the positions and values that the thread should combine.
    fn elements(self, x: &[f64]) -> Vec<(usize, f64)> {
        let line = x.chunks(self.inner).map(|row| row[self.inner - 1]);
        let chunk = line
            .enumerate()
            .skip(self.chunk * self.chunk_len)
            .take(self.chunk_len);
        chunk.skip(self.first).step_by(self.step).collect()
    }

    #[track_caller]
    fn fold<T: Element, U: Element>(self, case: &Case, template: &[&'static str], x: &[T]) -> U {
        let input = upload(x);
        let out = Output::<U>::poisoned(1);
        let mut pass = pass([1, self.len, self.inner], self.chunk_len);
        pass.input = input.pointer(T::DTYPE, 0).unwrap();
        pass.out = out.buffer.pointer(U::DTYPE, MARGIN).unwrap();
        let [start, chunk] = [self.inner - 1, self.chunk].map(|number| number as u64);
        let [first, step] = [self.first, self.step].map(|number| number as u32);
        let grid = Grid::covering(1, 1).unwrap();
        // SAFETY: these are the kernel's parameters, and the input holds the whole line.
        case.ok(unsafe { FOLD.launch(template, grid, &[&pass, &start, &chunk, &first, &step]) });
        out.read(case)[0]
    }
}

const SHARES: [Share; 7] = [
    Share::new([1, 1, 8], [0, 0, 1]),
    Share::new([5, 1, 8], [0, 1, 2]),
    Share::new([5, 3, 8], [0, 0, 1]),
    Share::new([20, 1, 6], [1, 0, 1]),
    Share::new([20, 1, 6], [3, 1, 1]),
    Share::new([19, 1, 64], [0, 0, 1]),
    Share::new([200, 2, 70], [1, 2, 3]),
];

#[test]
fn adds_its_share_of_the_chunk() {
    if !ready() {
        return;
    }
    for share in SHARES.into_iter().chain([Share::new([3, 1, 8], [0, 3, 4])]) {
        let case = case!("a sum with {share:?}")
            .advice_on(Symptom::OutOfBounds, "The last chunk ends at `pass.len`.")
            .advice_on(
                Symptom::WrongValue,
                "Where does the chunk start and end? Positions lie `pass.inner` apart.",
            );
        let x = negative(share.len * share.inner);
        let expected = share.elements(&x).iter().map(|(_, value)| value).sum();
        let got: f64 = share.fold(&case, &["Sum", "double", "double"], &x);
        case.close(&[expected], &[got], 0.0);
    }
}

#[test]
fn finds_the_position_in_the_line() {
    if !ready() {
        return;
    }
    for share in SHARES {
        let case = case!("the argmax of negative float16, with {share:?}")
            .advice("Pad with `Op::identity()`, and give `read` the position in the whole line.");
        let x = negative(share.len * share.inner);
        let halves: Vec<_> = x.iter().copied().map(f16::from_f64).collect();
        let got = share.fold(&case, &["ArgMax", "float", "Half"], &halves);
        case.equal(argmax(&share.elements(&x)), got);
    }
}
