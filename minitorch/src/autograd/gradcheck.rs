//! Checking derivatives against finite differences, as `torch.autograd.gradcheck` does.

use super::backward::grad;
use super::graph_task::Graph;
use super::mode::{GradModeGuard, no_grad};
use crate::dtype::{Category, category};
use crate::{DType, Result, Tensor, ensure};

/// PyTorch's defaults.
const STEP: f64 = 1e-6;
const ABSOLUTE_TOLERANCE: f64 = 1e-5;
const RELATIVE_TOLERANCE: f64 = 1e-3;

/// Estimates how each output of `f` changes with each input, around `x`.
///
/// Entry `[i][j]` is the derivative of output `j` with respect to input `i`, by the central
/// difference: from `f` with that one input a `step` higher, and a `step` lower.
pub fn numerical_jacobian(
    f: &dyn Fn(&[f64]) -> Result<Vec<f64>>,
    x: &[f64],
    step: f64,
) -> Result<Vec<Vec<f64>>> {
    // exercise: autograd/gradcheck
    let mut jacobian = Vec::new();
    for i in 0..x.len() {
        let mut nudged = x.to_vec();
        nudged[i] = x[i] + step;
        let above = f(&nudged)?;
        nudged[i] = x[i] - step;
        let below = f(&nudged)?;

        let mut row = Vec::new();
        for (above, below) in above.into_iter().zip(below) {
            row.push((above - below) / (2.0 * step));
        }
        jacobian.push(row);
    }
    Ok(jacobian)
    // end exercise
}

/// Checks every derivative of `f` at `inputs`. The error names the first that is wrong.
///
/// Each `float64` or `complex128` input is differentiated, and the others are passed as they are.
/// It calls `f` twice for every element, so keep the inputs small.
///
/// ```
/// use minitorch::Tensor;
/// use minitorch::autograd::gradcheck;
///
/// let x = Tensor::from_slice(&[0.5_f64, -2.0], &[2])?;
/// gradcheck(|inputs| inputs[0].sin(), &[x])?;
/// # Ok::<(), minitorch::Error>(())
/// ```
pub fn gradcheck(f: impl Fn(&[Tensor]) -> Result<Tensor>, inputs: &[Tensor]) -> Result<()> {
    for n in precise(inputs)? {
        // `f` as a function of input `n` alone. A complex number is checked as two real ones.
        let of_one_input = |x: Tensor| {
            let mut detached = Vec::new();
            for input in inputs {
                detached.push(input.detach()?);
            }
            detached[n] = if inputs[n].dtype() == DType::C128 {
                x.view_as_complex()?
            } else {
                x
            };
            as_reals(&f(&detached)?)?.to_dtype(DType::F64)
        };
        compare_jacobians(&of_one_input, &as_reals(&inputs[n])?, n)?;
    }
    Ok(())
}

/// Checks the derivatives of `f` at `input`, which is input number `n` to the caller.
fn compare_jacobians(f: &dyn Fn(Tensor) -> Result<Tensor>, input: &Tensor, n: usize) -> Result<()> {
    let tensor = |x: &[f64]| Tensor::from_slice(x, input.sizes())?.to_device(input.device());
    let on_numbers = |x: &[f64]| no_grad(|| f(tensor(x)?))?.to_vec();
    let point = input.to_vec()?;
    let estimated = numerical_jacobian(&on_numbers, &point, STEP)?;
    for (j, gradient) in gradients(f, &tensor(&point)?)?.iter().enumerate() {
        for (i, (&got, row)) in gradient.iter().zip(&estimated).enumerate() {
            let expected = row.get(j).copied().unwrap_or(f64::NAN);
            let tolerance = ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * expected.abs();
            ensure!(
                (got - expected).abs() <= tolerance,
                Runtime,
                "gradcheck: for output element {j} and element {i} of input {n}, backward gives \
                 {got}, but finite differences give {expected:.6}.\n\
                 Check the derivative, or move the input away from a kink or a jump."
            );
        }
    }
    Ok(())
}

/// Checks every second derivative of `f` at `inputs`, by a [`gradcheck`] of its backward pass.
pub fn gradgradcheck(f: impl Fn(&[Tensor]) -> Result<Tensor>, inputs: &[Tensor]) -> Result<()> {
    // The backward pass is a function of the inputs, and of the gradient that it starts from.
    let result = no_grad(|| f(inputs))?;
    let mut arguments = inputs.to_vec();
    arguments.push(uneven_like(&result)?);
    for n in precise(inputs)? {
        let backward = |arguments: &[Tensor]| {
            let _recording = GradModeGuard::new(true);
            let mut inputs = arguments.to_vec();
            let weights = inputs.pop();
            if !inputs[n].requires_grad() {
                inputs[n] = inputs[n].detach()?.requires_grad_(true)?;
            }
            gradient_of(&f(&inputs)?, weights.as_ref(), &inputs[n], Graph::Create)
        };
        gradcheck(backward, &arguments)?;
    }
    Ok(())
}

/// Returns a tensor like `model` whose elements all differ, so that no two mistakes cancel.
fn uneven_like(model: &Tensor) -> Result<Tensor> {
    let values: Vec<_> = (1..=model.numel()).map(|n| (n as f64).sin()).collect();
    Tensor::from_slice(&values, model.sizes())?.to_copy_with(model.dtype(), model.device(), None)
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
    let mut gradients = Vec::new();
    for j in 0..outputs.numel() {
        let gradient = gradient_of(&outputs.select(0, j)?, None, &leaf, Graph::Retain)?;
        gradients.push(gradient.to_vec()?);
    }
    Ok(gradients)
}

/// Like [`grad`], with zeros where `output` does not depend on `input`.
fn gradient_of(
    output: &Tensor,
    weights: Option<&Tensor>,
    input: &Tensor,
    graph: Graph,
) -> Result<Tensor> {
    if output.requires_grad()
        && let Some(gradient) = grad(&[(output, weights)], &[input], graph)?.remove(0)
    {
        return Ok(gradient);
    }
    input.zeros_like()
}
