//! The library's reductions, which stand on your `block_reduce`.

use exercises::{case, random_f32};
use minitorch_kernels::work::ReduceOp;

use crate::support::ready;
use crate::whole::reduce;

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
