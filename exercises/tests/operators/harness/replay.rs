//! Making one recorded call again, and holding the outcome to PyTorch's.

use minitorch::autograd::Graph;
use minitorch::dispatch::{Operator, Outputs};
use minitorch::dtype::{Category, category};
use minitorch::storage::would_have_data;
use minitorch::{DType, Device, Result, Tensor, manual_seed};

use super::argument::{Argument, Input, build_all, call};
use super::compare::{self, Aspect, Mismatch, Tolerance, Verdict, equal};
use super::recording::{Elements, Recording, Sample, Success};

/// The place in the pool of the first result's gradient, as in `outcome.py`.
pub const GRADIENT_ORDINAL: usize = 3;

pub fn replay(recording: &Recording, sample: &Sample, device: Device) -> Verdict {
    let operator = recording.operator();
    let inputs = build_all(&sample.arguments, device)?;
    let versions: Vec<_> = inputs
        .iter()
        .map(|input| input.storage().version())
        .collect();
    if sample.expected.as_ref().is_ok_and(is_random) {
        manual_seed(0);
    }
    let outcome = call(&operator, &sample.arguments, &inputs, device);

    let expected = match (&sample.expected, &outcome) {
        (Ok(expected), _) => expected,
        (Err(refusal), Ok(_)) if refusal.is_from_elements && !would_have_data(device) => {
            return Ok(());
        }
        (Err(refusal), Ok(_)) => {
            let details = format!("expected an error of kind {:?}", refusal.kind);
            return Err(Mismatch {
                aspect: Aspect::Accepted,
                details,
            });
        }
        (Err(refusal), Err(error)) => {
            return equal(Aspect::ErrorKind, refusal.kind, error.kind()).map_err(|mismatch| {
                Mismatch {
                    details: format!("{}: {error}", mismatch.details),
                    ..mismatch
                }
            });
        }
    };
    let outputs = outcome?;
    equal(Aspect::Sizes, expected.outputs.len(), outputs.len())?;
    for (input, version) in inputs.iter().zip(versions) {
        let is_output = |output: &Tensor| output.storage().is(input.storage());
        let is_target = operator.schema().is_mutating() && outputs.iter().any(is_output);
        if !is_target && input.storage().version() != version {
            let details = "an input was written to".to_owned();
            return Err(Mismatch {
                aspect: Aspect::Aliasing,
                details,
            });
        }
    }
    let mut verdicts = Vec::new();
    for (output, got) in expected.outputs.iter().zip(&outputs) {
        verdicts.push(compare::output(
            output,
            got,
            &inputs,
            tolerance(sample, expected),
        ));
        // A plain `bool` is on no device.
        if !got.is_wrapped_number() {
            verdicts.push(equal(Aspect::Device, device, got.device()));
        }
    }
    // First, so that a difference that is allowed does not stand in for a wrong gradient.
    if !expected.gradients.is_empty() && verdicts.iter().all(has_right_elements) {
        gradients(&operator, sample, expected, device).map_err(|mismatch| Mismatch {
            aspect: Aspect::Gradient,
            details: mismatch.details,
        })?;
    }
    verdicts.into_iter().collect()
}

fn has_right_elements(verdict: &Verdict) -> bool {
    verdict
        .as_ref()
        .err()
        .is_none_or(|m| matches!(m.aspect, Aspect::Strides | Aspect::Aliasing))
}

fn is_random(expected: &Success) -> bool {
    expected
        .outputs
        .iter()
        .any(|output| matches!(output.elements, Elements::Distributed(_)))
}

/// The least precise dtype of the call decides, since the result may have passed through it.
fn tolerance(sample: &Sample, expected: &Success) -> Tolerance {
    let inputs = || sample.arguments.iter().flat_map(Argument::inputs);
    let scale = if inputs().any(|input| input.pool == "tiny") {
        1e-7
    } else {
        1.0
    };
    let tensors = inputs().chain(expected.outputs.iter().map(|output| &output.like));
    // Integer operands become `float32`, even on their way to an `out` of `float64`.
    let is_promoted = inputs()
        .next()
        .is_some_and(|first| category(first.dtype) < Category::Float);
    let dtypes = tensors
        .map(|tensor| tensor.dtype)
        .chain(is_promoted.then_some(DType::F32));
    let relative = dtypes.map(compare::precision).fold(0.0, f64::max);
    Tolerance {
        relative,
        absolute: relative * scale,
    }
}

fn gradients(operator: &Operator, sample: &Sample, expected: &Success, device: Device) -> Verdict {
    let leaves = build_all(&sample.arguments, device)?;
    for &(place, _) in &expected.gradients {
        leaves[place].requires_grad_(true)?;
    }
    let outputs = call_recorded(operator, sample, &leaves, device)?;
    for (n, output) in outputs
        .iter()
        .enumerate()
        .filter(|(_, output)| output.requires_grad())
    {
        pass_back(output, n)?;
    }
    for (place, numbers) in &expected.gradients {
        let leaf = &leaves[*place];
        let got = leaf.grad().map_or_else(|| leaf.zeros_like(), Ok)?;
        let properties = |x: &Tensor| (x.dtype(), x.sizes().to_vec(), x.device());
        equal(Aspect::Gradient, properties(leaf), properties(&got))?;
        if got.has_data() {
            let relative = tolerance(sample, expected).relative;
            let within = Tolerance {
                relative,
                absolute: relative,
            };
            compare::elements(Aspect::Gradient, numbers, &got, within).map_err(|mismatch| {
                Mismatch {
                    details: format!("tensor {place}: {}", mismatch.details),
                    ..mismatch
                }
            })?;
        }
    }
    Ok(())
}

/// Makes the call on tensors that may require grad. A leaf may not be written to, but a copy may.
pub fn call_recorded(
    operator: &Operator,
    sample: &Sample,
    leaves: &[Tensor],
    device: Device,
) -> Result<Outputs> {
    let mut inputs = leaves.to_vec();
    if operator.schema().is_mutating() {
        inputs[0] = inputs[0].deep_clone()?;
    }
    call(operator, &sample.arguments, &inputs, device)
}

/// Runs the backward pass from result number `n`, with the gradient that PyTorch was given.
pub fn pass_back(output: &Tensor, n: usize) -> Result<()> {
    let gradient = Input::like(output).build(GRADIENT_ORDINAL + n, output.device())?;
    output.backward_with(Some(&gradient), Graph::Retain)
}
