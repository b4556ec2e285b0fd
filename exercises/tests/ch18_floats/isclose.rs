//! Comparing with a tolerance.

use super::*;

const INFINITY: f64 = f64::INFINITY;

#[track_caller]
fn check<T: Copy + Into<Scalar> + std::fmt::Debug>(
    pair: [T; 2],
    dtype: DType,
    [rtol, atol]: [f64; 2],
    expected: bool,
    advice: &str,
) {
    let case = case!("isclose of the {dtype} pair {pair:?}, with rtol {rtol} and atol {atol}");
    let [x, y] = pair.map(|value| vector(&[value], dtype, Cpu));
    let got = case.ok(x.isclose_with(&y, rtol, atol, false));
    case.equal(DType::Bool, got.dtype());
    case.advice(advice).equal(expected, got.item().unwrap());
}

#[test]
fn the_two_tolerances_add_up() {
    let relative = "`rtol` is relative to `y`, and the limit itself is allowed.";
    for (pair, tolerances, expected, advice) in [
        ([1.0, 1.5], [0.0, 0.5], true, "The limit itself is allowed."),
        ([1.0, 1.75], [0.0, 0.5], false, ""),
        ([1.75, 1.0], [0.0, 0.5], false, ""),
        ([6.0, 8.0], [0.25, 0.0], true, relative),
        ([8.0, 6.0], [0.25, 0.0], false, relative),
        (
            [-6.0, -8.0],
            [0.25, 0.0],
            true,
            "A tolerance is never negative.",
        ),
        (
            [5.0, 8.0],
            [0.25, 1.0],
            true,
            "The two tolerances are added.",
        ),
        ([4.5, 8.0], [0.25, 1.0], false, ""),
    ] {
        check(pair, DType::F32, tolerances, expected, advice);
    }
    let advice = "Only integers and booleans are converted to float32.";
    check([1.0, 1.0 + 1e-10], DType::F64, [1e-12, 0.0], false, advice);
}

#[test]
fn an_infinity_is_close_only_to_itself() {
    let far = "No tolerance allows an infinite distance.";
    for (pair, expected, advice) in [
        ([INFINITY, INFINITY], true, "Equal elements are close."),
        ([1.0, INFINITY], false, far),
        ([-INFINITY, INFINITY], false, far),
    ] {
        check(pair, DType::F32, [0.25, 0.0], expected, advice);
    }
}

#[test]
fn two_nans_are_close_only_on_request() {
    let x = vector(&[f64::NAN, 2.0], DType::F32, Cpu);
    let column = x.unsqueeze(1).unwrap();
    for tolerance in [0.25, 0.0] {
        for equal_nan in [false, true] {
            let case =
                case!("each of [NaN, 2] against each, rtol {tolerance}, equal_nan {equal_nan}");
            let got = case.ok(column.isclose_with(&x, tolerance, 0.0, equal_nan));
            case.equal(vec![equal_nan, false, false, true], case.ok(got.to_vec()));
        }
    }
}

#[test]
fn integers_neither_wrap_nor_round() {
    let wraps = "The difference of two integers can wrap around.";
    check([3_i64, 4], DType::U8, [0.0, 1.0], true, wraps);
    check([127_i64, -128], DType::I8, [0.0, 1.0], false, wraps);
    check([true, false], DType::Bool, [0.0, 1.0], true, "");
    let rounds = "These two round to the same float32.";
    check(
        [1_i64 << 40, (1 << 40) + 1],
        DType::I64,
        [0.0, 0.0],
        false,
        rounds,
    );
}
