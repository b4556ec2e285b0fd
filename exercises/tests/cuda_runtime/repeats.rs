//! What only a GPU can get wrong: thousands of blocks that finish in another order each time.

use exercises::case;
use minitorch::nn::{Linear, Module, ReLU, Sequential};
use minitorch::optim::{Adam, Optimizer};
use minitorch::{DType, Result, Tensor};
use minitorch_kernels::cuda::{self, BackendKind};

use crate::{GPU, gpu};

fn has_gpu() -> bool {
    if !gpu::ready() {
        return false;
    }
    let is_real = cuda::backend().unwrap().kind() == BackendKind::Gpu;
    if !is_real {
        exercises::skip("it needs a GPU");
    }
    is_real
}

fn trained_parameters() -> Result<Vec<Vec<f32>>> {
    minitorch::manual_seed(5);
    let mut network = Sequential::new()
        .then(Linear::new(300, 1000)?)
        .then(ReLU)
        .then(Linear::new(1000, 37)?);
    network.to_device(GPU)?;
    let mut optimizer = Optimizer::new(network.parameters(), 1e-2, Adam::default())?;
    let classes = Tensor::arange(0, 2100)?.remainder(37)?.to_device(GPU)?;
    for _ in 0..10 {
        optimizer.zero_grad();
        let images = Tensor::randn_with([2100, 300], DType::F32, GPU)?;
        network
            .forward(&images)?
            .cross_entropy(&classes)?
            .backward()?;
        optimizer.step()?;
    }
    network.parameters().iter().map(Tensor::to_vec).collect()
}

#[test]
fn a_training_run_repeats_bit_for_bit() -> Result<()> {
    if !has_gpu() {
        return Ok(());
    }
    for allowed in [false, true] {
        cuda::allow_cublas(allowed);
        let is_same = trained_parameters()? == trained_parameters()?;
        let case = case!("two runs from one seed, with cuBLAS allowed: {allowed}");
        case.require(is_same, "the same parameters", "others");
    }
    Ok(())
}

#[test]
fn large_sums_are_accurate() -> Result<()> {
    if !has_gpu() {
        return Ok(());
    }
    let x = Tensor::rand_with([9001, 4100], DType::F32, GPU)?.add(1)?;
    for dims in [&[0][..], &[1], &[0, 1]] {
        let exact = x.to_dtype(DType::F64)?.sum_dims(dims)?.to_vec()?;
        let case = case!("the sums over {dims:?} of [9001, 4100] numbers from 1 to 2");
        case.close(&exact, &x.sum_dims(dims)?.to_vec::<f32>()?, 1e-6);
    }
    Ok(())
}
