//! Tensors kept for the backward pass: PyTorch's `SavedVariable`.

use std::sync::Arc;

use super::{Node, is_grad_enabled};
use crate::storage::Storage;
use crate::{Error, ErrorKind, Result, Tensor};

/// A tensor that the backward pass must find as the forward pass left it.
pub(super) struct SavedTensor {
    /// A view of it with no history. With one, a node that saves its result would own itself.
    value: Tensor,
    /// The version of its storage when the forward call ended.
    version: u64,
    origin: Origin,
}

/// Where the gradient of a saved tensor would go.
enum Origin {
    /// Nowhere: it required no grad.
    Constant,
    /// To this node.
    Operand(Arc<Node>),
    /// To the node that saved it.
    Result,
}

impl SavedTensor {
    /// Saves an operand, or the `result` itself.
    pub fn new(tensor: &Tensor, result: &Tensor) -> Result<Self> {
        let origin = match tensor.gradient_node() {
            _ if tensor.is(result) => Origin::Result,
            Some(node) => Origin::Operand(node),
            None => Origin::Constant,
        };
        let value = if tensor.is_wrapped_number() {
            tensor.clone()
        } else {
            tensor.without_history()?
        };
        Ok(Self {
            value,
            version: 0,
            origin,
        })
    }

    /// Replaces an operand with a copy if it lies in `storage`, which is about to be written.
    pub fn rescue(&mut self, storage: &Storage) -> Result<()> {
        if !matches!(self.origin, Origin::Result) && self.value.storage().overlaps(storage) {
            self.value = self.value.deep_clone()?;
        }
        Ok(())
    }

    /// Notes the version, once the forward call has done all its writing.
    pub fn sealed(self) -> Self {
        Self {
            version: self.value.storage().version(),
            ..self
        }
    }

    /// Returns the tensors that `owner` saved, for its formulas.
    pub fn unpack_all(saved: &[Self], owner: &Arc<Node>) -> Result<Vec<Tensor>> {
        let unpack = |saved: &Self| {
            saved.check().map_err(|now| saved.overwritten(owner, now))?;
            if is_grad_enabled() {
                saved.reattached(owner)
            } else {
                Ok(saved.value.clone())
            }
        };
        saved.iter().map(unpack).collect()
    }

    /// Fails, with the storage's version now, if anything has written to it since the forward call.
    fn check(&self) -> Result<(), u64> {
        // exercise: inplace/version
        let now = self.value.storage().version();
        if now == self.version {
            Ok(())
        } else {
            Err(now)
        }
        // end exercise
    }

    /// Returns the value with the history that the tensor had, so that a formula which uses it can
    /// be differentiated in turn. [`Tensor::with_history`] makes a view that a node stands for.
    fn reattached(&self, owner: &Arc<Node>) -> Result<Tensor> {
        // exercise: inplace/double
        match &self.origin {
            Origin::Constant => Ok(self.value.clone()),
            Origin::Operand(node) => self.value.with_history(node.clone()),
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
