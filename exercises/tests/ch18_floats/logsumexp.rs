//! The logarithm of a sum of exponentials.

use super::*;

const INFINITY: f64 = f64::INFINITY;

/// The plain formula, which is right in `f64` for numbers up to about 700.
fn plain(values: &[f64]) -> f64 {
    values.iter().map(|x| x.exp()).sum::<f64>().ln()
}

#[test]
fn holds_where_the_exponentials_do_not() {
    for values in [
        [0.5, -1.0, 2.0],
        [300.0, 299.0, -300.0],
        [-300.0, -301.5, -299.0],
    ] {
        let case = case!("the float32 logsumexp of {values:?}");
        let got = case.ok(vector(&values, DType::F32, Cpu).logsumexp([0]));
        case.close(&[plain(&values)], &numbers(Ok(got)), 1e-6);
    }
}

#[test]
fn infinities_and_nan_are_as_in_pytorch() {
    for (values, expected) in [
        ([-INFINITY, 5.0], 5.0),
        ([-INFINITY, -INFINITY], -INFINITY),
        ([INFINITY, 1.0], INFINITY),
        ([INFINITY, -INFINITY], INFINITY),
        ([f64::NAN, 1.0], f64::NAN),
    ] {
        let mut case = case!("the logsumexp of {values:?}");
        let got = numbers(Ok(case.ok(vector(&values, DType::F32, Cpu).logsumexp([0]))));
        if got[0].is_nan() {
            case = case.advice("What is infinity minus infinity?");
        }
        case.close(&[expected], &got, 1e-6);
    }
}

#[test]
fn each_result_has_its_own_shift() {
    let values = [300.0, 301.0, 298.5, -300.0, -299.0, -302.0];
    let expected = [plain(&values[..3]), plain(&values[3..])];
    let rows = vector(&values, DType::F32, Cpu).view([2, 3]).unwrap();
    let columns = rows.t().unwrap();
    for (x, dim, keepdim, sizes) in [
        (&rows, 1, true, &[2, 1][..]),
        (&rows, -1, false, &[2]),
        (&columns, 0, false, &[2]),
    ] {
        let what = format!(
            "{values:?} as {:?}, along {dim}, keepdim {keepdim}",
            x.sizes()
        );
        let case = case!("the sizes of the logsumexp of {what}");
        let got = case.ok(x.logsumexp_with([dim], keepdim));
        case.equal(sizes, got.sizes());
        case!("the logsumexp of {what}")
            .advice("Each result needs its own shift.")
            .close(&expected, &numbers(Ok(got)), 1e-6);
    }
}

#[test]
fn the_gradient_is_the_softmax() {
    let values = [300.0, 298.5, 300.0];
    let case = case!("the gradient of the logsumexp of {values:?}");
    let x = case.ok(vector(&values, DType::F32, Cpu).requires_grad_(true));
    case.ok(case.ok(x.logsumexp([0])).backward());
    let expected = values.map(|x| (x - plain(&values)).exp());
    let grad = x.grad().unwrap_or_else(|| case.fail("a gradient", "none"));
    case.close(&expected, &numbers(Ok(grad)), 1e-5);
}
