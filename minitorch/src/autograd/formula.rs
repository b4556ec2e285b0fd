//! The pieces of a node's backward function.

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use super::node::{Gradients, Node};
use super::saved::SavedTensor;
use crate::{Result, Tensor};

/// A ticket for a tensor that [`Recorder::save`](crate::autograd::Recorder::save) has kept.
#[derive(Clone, Copy, Debug)]
pub struct Saved(pub(super) usize);

/// The tensors that a node saved, as its formulas see them.
pub struct SavedTensors<'a> {
    tensors: &'a [SavedTensor],
    owner: &'a Arc<Node>,
}

impl SavedTensors<'_> {
    /// Returns a saved tensor. It is an error if the tensor has been written to in the meantime.
    pub fn get(&self, saved: Saved) -> Result<Tensor> {
        self.tensors[saved.0].unpack(self.owner)
    }

    /// Returns the version at which [`get`](Self::get) must find a saved tensor.
    pub fn expected_version(&self, saved: Saved) -> u64 {
        self.tensors[saved.0].version()
    }

    /// Like [`get`](Self::get), for an optional operand.
    pub fn get_optional(&self, saved: Option<Saved>) -> Result<Option<Tensor>> {
        saved.map(|saved| self.get(saved)).transpose()
    }
}

impl fmt::Debug for SavedTensors<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SavedTensors")
            .field("owner", self.owner)
            .field("len", &self.tensors.len())
            .finish()
    }
}

/// A short list of gradients.
pub(super) type FewGradients = SmallVec<[Option<Tensor>; 3]>;

/// Takes each result's gradient, the saved tensors, and which of its edges need a gradient.
pub(super) type Compute =
    dyn Fn(&[Option<Tensor>], &SavedTensors, &[bool]) -> Result<FewGradients> + Send + Sync;

/// Computes the gradients for some neighbouring edges of a node: most often for one.
pub(super) struct Formula {
    pub edge_count: usize,
    pub compute: Box<Compute>,
}

/// Returns a gradient for each edge of `owner`, from those formulas that some needed edge has.
pub(super) fn evaluate(
    formulas: &[Formula],
    tensors: &[SavedTensor],
    owner: &Arc<Node>,
    grads: &[Option<Tensor>],
    needed: &[bool],
) -> Result<Gradients> {
    let saved = SavedTensors { tensors, owner };
    let any_arrived = grads.iter().any(Option::is_some);
    let mut gradients = Vec::with_capacity(needed.len());
    for formula in formulas {
        let edges = gradients.len()..gradients.len() + formula.edge_count;
        let needed = &needed[edges.clone()];
        if any_arrived && needed.contains(&true) {
            gradients.extend((formula.compute)(grads, &saved, needed)?);
        }
        gradients.resize(edges.end, None);
    }
    Ok(gradients)
}
