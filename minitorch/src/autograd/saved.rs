//! Tensors kept for the backward pass: PyTorch's `SavedVariable`.

use std::sync::Arc;

use super::lock::lock;
use super::meta::NewData;
use super::mode::is_grad_enabled;
use super::node::{Edge, Node};
use crate::storage::{Storage, inference};
use crate::{Error, ErrorKind, Result, Tensor};

/// A tensor that the backward pass must find as the forward pass left it.
#[derive(Clone, Debug)]
pub struct SavedTensor {
    /// A view of it with no history. With one, a node that saves its result would own itself.
    value: Tensor,
    /// The version of its storage when the forward call ended.
    version: u64,
    origin: Origin,
    /// Which result it is, if it is one.
    output_nr: usize,
    /// Set for an operand that is no plain number.
    new_data: Option<Arc<NewData>>,
}

/// Where the gradient of a saved tensor would go.
#[derive(Clone, Debug)]
pub enum Origin {
    /// Nowhere: it required no grad.
    Constant,
    /// Along this edge.
    Operand(Edge),
    /// To the node that saved it.
    Result,
}

impl SavedTensor {
    /// Saves an operand or, given its `output_nr`, a result that is about to get the saving node.
    pub fn new(tensor: &Tensor, output_nr: Option<usize>) -> Result<Self> {
        if tensor.storage().is_inference() && !tensor.is_wrapped_number() {
            return Err(inference::refusal("be saved for the backward pass"));
        }
        let mut saved = Self::snapshot(tensor, output_nr)?;
        if output_nr.is_none() && !tensor.is_wrapped_number() {
            saved.new_data = Some(tensor.autograd_meta().share_new_data());
        }
        Ok(saved)
    }

    /// Notes all that the backward pass needs to know of `tensor`, and copies no elements.
    ///
    /// - `value` is `tensor.without_history()`. A plain number that `is_wrapped_number` has no
    ///   history, and is kept as it is: a view of it would take part in type promotion.
    /// - `version` is the `version()` of the tensor's `storage()`.
    /// - `origin` is `Result` if there is an `output_nr`. Otherwise it is `Operand` with the
    ///   tensor's `gradient_node()`, or `Constant` if the tensor has none.
    /// - The field `output_nr` is 0 for an operand, and `new_data` is `None`.
    fn snapshot(tensor: &Tensor, output_nr: Option<usize>) -> Result<Self> {
        // exercise: autograd/save
        let origin = match tensor.gradient_node() {
            _ if output_nr.is_some() => Origin::Result,
            Some(edge) => Origin::Operand(edge),
            None => Origin::Constant,
        };
        let value = if tensor.is_wrapped_number() {
            tensor.clone()
        } else {
            tensor.without_history()?
        };
        Ok(Self {
            version: value.storage().version(),
            value,
            origin,
            output_nr: output_nr.unwrap_or(0),
            new_data: None,
        })
        // end exercise
    }

    /// Returns the elements, with no history and no check of their version.
    pub fn value(&self) -> &Tensor {
        &self.value
    }

    /// Returns the version at which the backward pass must find the elements.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Returns where the tensor's gradient would go.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Returns which result the tensor is, or 0 for an operand.
    pub fn output_nr(&self) -> usize {
        self.output_nr
    }

    /// Returns whether a formula would read the [new data](Tensor::with_data) that the tensor gets.
    pub fn follows_new_data(&self) -> bool {
        self.new_data.is_some()
    }

    /// Replaces an operand with a copy if it lies in `storage`, which is about to be written.
    ///
    /// It lies there if the value's storage `overlaps` that one. The value then becomes its own
    /// `deep_clone`, and `new_data` becomes `None`, since the copy follows no tensor. A saved result
    /// is never copied: its formula needs what the write leaves.
    pub fn copy_if_in(&mut self, storage: &Storage) -> Result<()> {
        // exercise: inplace/rescue
        if !matches!(self.origin, Origin::Result) && self.value.storage().overlaps(storage) {
            self.value = self.value.deep_clone()?;
            self.new_data = None;
        }
        Ok(())
        // end exercise
    }

    /// Notes the version again, once the forward call has done all its writing.
    pub(super) fn note_version(&mut self) {
        self.version = self.value.storage().version();
    }

    /// Returns the tensors that `owner` saved, for its formulas.
    #[allow(dead_code, reason = "an exercise calls it")]
    pub(super) fn unpack_all(saved: &[Self], owner: &Arc<Node>) -> Result<Vec<Tensor>> {
        saved.iter().map(|saved| saved.unpack(owner)).collect()
    }

    /// Returns the tensor, for a formula of `owner`.
    pub(super) fn unpack(&self, owner: &Arc<Node>) -> Result<Tensor> {
        if let Some(new_data) = &self.new_data
            && let Some(value) = { lock(new_data).clone() }
        {
            let replaced = Self {
                value,
                new_data: None,
                ..self.clone()
            };
            return replaced.unpack(owner);
        }
        self.check().map_err(|now| self.overwritten(owner, now))?;
        if !is_grad_enabled() {
            return Ok(self.value.clone());
        }
        self.reattached(&Edge {
            node: owner.clone(),
            input_nr: self.output_nr,
        })
    }

    /// Fails, with the storage's version now, if anything has written to it since the forward call.
    fn check(&self) -> Result<(), u64> {
        // exercise: inplace/version
        let now = self.value.storage().version();
        if now != self.version {
            return Err(now);
        }
        Ok(())
        // end exercise
    }

    /// Returns the value with the history that the tensor had, so that a formula which uses it can
    /// be differentiated in turn.
    ///
    /// [`Tensor::with_history`] makes a view whose gradient goes along an edge. `owner` is the edge
    /// to the node that saved the tensor.
    fn reattached(&self, owner: &Edge) -> Result<Tensor> {
        // exercise: inplace/double
        match &self.origin {
            Origin::Constant => Ok(self.value.clone()),
            Origin::Operand(edge) => self.value.with_history(edge.clone()),
            Origin::Result => self.value.with_history(owner.clone()),
        }
        // end exercise
    }

    fn overwritten(&self, owner: &Node, now: u64) -> Error {
        let message = format!(
            "a {} tensor of sizes {:?} that {} saved at version {} has since been written to, and is \
             at version {now}.\nWrite to a `deep_clone` of it, or call `backward` first.",
            self.value.dtype(),
            self.value.sizes(),
            owner.name(),
            self.version
        );
        Error::new(ErrorKind::Runtime, message)
    }
}
