//! Our side of the work. `peer.py` holds the same, in PyTorch.

use minitorch::cuda::Graph;
use minitorch::optim::{Adam, Optimizer, Rule, Sgd};
use minitorch::{DType, Device, Result, Tensor, compile};
use minitorch_kernels::cuda::{TensorRung, allow_cublas, limit_tensor_rung};

use super::{Call, Prepare};

/// Calls a function of the inputs.
pub fn plain(function: impl Fn(&[Tensor]) -> Result<Tensor> + Copy + 'static) -> Prepare {
    converted(DType::F32, function)
}

/// Calls a function of the inputs, which are first converted to `dtype`.
pub fn converted(
    dtype: DType,
    function: impl Fn(&[Tensor]) -> Result<Tensor> + Copy + 'static,
) -> Prepare {
    Box::new(move |inputs| {
        let inputs: Vec<_> = inputs
            .iter()
            .map(|x| x.to_dtype(dtype))
            .collect::<Result<_>>()?;
        Ok(Box::new(move || function(&inputs)))
    })
}

/// Multiplies with our own GPU kernels, where the library would call cuBLAS.
pub fn own_product(inputs: &[Tensor]) -> Result<Tensor> {
    allow_cublas(false);
    let product = inputs[0].matmul(&inputs[1]);
    allow_cublas(true);
    product
}

/// Does what [`own_product`] does, with the best kernel that is built on `mma.sync`.
pub fn product_without_wgmma(inputs: &[Tensor]) -> Result<Tensor> {
    limit_tensor_rung(TensorRung::Tuned);
    let product = own_product(inputs);
    limit_tensor_rung(TensorRung::Hopper);
    product
}

/// Six elementwise operators, compiled into one kernel: a bias, QuickGELU, a scale and a residual.
pub fn fused_chain(inputs: Vec<Tensor>) -> Result<Call> {
    let chain = compile(|x| {
        let y = x[0].add(&x[1])?;
        Ok(vec![y.mul(y.mul(1.702)?.sigmoid()?)?.mul(0.9)?.add(&x[2])?])
    });
    Ok(Box::new(move || {
        Ok(chain.call(&[&inputs[0], &inputs[1], &inputs[2]])?.remove(0))
    }))
}

/// A step of SGD on two linear layers.
pub fn training_step(inputs: Vec<Tensor>) -> Result<Call> {
    step_of(inputs, 0.01, Sgd::default(), |images, p| {
        images
            .linear(&p[0], Some(&p[1]))?
            .relu()?
            .linear(&p[2], Some(&p[3]))
    })
}

/// A step of Adam on two convolutions, each pooled, and two linear layers.
pub fn convolutional_step(inputs: Vec<Tensor>) -> Result<Call> {
    step_of(inputs, 0.001, Adam::default(), |images, p| {
        let mut x = images.clone();
        for layer in p[..4].chunks(2) {
            x = x.conv2d_with(&layer[0], Some(&layer[1]), [1], [1], [1], 1)?;
            x = x.relu()?.max_pool2d([2])?;
        }
        x.flatten_with(1, -1)?
            .linear(&p[4], Some(&p[5]))?
            .relu()?
            .linear(&p[6], Some(&p[7]))
    })
}

/// Forward, cross-entropy, backward and an update. The first input is the batch, and the others
/// become the parameters. A call returns the loss.
fn step_of(
    inputs: Vec<Tensor>,
    lr: f64,
    rule: impl Rule + 'static,
    forward: fn(&Tensor, &[Tensor]) -> Result<Tensor>,
) -> Result<Call> {
    let images = inputs[0].clone();
    let labels: Vec<i64> = (0..10).cycle().take(images.sizes()[0]).collect();
    let labels = Tensor::from_slice(&labels, &[labels.len()])?.to_device(images.device())?;
    let parameters = inputs[1..]
        .iter()
        .map(|x| x.sub(0.5)?.mul(0.1)?.requires_grad_(true));
    let parameters = parameters.collect::<Result<Vec<_>>>()?;
    let mut optimizer = Optimizer::new(parameters.clone(), lr, rule)?;
    Ok(Box::new(move || {
        optimizer.zero_grad();
        let loss = forward(&images, &parameters)?.cross_entropy(&labels)?;
        loss.backward()?;
        optimizer.step()?;
        Ok(loss)
    }))
}

/// Takes one [`training_step`], and replays the next as a CUDA graph from then on.
pub fn replayed_step(inputs: Vec<Tensor>) -> Result<Call> {
    let Device::Cuda(index) = inputs[0].device() else {
        unreachable!("only a GPU has this row")
    };
    let (mut step, mut captured) = (training_step(inputs)?, None::<(Graph, Tensor)>);
    Ok(Box::new(move || {
        if let Some((graph, loss)) = &captured {
            return graph.replay().map(|()| loss.clone());
        }
        let loss = step()?;
        captured = Some(Graph::capture(index, &mut step)?);
        Ok(loss)
    }))
}
