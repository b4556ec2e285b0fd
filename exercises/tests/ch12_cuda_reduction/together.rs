//! The library's reductions, which stand on your `block_reduce`.

use exercises::{Case, case, random_f32, random_f64};
use minitorch_kernels::cuda;
use minitorch_kernels::element::Element;
use minitorch_kernels::work::{Dense, Reduce, ReduceOp};

use crate::arrays::{Output, upload};
use crate::support::ready;

/// `[outer, len, inner]`: short and long rows, narrow and wide columns, in one pass and in two.
const SHAPES: [[usize; 3]; 10] = [
    [1, 1, 1],
    [0, 3, 2],
    [5, 10, 1],
    [2, 3, 5],
    [35, 70, 1],
    [3, 515, 1],
    [1, 37, 70],
    [2, 530, 33],
    [1, 8300, 2],
    [2, 16_500, 1],
];

fn reduce<T: Element, U: Element>(case: &Case, op: ReduceOp, shape: [usize; 3], x: &[T]) -> Vec<U> {
    let [outer, len, inner] = shape;
    // One element in, so that nothing is aligned by luck.
    let buffer = upload(&[&[T::from_scalar(0.into())], x].concat());
    let input = Dense {
        memory: &buffer,
        dtype: T::DTYPE,
        offset: 1,
    };
    let mut out = Output::poisoned(outer * inner);
    case.ok(cuda::reduce(Reduce {
        op,
        outer,
        len,
        inner,
        input,
        out: out.dense(),
    }));
    out.read(case)
}

/// Returns `f` of the elements that go into each result.
fn expect<T: Copy, U>([outer, len, inner]: [usize; 3], x: &[T], f: impl Fn(Vec<T>) -> U) -> Vec<U> {
    let line = |r: usize| {
        (0..len)
            .map(|i| x[(r / inner * len + i) * inner + r % inner])
            .collect()
    };
    (0..outer * inner).map(|result| f(line(result))).collect()
}

#[test]
fn sums_along_any_dimension() {
    if !ready() {
        return;
    }
    for shape in SHAPES.into_iter().chain([[2, 0, 3]]) {
        let case = case!("the sum over the middle of {shape:?}");
        let x = random_f64(1, shape.iter().product());
        let got: Vec<f64> = reduce(&case, ReduceOp::Sum, shape, &x);
        case.close(&expect(shape, &x, |line| line.iter().sum()), &got, 1e-11);
    }
}

#[test]
fn argmax_finds_the_first_nan_or_the_first_largest() {
    if !ready() {
        return;
    }
    for shape in SHAPES {
        let case = case!("the argmax over the middle of {shape:?}, with ties and two NaNs");
        let mut x = random_f32(1, shape.iter().product());
        x.iter_mut().for_each(|x| *x = (*x * 50.0).round());
        x.iter_mut()
            .rev()
            .step_by(3 * shape[2])
            .skip(1)
            .take(2)
            .for_each(|x| *x = f32::NAN);
        let expected = expect(shape, &x, |line| {
            let largest = line.iter().copied().fold(f32::MIN, f32::max);
            let first_nan = line.iter().position(|x| x.is_nan());
            first_nan
                .or(line.iter().position(|&x| x == largest))
                .unwrap() as i64
        });
        case.equal(expected, reduce(&case, ReduceOp::ArgMax, shape, &x));
    }
}

#[test]
fn max_keeps_nan_and_large_integers() {
    if !ready() {
        return;
    }
    let case = case!("the max of two rows of 100, the second with a NaN");
    let mut x: Vec<f32> = (0..200).map(|i| -1.0 - (i * 37 % 100) as f32).collect();
    x[170] = f32::NAN;
    let got: Vec<f32> = reduce(&case, ReduceOp::Max, [2, 100, 1], &x);
    case.close(&[-1.0, f64::NAN], &got, 0.0);

    let case = case!("the max of 100 very negative int64");
    let x: Vec<i64> = (0..100).map(|i| i64::MIN + i * 37 % 100).collect();
    case.equal(
        vec![i64::MIN + 99],
        reduce(&case, ReduceOp::Max, [1, 100, 1], &x),
    );
}

#[test]
fn a_long_sum_is_accurate_and_repeats_bit_for_bit() {
    if !ready() {
        return;
    }
    let case = case!("the sum of 50,000 positive float32");
    let x: Vec<f32> = random_f32(1, 50_000).iter().map(|x| x + 2.0).collect();
    let sum = || reduce::<f32, f32>(&case, ReduceOp::Sum, [1, x.len(), 1], &x);
    case.close(&[x.iter().copied().map(f64::from).sum()], &sum(), 3e-7);
    case.equal(sum(), sum());
}
