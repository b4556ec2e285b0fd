//! Checking derivatives against finite differences, as `torch.autograd.gradcheck` does.

use super::{GradModeGuard, Graph, grad, no_grad};
use crate::dtype::{Category, category};
use crate::{DType, Result, Tensor, ensure};

/// PyTorch's defaults.
const STEP: f64 = 1e-6;
const ABSOLUTE_TOLERANCE: f64 = 1e-5;
const RELATIVE_TOLERANCE: f64 = 1e-3;

/// Estimates how each output of `f` changes with each input, around `x`.
///
/// Entry `[i][j]` is the slope of output `j` along input `i`, by the central difference: from `f`
/// with that one input a `step` higher, and a `step` lower.
pub fn numerical_jacobian(
    f: &dyn Fn(&[f64]) -> Result<Vec<f64>>,
    x: &[f64],
    step: f64,
) -> Result<Vec<Vec<f64>>> {
    // exercise: autograd/gradcheck
    let nudged = |i: usize, by: f64| {
        let mut x = x.to_vec();
        x[i] += by;
        f(&x)
    };
    let slopes = |i| {
        let pairs = nudged(i, step)?.into_iter().zip(nudged(i, -step)?);
        Ok(pairs
            .map(|(above, below)| (above - below) / (2.0 * step))
            .collect())
    };
    (0..x.len()).map(slopes).collect()
    // end exercise
}

/// Checks every derivative of `f` at `inputs`. The error names the first that is wrong.
///
/// Each `float64` or `complex128` input is differentiated, and the others are passed as they are.
/// It calls `f` twice for every element, so keep the inputs small.
pub fn gradcheck(f: impl Fn(&[Tensor]) -> Result<Tensor>, inputs: &[Tensor]) -> Result<()> {
    for n in precise(inputs)? {
        // A complex number is checked as two real ones.
        let input = as_reals(&inputs[n])?;
        let with_input = |x: Tensor| {
            let mut inputs = inputs
                .iter()
                .map(Tensor::detach)
                .collect::<Result<Vec<_>>>()?;
            inputs[n] = if inputs[n].dtype() == DType::C128 {
                x.view_as_complex()?
            } else {
                x
            };
            as_reals(&f(&inputs)?)?.to_dtype(DType::F64)
        };
        let tensor = |x: &[f64]| Tensor::from_slice(x, input.sizes())?.to_device(input.device());
        let on_numbers = |x: &[f64]| no_grad(|| with_input(tensor(x)?))?.to_vec();
        let point = input.to_vec()?;
        let estimated = numerical_jacobian(&on_numbers, &point, STEP)?;
        for (j, gradient) in gradients(&with_input, &tensor(&point)?)?.iter().enumerate() {
            for (i, (&got, slopes)) in gradient.iter().zip(&estimated).enumerate() {
                let expected = slopes.get(j).copied().unwrap_or(f64::NAN);
                ensure!(
                    (got - expected).abs()
                        <= ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * expected.abs(),
                    Runtime,
                    "gradcheck: for output element {j} and element {i} of input {n}, backward gives \
                     {got}, but finite differences give {expected:.6}.\n\
                     Check the derivative, or move the input away from a kink or a jump."
                );
            }
        }
    }
    Ok(())
}

/// Checks every second derivative of `f` at `inputs`, by a [`gradcheck`] of its backward pass.
pub fn gradgradcheck(f: impl Fn(&[Tensor]) -> Result<Tensor>, inputs: &[Tensor]) -> Result<()> {
    let result = no_grad(|| f(inputs))?;
    let weights: Vec<_> = (0..result.numel())
        .map(|n| (n as f64 + 1.0).sin())
        .collect();
    let weights = Tensor::from_slice(&weights, result.sizes())?.to_copy_with(
        result.dtype(),
        result.device(),
        None,
    )?;
    for n in precise(inputs)? {
        let backward = |all: &[Tensor]| {
            let _recording = GradModeGuard::new(true);
            let (mut inputs, weights) = (all[..inputs.len()].to_vec(), &all[inputs.len()]);
            if !inputs[n].requires_grad() {
                inputs[n] = inputs[n].detach()?.requires_grad_(true)?;
            }
            gradient_of(&f(&inputs)?, Some(weights), &inputs[n], Graph::Create)
        };
        gradcheck(backward, &[inputs, std::slice::from_ref(&weights)].concat())?;
    }
    Ok(())
}

/// Returns the positions of the inputs that can be differentiated.
fn precise(inputs: &[Tensor]) -> Result<Vec<usize>> {
    let is_precise = |&n: &usize| matches!(inputs[n].dtype(), DType::F64 | DType::C128);
    let positions: Vec<_> = (0..inputs.len()).filter(is_precise).collect();
    ensure!(
        !positions.is_empty(),
        Value,
        "gradcheck: no input is float64.\nFinite differences need that precision; see `to_dtype`."
    );
    Ok(positions)
}

fn as_reals(x: &Tensor) -> Result<Tensor> {
    if category(x.dtype()) == Category::Complex {
        x.view_as_real()
    } else {
        Ok(x.clone())
    }
}

/// Returns the gradient of each element of `f(x)`, from one backward pass each.
fn gradients(f: &dyn Fn(Tensor) -> Result<Tensor>, x: &Tensor) -> Result<Vec<Vec<f64>>> {
    let _recording = GradModeGuard::new(true);
    let leaf = x.requires_grad_(true)?;
    let outputs = f(leaf.clone())?.reshape([-1])?;
    let gradient =
        |j: usize| gradient_of(&outputs.select(0, j)?, None, &leaf, Graph::Retain)?.to_vec();
    (0..outputs.numel()).map(gradient).collect()
}

/// Like [`grad`], with zeros where `output` does not depend on `input`.
fn gradient_of(
    output: &Tensor,
    weights: Option<&Tensor>,
    input: &Tensor,
    graph: Graph,
) -> Result<Tensor> {
    let found = if output.requires_grad() {
        grad(&[(output, weights)], &[input], graph)?.remove(0)
    } else {
        None
    };
    found.map_or_else(|| input.zeros_like(), Ok)
}
