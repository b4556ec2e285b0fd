//! Comparing a formula with finite differences, without the learner's `gradcheck`.

use exercises::{Case, random_f64};
use minitorch::autograd::Graph;
use minitorch::{Result, Tensor, no_grad};

use crate::leaves::{grad_of, leaf};

const STEP: f64 = 1e-6;

/// Returns a `float64` leaf whose elements all differ.
pub fn random_leaf(seed: u64, sizes: &[usize]) -> Tensor {
    leaf(&random_f64(seed, sizes.iter().product()), sizes)
}

/// Checks the gradient that one backward pass through `f` gives to each of the leaves `inputs`.
///
/// The pass starts from an uneven gradient, so a formula that ignores or misplaces it is wrong.
#[track_caller]
pub fn check_derivative(case: Case, f: impl Fn(&[Tensor]) -> Result<Tensor>, inputs: &[Tensor]) {
    for input in inputs {
        input.take_grad();
    }
    let result = case.ok(f(inputs));
    let weights = random_f64(99, result.numel());
    let start = case.ok(Tensor::from_slice(&weights, result.sizes()));
    let outcome = result.backward_with(Some(&start), Graph::Free);
    if let Err(error) = &outcome
        && error.to_string().contains("has no derivative")
    {
        let case = case.advice("Register a derivative for each operator that the contract lists.");
        case.fail("a gradient", format!("an error: {error}"));
    }
    case.ok(outcome);
    let is_untouched = case.ok(start.to_vec::<f64>()) == weights;
    case.require(
        is_untouched,
        "the incoming gradient unchanged",
        "a write to it",
    );

    for (n, input) in inputs.iter().enumerate() {
        let point = case.ok(input.to_vec::<f64>());
        let loss_at = |element: usize, step: f64| -> Result<f64> {
            let mut values = point.clone();
            values[element] += step;
            let mut moved = inputs.to_vec();
            moved[n] = Tensor::from_slice(&values, input.sizes())?;
            let outputs = no_grad(|| f(&moved))?.to_vec::<f64>()?;
            Ok(outputs.iter().zip(&weights).map(|(y, w)| y * w).sum())
        };
        let mut expected = Vec::new();
        for element in 0..point.len() {
            let rise = case.ok(loss_at(element, STEP)) - case.ok(loss_at(element, -STEP));
            expected.push(rise / (2.0 * STEP));
        }
        case.require(
            input.grad().is_some(),
            format!("a gradient for input {n}"),
            "none",
        );
        case.close(&expected, &grad_of(input), 1e-6);
    }
}
