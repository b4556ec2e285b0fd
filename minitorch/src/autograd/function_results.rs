//! Giving the results of a custom function their history: PyTorch's `_wrap_outputs`.

use std::sync::Arc;

use super::function_traits::FunctionCtx;
use super::inplace::{check_inplace, rebase_history};
use super::input_metadata::is_differentiable;
use super::meta::{Obstacle, View};
use super::node::{Edge, Node, NodeInputs, Results};
use crate::{Result, Tensor, ensure};

/// What a custom function's `forward` has returned, and what it has said about that.
pub(super) struct FunctionResults<'a> {
    pub tensors: Vec<Tensor>,
    inputs: &'a [&'a Tensor],
    ctx: &'a FunctionCtx,
}

impl<'a> FunctionResults<'a> {
    pub fn new(tensors: Vec<Tensor>, inputs: &'a [&Tensor], ctx: &'a FunctionCtx) -> Result<Self> {
        let results = Self {
            tensors,
            inputs,
            ctx,
        };
        for dirty in &ctx.dirty {
            ensure!(
                results.is_input(dirty) && contains(&results.tensors, dirty),
                Runtime,
                "a custom function marks a tensor dirty that is no input, or does not return it.\n\
                 Mark only the inputs that `forward` writes to, and return each of them."
            );
        }
        Ok(results)
    }

    /// Returns whether some result needs a node.
    pub fn need_history(&self) -> bool {
        let needs_history = |result| self.is_differentiable(result) || self.is_rebased(result);
        self.tensors.iter().any(needs_history)
    }

    /// Returns which result `saved` is, if its history is going to be the function's node.
    pub fn output_nr(&self, saved: &Tensor) -> Option<usize> {
        // An input that is returned unchanged keeps its history: the result is a view of it.
        let is_unchanged_input = self.is_input(saved) && !self.is_dirty(saved);
        if is_unchanged_input || !self.is_differentiable(saved) {
            return None;
        }
        self.tensors.iter().rposition(|result| result.is(saved))
    }

    /// Returns the results of a call that is not recorded.
    pub fn without_history(&self) -> Result<Vec<Tensor>> {
        let mut results = self.tensors.clone();
        for result in &mut results {
            if !self.is_dirty(result) {
                *result = result.without_history()?;
            }
        }
        Ok(results)
    }

    /// Returns the results, each with an edge to its own input of `node` if it can have a gradient.
    pub fn with_history(&self, node: Arc<Node>) -> Result<Vec<Tensor>> {
        if !self.ctx.to_save.is_empty() {
            node.mark_as_saving();
        }
        for result in &self.tensors {
            if self.is_rebased(result) {
                check_inplace(result)?;
            }
        }
        let mut results = self.without_history()?;
        for (input_nr, original) in self.tensors.iter().enumerate() {
            let edge = Edge {
                node: node.clone(),
                input_nr,
            };
            if !self.is_dirty(original) {
                if self.is_differentiable(original) {
                    results[input_nr] = original.with_history(edge)?;
                }
            } else if self.is_differentiable(original) {
                rebase_history(original, edge);
                // As in PyTorch, the `grad` of the old values goes with them.
                original.take_grad();
            } else if self.is_rebased(original) {
                original.detach_()?;
            }
        }
        self.mark_views(&results, node.name());
        Ok(results)
    }

    /// Links each of `results` that views an input or another result to its base.
    fn mark_views(&self, results: &[Tensor], function: &str) {
        for (output_nr, original) in self.tensors.iter().enumerate() {
            if self.is_dirty(original) || !self.is_differentiable(original) {
                continue;
            }
            let viewed = base_of(original);
            // As in PyTorch, a tensor that is returned twice is the later of the two results.
            let last = self.tensors.iter().rposition(|result| result.is(&viewed));
            let base = if self.inputs.iter().any(|input| base_of(input).is(&viewed)) {
                viewed
            } else if let Some(last) = last.filter(|&last| last != output_nr) {
                results[last].clone()
            } else if last.is_none() && self.shares_with_another_result(output_nr) {
                viewed
            } else {
                continue;
            };
            let view = View::of(base, Some(Obstacle::Function(function.into())));
            results[output_nr].autograd_meta().view = Some(view);
        }
    }

    fn shares_with_another_result(&self, output_nr: usize) -> bool {
        let storage = self.tensors[output_nr].storage();
        let sharers = self.tensors.iter().filter(|it| it.storage().is(storage));
        sharers.count() > 1
    }

    fn is_input(&self, tensor: &Tensor) -> bool {
        self.inputs.iter().any(|input| input.is(tensor))
    }

    fn is_dirty(&self, result: &Tensor) -> bool {
        contains(&self.ctx.dirty, result)
    }

    fn is_differentiable(&self, result: &Tensor) -> bool {
        is_differentiable(result.dtype()) && !contains(&self.ctx.non_differentiable, result)
    }

    /// Returns whether `result` is an input whose old history the write has made wrong.
    fn is_rebased(&self, result: &Tensor) -> bool {
        self.is_dirty(result) && (self.is_differentiable(result) || result.requires_grad())
    }
}

impl Results for FunctionResults<'_> {
    type Gradient = [Option<Tensor>];

    fn node_inputs(&self) -> NodeInputs {
        self.tensors.node_inputs()
    }

    fn gradient(arrived: &[Option<Tensor>]) -> Option<&[Option<Tensor>]> {
        Some(arrived)
    }
}

fn contains(tensors: &[Tensor], tensor: &Tensor) -> bool {
    tensors.iter().any(|other| other.is(tensor))
}

/// Returns the base of a view, if that is still alive, and otherwise the tensor itself.
fn base_of(tensor: &Tensor) -> Tensor {
    match tensor.view_state() {
        Some(View::Of { base, .. }) => base,
        Some(View::Unrecorded { base, .. }) => base.upgrade().unwrap_or_else(|| tensor.clone()),
        None => tensor.clone(),
    }
}
