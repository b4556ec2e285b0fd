//! Rust's arithmetic operators, on every kind of operand.
#![cfg(feature = "cpu-kernels")]

use minitorch::{DType, Result, Tensor};

#[test]
fn a_formula_mixes_tensors_references_numbers_and_results() -> Result<()> {
    let x = Tensor::from_slice(&[1.0_f32, -2.0, 8.0], &[3])?;
    let y = Tensor::from_slice(&[4.0_f32, 0.5, -16.0], &[3])?;
    let values = |result: Result<Tensor>| result?.to_vec::<f32>();

    assert_eq!(values(&x * &y - &x)?, [3.0, 1.0, -136.0]);
    assert_eq!(values(x.clone() - &y * 2)?, [-7.0, -3.0, 40.0]);
    assert_eq!(values(1 - &x)?, [0.0, 3.0, -7.0]);
    assert_eq!(values(2.0 / y.clone())?, [0.5, 4.0, -0.125]);
    assert_eq!(values(-x.clone() / y)?, [-0.25, 4.0, 0.5]);
    assert_eq!((0.5 * &x.to_dtype(DType::F16)?)?.dtype(), DType::F16);
    Ok(())
}

#[test]
fn the_error_of_an_earlier_step_comes_out_at_the_end() -> Result<()> {
    let x = Tensor::ones([3])?;
    let wrong = || &x + Tensor::ones([2]);
    let expected = wrong().unwrap_err();

    assert_eq!((wrong() * &x).unwrap_err(), expected);
    assert_eq!((&x * wrong()).unwrap_err(), expected);
    Ok(())
}
