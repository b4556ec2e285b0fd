//! Running a function with a derivative of your own, and recording it as one node.

use super::function_results::FunctionResults;
use super::function_traits::{CustomFunction, Function, FunctionCtx, OneResult};
use super::input_metadata::InputMetadata;
use super::mode::{is_grad_enabled, no_grad};
use super::node::{Gradients, Node};
use super::saved::SavedTensor;
use crate::{Result, Tensor, ensure};

/// Runs `function`, and records it as one node.
pub fn apply(function: impl Function, inputs: &[&Tensor]) -> Result<Tensor> {
    Ok(apply_custom(OneResult(function), inputs)?.swap_remove(0))
}

/// Runs `function`, and records it as one node for all its results.
///
/// A result may be a view of an input. As in PyTorch, it is then an error to write to that view, or
/// to differentiate it after a recorded write to its base: the view's new history would leave out
/// the function's `backward`.
pub fn apply_custom(mut function: impl CustomFunction, inputs: &[&Tensor]) -> Result<Vec<Tensor>> {
    let mut ctx = FunctionCtx::new(inputs);
    let tensors = no_grad(|| function.forward(&mut ctx, inputs))?;
    let results = FunctionResults::new(tensors, inputs, &ctx)?;
    let is_recorded = is_grad_enabled() && inputs.iter().any(|input| input.requires_grad());
    if !is_recorded || !results.need_history() {
        return results.without_history();
    }

    let mut saved = Vec::new();
    for tensor in &ctx.to_save {
        saved.push(SavedTensor::new(tensor, results.output_nr(tensor))?);
    }
    let mut zeros_for_unused = None;
    if ctx.materialize_grads {
        zeros_for_unused = Some(results.tensors.iter().map(InputMetadata::of).collect());
    }
    let function = Applied {
        function,
        zeros_for_unused,
    };
    attach(function, inputs, &results, saved)
}

/// A function whose `forward` has run.
struct Applied<F> {
    function: F,
    /// What each result is like, if `backward` wants zeros for one that went unused.
    zeros_for_unused: Option<Vec<InputMetadata>>,
}

impl<F: CustomFunction> Applied<F> {
    fn name(&self) -> &str {
        self.function.name()
    }

    /// Returns a gradient for every input, given that of each result.
    fn backward(&self, grads: &[Option<Tensor>], saved: &[Tensor]) -> Result<Gradients> {
        match &self.zeros_for_unused {
            Some(results) if grads.iter().any(Option::is_none) => {
                self.function.backward(&materialize(grads, results)?, saved)
            }
            _ => self.function.backward(grads, saved),
        }
    }
}

/// Returns `grads` with each `None` replaced by zeros like the result in the same place.
fn materialize(grads: &[Option<Tensor>], results: &[InputMetadata]) -> Result<Gradients> {
    // exercise: inplace/materialize
    let mut filled = Vec::with_capacity(grads.len());
    for (grad, result) in grads.iter().zip(results) {
        filled.push(Some(match grad {
            Some(grad) => grad.clone(),
            None => Tensor::zeros_with(&result.sizes[..], result.dtype, result.device)?,
        }));
    }
    Ok(filled)
    // end exercise
}

/// Returns `result.with_history` of a node, named by `function`, whose backward is
/// `function.backward`. `result` holds all the function's results.
///
/// The node has edges to those inputs alone that have a [`gradient_node`](Tensor::gradient_node),
/// and at least one has. `function.backward` takes the node's gradients and what
/// [`SavedTensor::unpack_all`] gives. It returns a gradient for every input, which `check_count`
/// makes sure of.
fn attach(
    function: Applied<impl CustomFunction>,
    inputs: &[&Tensor],
    result: &FunctionResults,
    saved: Vec<SavedTensor>,
) -> Result<Vec<Tensor>> {
    // exercise: inplace/function
    let mut next = Vec::new();
    let mut has_edge = Vec::new();
    for input in inputs {
        has_edge.push(input.requires_grad());
        next.extend(input.gradient_node());
    }
    let name = function.name().to_owned();
    let node = Node::operator(name, result, next, move |node, grads, _| {
        let saved = SavedTensor::unpack_all(&saved, node)?;
        let for_inputs = function.backward(grads, &saved)?;
        check_count(node, for_inputs.len(), has_edge.len())?;
        let mut for_edges = Vec::new();
        for (position, gradient) in for_inputs.into_iter().enumerate() {
            if has_edge[position] {
                for_edges.push(gradient);
            }
        }
        Ok(for_edges)
    });
    result.with_history(node)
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
