//! Named options reach the argument that they name, and the others keep their defaults.
#![cfg(feature = "nn")]

use minitorch::{DType, Device, ErrorKind, Result, Tensor};

fn matrix() -> Result<Tensor> {
    Tensor::from_slice(&[3.0_f32, -1.0, 4.0, 1.5, 9.0, -2.5], &[2, 3])
}

#[test]
fn options_are_set_in_any_order() -> Result<()> {
    let x = matrix()?;
    let (largest, _) = x.topk_options(1).call()?;
    assert_eq!(largest.to_vec::<f32>()?, [4.0, 9.0]);
    let (smallest, rows) = x.topk_options(1).largest(false).dim(0).call()?;
    assert_eq!(smallest.to_vec::<f32>()?, [1.5, -1.0, -2.5]);
    assert_eq!(rows.to_vec::<i64>()?, [1, 0, 1]);
    Ok(())
}

#[test]
fn an_optional_argument_may_be_left_out_or_be_an_option() -> Result<()> {
    let x = matrix()?;
    let weight = Tensor::from_slice(&[1.0_f32, 2.0, 3.0], &[1, 3])?;
    let bias = Tensor::from_slice(&[0.25_f32], &[1])?;
    let linear = || x.linear_options(&weight);
    assert_eq!(linear().call()?.to_vec::<f32>()?, [13.0, 12.0]);
    assert_eq!(linear().bias(None).call()?.to_vec::<f32>()?, [13.0, 12.0]);
    assert_eq!(
        linear().bias(&bias).call()?.to_vec::<f32>()?,
        [13.25, 12.25]
    );
    Ok(())
}

#[test]
fn a_builder_keeps_its_lists_and_numbers_until_the_call() -> Result<()> {
    let zeros = Tensor::zeros_options([2, 5]).dtype(DType::I64);
    let x = zeros.device(Device::Cpu).call()?;
    let add = x.add_options_(7).alpha(3);
    assert_eq!(x.sum()?.item::<i64>()?, 0);
    add.call()?;
    assert_eq!(x.to_vec::<i64>()?, [21; 10]);
    Ok(())
}

#[test]
fn the_error_of_an_operand_comes_out_of_the_call() -> Result<()> {
    let x = matrix()?;
    let error = x.add_options(x.select(0, 2)).alpha(2).call().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Index);
    Ok(())
}
