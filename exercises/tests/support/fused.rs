//! Checking a layer that is fused by hand for a GPU: its kernel alone, and then through the library.

use exercises::{Case, random_f32};
use minitorch::autograd::{Graph, grad};
use minitorch::{DType, Device, Result, Tensor};
use minitorch_kernels::cuda::{DeviceBuffer, RowKernel};
use minitorch_kernels::work::Dense;

use crate::arrays::Output;

pub const GPU: Device = Device::Cuda(0);

type Layer<'a> = &'a dyn Fn(&[Tensor]) -> Result<Tensor>;

/// Returns what `kernel` writes for a table of `sizes`. Its outputs have `counts` numbers.
#[track_caller]
pub fn run_rows<const N: usize>(
    case: &Case,
    kernel: RowKernel,
    sizes: [usize; 2],
    inputs: &[(DeviceBuffer, DType)],
    counts: [usize; N],
) -> [Vec<f32>; N] {
    let inputs: Vec<_> = inputs
        .iter()
        .map(|(memory, dtype)| Dense {
            memory,
            dtype: *dtype,
            offset: 0,
        })
        .collect();
    let mut outputs = counts.map(Output::poisoned);
    case.ok(kernel.run(sizes, &inputs, &outputs.each_mut().map(Output::dense)));
    outputs.map(|output| output.read(case))
}

/// Holds the layer and its derivatives on the GPU to its operators on the CPU in `float64`.
#[track_caller]
pub fn check_layer(module: &'static str, inputs: &[Tensor], layer: Layer) -> Result<()> {
    let expected = derivatives(layer, inputs, DType::F64, Device::Cpu)?;
    let got = derivatives(layer, inputs, DType::F32, GPU)?;
    assert_eq!(expected.len(), got.len());
    for (index, (expected, got)) in expected.iter().zip(&got).enumerate() {
        let what = if index == 0 {
            "the result".into()
        } else {
            format!("derivative {index}")
        };
        let case = Case::new(
            module,
            format!("{what}, for an input of {:?}", inputs[0].sizes()),
        );
        case.equal(expected.sizes(), got.sizes());
        case.close(&expected.to_vec()?, &got.to_vec::<f32>()?, 1e-4);
    }
    Ok(())
}

/// Returns the result, its gradients, and the gradient of their squares with respect to the first.
fn derivatives(layer: Layer, inputs: &[Tensor], dtype: DType, on: Device) -> Result<Vec<Tensor>> {
    let place = |x: &Tensor| x.to_dtype(dtype)?.to_device(on);
    let leaves = inputs.iter().map(|x| place(x)?.requires_grad_(true));
    let leaves = leaves.collect::<Result<Vec<_>>>()?;
    let (y, wanted) = (layer(&leaves)?, leaves.iter().collect::<Vec<_>>());
    let seed = place(&Tensor::from_slice(&random_f32(9, y.numel()), y.sizes())?)?;
    let first = |graph| grad(&[(&y, Some(&seed))], &wanted, graph);
    let (plain, recorded) = (first(Graph::Retain)?, first(Graph::Create)?);
    let of_first = recorded[0].as_ref().expect("the result depends on it");
    let second = grad(
        &[(&of_first.mul(of_first)?.sum()?, None)],
        &wanted[..1],
        Graph::Free,
    )?;
    Ok([vec![Some(y)], plain, recorded, second]
        .into_iter()
        .flatten()
        .flatten()
        .collect())
}
