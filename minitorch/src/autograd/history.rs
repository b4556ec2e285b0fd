//! A tensor's place in the graph.

use std::any::Any;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};

use super::views::View;
use super::{Node, is_grad_enabled, lock};
use crate::dtype::{Category, category};
use crate::observer::notify;
use crate::tensor::AutogradSlot;
use crate::{DType, Result, Tensor, ensure};

/// What a tensor's autograd slot holds: PyTorch's `AutogradMeta`.
#[derive(Default)]
pub(super) struct History {
    node: Option<Arc<Node>>,
    /// Set for a leaf that has stopped requiring grad, but keeps its `grad`.
    frozen: bool,
    /// How often `node` has been replaced. The tensor's views tell by it that theirs are out of date.
    pub generation: u64,
    pub view: Option<View>,
}

impl AutogradSlot for Mutex<History> {
    fn would_be_recorded(&self, tensor: &Tensor) -> bool {
        is_grad_enabled() && tensor.requires_grad()
    }

    fn describe(&self, tensor: &Tensor) -> Option<String> {
        tensor.gradient_node().map(|node| match node.is_leaf() {
            true => "requires_grad=True".to_owned(),
            false => format!("grad_fn=<{}>", node.name()),
        })
    }
}

pub(super) fn is_differentiable(dtype: DType) -> bool {
    category(dtype) >= Category::Float
}

/// Names, for a message, all that a gradient must have in common with its tensor.
pub(super) fn describe(x: &Tensor) -> String {
    format!("{} {:?} on {}", x.dtype(), x.sizes(), x.device())
}

impl Tensor {
    /// Returns the history, starting an empty one if need be.
    pub(super) fn history(&self) -> MutexGuard<'_, History> {
        let slot: &dyn Any = &**self
            .autograd_slot()
            .get_or_init(|| Box::new(Mutex::new(History::default())));
        lock(slot.downcast_ref().expect("only autograd fills the slot"))
    }

    /// Returns a view of all of this tensor that autograd knows nothing about.
    pub(super) fn without_history(&self) -> Result<Tensor> {
        self.with_layout(self.layout().clone())
    }

    /// Returns a view of all of this tensor that `node` stands for.
    pub(super) fn with_history(&self, node: Arc<Node>) -> Result<Tensor> {
        let view = self.without_history()?;
        view.history().node = Some(node);
        Ok(view)
    }

    /// Makes `node` stand for this tensor from now on, for every handle to it.
    pub(super) fn replace_node(&self, node: Arc<Node>) {
        let mut history = self.history();
        let old = history
            .node
            .replace(node.clone())
            .filter(|old| !old.is_leaf());
        // `retain_grad` asks for the gradient of the tensor as it ends up.
        node.keeps_grad.fetch_or(
            old.is_some_and(|old| old.keeps_grad.swap(false, Relaxed)),
            Relaxed,
        );
        history.frozen = false;
        history.generation += 1;
    }

    /// Returns the node that takes this tensor's gradient, if it requires one.
    pub(super) fn gradient_node(&self) -> Option<Arc<Node>> {
        self.autograd_slot().get()?;
        let mut history = self.history();
        if history.view.as_ref().is_some_and(View::is_behind) {
            drop(history);
            self.catch_up_with_base();
            history = self.history();
        }
        history.node.clone().filter(|_| !history.frozen)
    }

    /// Returns whether operators on this tensor are recorded.
    pub fn requires_grad(&self) -> bool {
        self.gradient_node().is_some()
    }

    /// Sets whether `backward` computes this leaf's gradient, and returns the tensor.
    pub fn requires_grad_(&self, requires_grad: bool) -> Result<Tensor> {
        notify("calls `requires_grad_`");
        let dtype = self.dtype();
        ensure!(
            !requires_grad || is_differentiable(dtype),
            Runtime,
            "requires_grad_: a tensor of {dtype} has no gradient.\nExpected a floating-point dtype."
        );
        // Asked first, since a view may have to catch up with its base to know.
        ensure!(
            self.is_leaf() || requires_grad,
            Runtime,
            "requires_grad_: this tensor is the result of a recorded operator.\nUse `detach`."
        );
        let mut history = self.history();
        history.frozen = !requires_grad;
        if requires_grad && history.node.is_none() {
            // A leaf is where history starts, so it no longer follows any base.
            (history.node, history.view) = (Some(Node::leaf(self)), None);
            history.generation += 1;
        }
        if let Some(leaf) = history.node.as_ref().filter(|node| node.is_leaf()) {
            leaf.keeps_grad.store(requires_grad, Relaxed);
        }
        Ok(self.clone())
    }

    /// Returns whether no recorded operator made this tensor.
    pub fn is_leaf(&self) -> bool {
        self.grad_fn().is_none()
    }

    /// Returns the node of the recorded operator that made this tensor.
    pub fn grad_fn(&self) -> Option<Arc<Node>> {
        self.gradient_node().filter(|node| !node.is_leaf())
    }

    /// Returns the sum of the gradients that `backward` has found for this leaf.
    pub fn grad(&self) -> Option<Tensor> {
        notify("looks up a gradient");
        let node = self.history().node.clone()?;
        lock(&node.grad).clone()
    }

    /// Removes this leaf's gradient, and returns it: Python's `x.grad = None`.
    pub fn take_grad(&self) -> Option<Tensor> {
        notify("takes a gradient");
        let node = self.history().node.clone()?;
        lock(&node.grad).take()
    }

    /// Makes `grad` this tensor's gradient, without copying it: Python's `x.grad = grad`.
    pub fn set_grad(&self, grad: &Tensor) -> Result<()> {
        ensure!(
            self.is_alike(grad) && !self.is(grad),
            Runtime,
            "set_grad: the gradient is {}.\nExpected another tensor like this one: {}.",
            describe(grad),
            describe(self)
        );
        if self.history().node.is_none() {
            self.requires_grad_(true)?.requires_grad_(false)?;
        }
        let node = self
            .history()
            .node
            .clone()
            .expect("it has just been given one");
        let _old = lock(&node.grad).replace(grad.clone());
        Ok(())
    }

    /// Returns a view of `data` to stand in this tensor's place: Python's `x.data = data`.
    ///
    /// If the two have the same sizes, dtype and device, the view has this tensor's node, and so its
    /// `grad` and hooks. Otherwise it is a new leaf, which requires grad if this tensor does.
    pub fn with_data(&self, data: &Tensor) -> Result<Tensor> {
        let requires_grad = self.requires_grad();
        let node = self.history().node.clone().filter(|_| self.is_alike(data));
        let view = node.map_or_else(|| data.without_history(), |node| data.with_history(node));
        view?.requires_grad_(requires_grad)
    }

    pub(super) fn is_alike(&self, other: &Tensor) -> bool {
        (self.sizes(), self.dtype(), self.device())
            == (other.sizes(), other.dtype(), other.device())
    }
}
