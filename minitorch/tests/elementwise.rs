//! What the recordings from PyTorch leave out: faults that libraries have shipped, calls that kill
//! PyTorch, and second derivatives.
#![cfg(feature = "casting")]

use minitorch::autograd::{gradcheck, gradgradcheck};
use minitorch::dtype::{Complex64, Element, iinfo};
use minitorch::{DType, Result, Tensor};

type Function = fn(&Tensor, &Tensor) -> Result<Tensor>;

fn vector<T: Element>(values: &[T]) -> Tensor {
    Tensor::from_slice(values, &[values.len()]).unwrap()
}

fn leaf<T: Element>(values: &[T]) -> Tensor {
    vector(values).requires_grad_(true).unwrap()
}

/// Compares as text, so that NaN equals NaN.
#[track_caller]
fn check(got: Result<Tensor>, expected: &[f64]) {
    let got = got
        .and_then(|got| got.to_dtype(DType::F64)?.to_vec::<f64>())
        .unwrap();
    assert_eq!(format!("{got:?}"), format!("{expected:?}"));
}

fn gradient(result: Result<Tensor>, input: &Tensor) -> Result<Tensor> {
    result?.sum()?.backward()?;
    Ok(input.take_grad().expect("the result depends on the input"))
}

#[test]
fn a_result_is_never_stretched_over_a_larger_out() -> Result<()> {
    let row = Tensor::from_slice(&[1.5_f32, -2.0, 3.0], &[3])?;
    let out = Tensor::zeros([2, 3])?;
    let error = row.neg_out(&out).unwrap_err();
    assert!(error.to_string().contains("[2, 3]"), "{error}");
    assert_eq!(out.to_vec::<f32>()?, [0.0; 6]);
    Ok(())
}

#[test]
fn nan_survives_bounds() {
    let x = vector(&[-2.0, f32::NAN, 3.0]);
    check(x.clamp_with(1.0, None), &[1.0, f64::NAN, 3.0]);
    check(x.clamp_with(None, 1.0), &[-2.0, f64::NAN, 1.0]);
    let (a, b) = (vector(&[1.0, f32::NAN]), vector(&[f32::NAN, 1.0]));
    check(a.minimum(&b), &[f64::NAN; 2]);
    check(a.maximum(&b), &[f64::NAN; 2]);
}

#[test]
fn division_rounds_as_asked() {
    let (a, b) = (vector(&[7, -7, 7, -7]), vector(&[2, 2, -2, -2]));
    check(a.floor_divide(&b), &[3.0, -4.0, -4.0, 3.0]);
    check(a.div_rounded(&b, "trunc"), &[3.0, -3.0, -3.0, 3.0]);
    check(a.remainder(&b), &[1.0, 1.0, -1.0, -1.0]);
    check(vector(&[1.0]).floor_divide(0.1), &[9.0]);
}

#[test]
fn the_smallest_integer_divided_by_minus_one_wraps() -> Result<()> {
    for dtype in [DType::I8, DType::I16, DType::I32, DType::I64] {
        let least = iinfo(dtype)?.min;
        let x = vector(&[least]).to_dtype(dtype)?;
        check(x.floor_divide(-1), &[least as f64]);
        check(x.div_rounded(-1, "trunc"), &[least as f64]);
        check(x.remainder(-1), &[0.0]);
    }
    Ok(())
}

#[test]
fn integer_division_by_zero_writes_nothing() -> Result<()> {
    let x = vector(&[9_u8, 8, 7]);
    // 256 is 0 in `uint8`.
    for divisor in [
        vector(&[2_u8, 1, 0]),
        Tensor::wrapped_number(0)?,
        Tensor::wrapped_number(256)?,
    ] {
        let (floor, trunc) = (x.floor_divide_(&divisor), x.div_rounded_(&divisor, "trunc"));
        for result in [floor, trunc, x.remainder_(&divisor)] {
            assert!(
                result
                    .unwrap_err()
                    .to_string()
                    .contains("ZeroDivisionError")
            );
        }
    }
    assert_eq!(x.to_vec::<u8>()?, [9, 8, 7]);
    Ok(())
}

#[test]
fn powers_of_zero_have_finite_gradients() -> Result<()> {
    let (x, n) = (leaf(&[0.0, -3.0]), leaf(&[0.0, 2.0]));
    check(gradient(x.pow(0), &x), &[0.0, 0.0]);
    check(gradient(x.pow(n.detach()?), &x), &[0.0, -6.0]);
    check(
        gradient(Tensor::wrapped_number(0)?.pow(&n), &n),
        &[0.0, 0.0],
    );
    Ok(())
}

#[test]
fn an_overflow_in_the_branch_not_taken_still_spoils_the_gradient() -> Result<()> {
    let x = leaf(&[0.0_f32, 200.0]);
    check(
        gradient(x.exp()?.r#where(&x.lt(1)?, x.mul(3)?), &x),
        &[1.0, f64::NAN],
    );
    Ok(())
}

macro_rules! functions {
    (|$x:ident, $y:ident| $($body:expr),+ $(,)?) => {
        [$((stringify!($body), (|$x, $y| {
            let _may_be_unused = ($x, $y);
            $body
        }) as Function)),+]
    };
}

/// The factor `y` makes every function depend on both inputs.
fn check_twice(functions: &[(&str, Function)], inputs: &[Tensor; 2]) {
    for (name, function) in functions {
        let product = |inputs: &[Tensor]| function(&inputs[0], &inputs[1])?.mul(&inputs[1]);
        let outcome = gradcheck(product, inputs).and_then(|()| gradgradcheck(product, inputs));
        outcome.unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

#[test]
fn real_functions_have_two_derivatives() {
    let functions = functions! { |x, y|
        x.abs(), x.sign(), x.floor(), x.reciprocal(), x.expm1(), y.log1p(), y.rsqrt(), x.sin(),
        x.cos(), x.erf(), x.tanh(), x.sigmoid(), x.relu(), x.silu(), x.gelu(), x.gelu_with("tanh"),
        x.clamp_with(-1, 1), x.remainder(y), x.div_rounded(y, None), x.maximum(y), x.minimum(y),
        y.pow(x), x.pow(2), x.pow(3), y.pow(-0.5), Tensor::wrapped_number(2.5)?.pow(x),
        x.masked_fill(&x.lt(0)?, 2), x.lerp_tensor(&y.sin()?, y), x.mul(2)?.silu_()?.pow_(2),
    };
    check_twice(
        &functions,
        &[leaf(&[-1.3, 0.4, 2.1]), leaf(&[0.7, 0.3, 2.6])],
    );
}

#[test]
fn complex_functions_have_two_derivatives() {
    const FACTOR: Complex64 = Complex64::new(1.0, -2.0);
    let functions = functions! { |x, y|
        x.neg(), x.abs(), x.exp(), x.conj(), x.real(), x.imag(), x.reciprocal(), x.div(y),
        x.add_with(y, FACTOR), x.sub_with(y, FACTOR), x.addcmul_with(x, y, FACTOR),
        x.addcdiv_with(x, y, FACTOR), x.r#where(&x.real()?.lt(0)?, y),
    };
    let inputs = [[(-1.3, 0.4), (0.2, -0.9)], [(0.7, 1.1), (-2.6, 0.3)]];
    check_twice(
        &functions,
        &inputs.map(|parts| leaf(&parts.map(|(re, im)| Complex64::new(re, im)))),
    );
}
