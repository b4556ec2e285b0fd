//! The long tail of operators, through their Rust methods. The values are PyTorch's.
#![cfg(feature = "tensor-cores")]

use minitorch::autocast::autocast;
use minitorch::{DType, Device, Result, Tensor, fake_mode};

fn vector(elements: &[f32]) -> Result<Tensor> {
    Tensor::from_slice(elements, &[elements.len()])
}

#[test]
fn a_norm_of_halves_keeps_its_range() -> Result<()> {
    let norm = |x: Tensor| {
        x.to_dtype(DType::F16)?
            .norm()?
            .to_dtype(DType::F32)?
            .item::<f32>()
    };
    assert_eq!(norm(vector(&[300.0, 400.0])?)?, 500.0);
    assert!((norm(vector(&[1e-4; 100])?)? - 1e-3).abs() < 1e-6);
    Ok(())
}

#[test]
fn an_element_on_a_bound_keeps_its_gradient() -> Result<()> {
    let x = vector(&[0.0, 1.0, 2.0, 3.0, 4.0])?.requires_grad_(true)?;
    let min = vector(&[1.0])?.requires_grad_(true)?;
    let max = vector(&[3.0])?;
    let clamped = x.clamp_tensor_options().min(&min).max(&max).call()?;
    clamped.sum()?.backward()?;
    assert_eq!(
        x.grad().unwrap().to_vec::<f32>()?,
        [0.0, 1.0, 1.0, 1.0, 0.0]
    );
    assert_eq!(min.grad().unwrap().to_vec::<f32>()?, [1.0]);
    Ok(())
}

#[test]
fn the_dtype_of_out_decides_how_a_sum_is_taken() -> Result<()> {
    let out = Tensor::zeros_with((), DType::F64, None)?;
    vector(&[1e8, 1.0, -1e8])?.sum_dims_out([0], &out)?;
    assert_eq!(out.item::<f64>()?, 1.0);
    Ok(())
}

#[test]
fn two_results_go_to_two_outs() -> Result<()> {
    let values = Tensor::zeros([2])?;
    let indices = Tensor::zeros_with([2], DType::I64, None)?;
    vector(&[3.0, 9.0, -4.0, 5.0])?.topk_out(2, &values, &indices)?;
    assert_eq!(values.to_vec::<f32>()?, [9.0, 5.0]);
    assert_eq!(indices.to_vec::<i64>()?, [1, 3]);
    Ok(())
}

#[test]
fn equal_answers_with_a_bool() -> Result<()> {
    let x = vector(&[1.0, -2.5])?;
    assert!(x.equal(&x.to_dtype(DType::F64)?)?);
    assert!(!x.equal(&x.repeat([1, 1])?)?);
    assert!(x.allclose(&(&x + 1e-7)?)?);
    Ok(())
}

/// Returns the dtypes of `dot`, `mv`, `norm`, `log2` and `square` under autocast to `bfloat16`.
fn dtypes_under_autocast(device: Device, dtype: DType) -> Result<[DType; 5]> {
    let matrix = Tensor::ones_with([2, 3], dtype, device)?;
    let x = Tensor::ones_with([3], dtype, device)?;
    autocast(device, Some(DType::BF16), || {
        let results = [
            x.dot(&x)?,
            matrix.mv(&x)?,
            x.norm()?,
            x.log2()?,
            x.square()?,
        ];
        Ok(results.map(|result| result.dtype()))
    })
}

#[test]
fn autocast_follows_pytorchs_lists() -> Result<()> {
    use DType::{BF16, F32};
    assert_eq!(dtypes_under_autocast(Device::Cpu, F32)?, [F32; 5]);
    assert_eq!(dtypes_under_autocast(Device::Cpu, BF16)?, [BF16; 5]);
    let on_a_gpu = |dtype| fake_mode(|| dtypes_under_autocast(Device::Cuda(0), dtype));
    assert_eq!(on_a_gpu(F32)?, [F32, BF16, F32, F32, F32]);
    assert_eq!(on_a_gpu(BF16)?, [BF16, BF16, F32, F32, F32]);
    Ok(())
}
