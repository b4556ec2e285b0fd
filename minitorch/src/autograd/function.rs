//! Functions with a derivative of your own: `torch.autograd.Function`.

use super::history::is_differentiable;
use super::saved::SavedTensor;
use super::{Node, is_grad_enabled, no_grad};
use crate::{Result, Tensor, ensure};

/// A function whose derivative is given, not worked out. Call it through [`apply`].
pub trait Function: Send + Sync + 'static {
    /// Returns the name of its node.
    fn name(&self) -> &str {
        "FunctionBackward"
    }

    /// Returns the result, and the tensors that `backward` will need. It must not write to an input.
    fn forward(&self, inputs: &[&Tensor]) -> Result<(Tensor, Vec<Tensor>)>;

    /// Returns a gradient for every input, given that of the result. `None` stands for zeros.
    fn backward(&self, gradient: &Tensor, saved: &[Tensor]) -> Result<Vec<Option<Tensor>>>;
}

/// Runs `function`, and records it as one node.
pub fn apply(function: impl Function, inputs: &[&Tensor]) -> Result<Tensor> {
    let (mut result, to_save) = no_grad(|| function.forward(inputs))?;
    if inputs
        .iter()
        .any(|input| input.storage().is(result.storage()))
    {
        // A write to the result would otherwise change that input, unrecorded.
        result = result.without_history()?.deep_clone()?;
    }
    let is_recorded = inputs.iter().any(|input| input.requires_grad());
    if !is_grad_enabled() || !is_recorded || !is_differentiable(result.dtype()) {
        return result.without_history();
    }
    let saved = to_save
        .iter()
        .map(|tensor| Ok(SavedTensor::new(tensor, &result)?.sealed()));
    attach(function, inputs, &result, saved.collect::<Result<_>>()?)
}

/// Returns `result` with a node, named by `function`, whose backward is `function.backward`.
///
/// The node leads to those inputs alone that have a [`gradient_node`](Tensor::gradient_node), and at
/// least one has. `function.backward` takes what [`SavedTensor::unpack_all`] gives, and returns a
/// gradient for every input, which `check_count` makes sure of.
fn attach(
    function: impl Function,
    inputs: &[&Tensor],
    result: &Tensor,
    saved: Vec<SavedTensor>,
) -> Result<Tensor> {
    // exercise: inplace/function
    let has_edge: Vec<bool> = inputs.iter().map(|input| input.requires_grad()).collect();
    let next = inputs
        .iter()
        .filter_map(|input| input.gradient_node())
        .collect();
    result.with_history(Node::operator(
        function.name().to_owned(),
        result,
        next,
        move |node, grad, _| {
            let gradients = function.backward(grad, &SavedTensor::unpack_all(&saved, node)?)?;
            check_count(node, gradients.len(), has_edge.len())?;
            Ok(gradients
                .into_iter()
                .zip(&has_edge)
                .filter(|(_, kept)| **kept)
                .map(|(g, _)| g)
                .collect())
        },
    ))
    // end exercise
}

fn check_count(node: &Node, gradients: usize, inputs: usize) -> Result<()> {
    ensure!(
        gradients == inputs,
        Runtime,
        "{} returned {gradients} gradients for {inputs} inputs.\nExpected one each; `None` is zero.",
        node.name()
    );
    Ok(())
}
