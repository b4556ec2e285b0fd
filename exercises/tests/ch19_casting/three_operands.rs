//! `clamp` with tensors for bounds. The expected dtypes and values are PyTorch's.

use exercises::case;
use minitorch::DType::{self, F16, F32, F64, I8, I16, I32, U8};
use minitorch::{Device, Tensor};

use crate::numbers::{numbers, vector};

fn list(values: &[f64], dtype: DType) -> Tensor {
    vector(values, dtype, Device::Cpu)
}

fn zero_d(value: f64, dtype: DType) -> Tensor {
    list(&[value], dtype).squeeze().unwrap()
}

#[track_caller]
fn check(x: Tensor, bounds: [Option<Tensor>; 2], expected: &[f64], dtype: DType, advice: &str) {
    let show = |x: &Tensor| {
        format!(
            "{} {:?} of sizes {:?}",
            x.dtype(),
            numbers(Ok(x.clone())),
            x.sizes()
        )
    };
    let [min, max] = bounds.each_ref().map(Option::as_ref);
    let [low, high] = [min, max].map(|bound| bound.map_or("none".to_owned(), show));
    let what = format!("{} clamped, with min {low} and max {high}", show(&x));
    let case = case!("the dtype of {what}");
    let got = case.ok(x.clamp_tensor_with(min, max));
    case.equal(dtype, got.dtype());
    case!("{what}")
        .advice(advice)
        .close(expected, &numbers(Ok(got)), 0.0);
}

#[test]
fn each_bound_may_be_missing() {
    let x = || list(&[1.0, 9.0, 4.0], F32);
    let min = || Some(list(&[2.0, 0.0, 3.0], F32));
    let max = || Some(list(&[5.0], F32));
    check(x(), [min(), None], &[2.0, 9.0, 4.0], F32, "");
    check(x(), [None, max()], &[1.0, 5.0, 4.0], F32, "");
    check(x(), [min(), max()], &[2.0, 5.0, 4.0], F32, "");
}

#[test]
fn crossed_bounds_give_the_upper_one() {
    let x = list(&[1.0, 9.0, f64::NAN], F32);
    let bounds = [5.0, 2.0].map(|bound| Some(list(&[bound], F32)));
    check(
        x,
        bounds,
        &[2.0, 2.0, f64::NAN],
        F32,
        "`max` applies last, and a NaN stays.",
    );
}

#[test]
fn all_operands_decide_the_dtype_together() {
    let small = [1.0, 9.0];
    check(
        list(&small, I8),
        [None, Some(list(&[3.0], U8))],
        &[1.0, 3.0],
        I16,
        "",
    );
    check(
        list(&small, F16),
        [Some(zero_d(2.0, F64)), None],
        &[2.0, 9.0],
        F16,
        "",
    );

    let advice = "2049 is no float16. Convert each operand before the first step.";
    let x = || list(&[2049.0, -5.0, 7000.0], I32);
    let expected = [2049.0, 0.0, 5000.0];
    let vectors = [list(&[0.0], F16), list(&[5000.0], F32)];
    check(x(), vectors.map(Some), &expected, F32, advice);
    let zero_ds = [zero_d(0.0, F16), zero_d(5000.0, F64)];
    check(x(), zero_ds.map(Some), &expected, F64, advice);
}
