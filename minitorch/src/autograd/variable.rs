//! What a user can ask and tell a tensor about its gradient: PyTorch's `Variable`.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};

use super::accumulate_grad::{AccumulateGrad, GradSlot};
use super::input_metadata::{InputMetadata, is_differentiable};
use super::lock::lock;
use super::meta::{Obstacle, View};
use super::node::Node;
use crate::observer::notify;
use crate::storage::Storage;
use crate::storage::{inference, is_inference_mode};
use crate::tensor::weak::WeakTensor;
use crate::{Result, Tensor, ensure};

impl Tensor {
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
        if requires_grad && self.storage().is_inference() && !is_inference_mode() {
            return Err(inference::refusal("require grad outside that mode"));
        }
        // Asked first, since a view may have to catch up with its base to know.
        ensure!(
            self.is_leaf() || requires_grad,
            Runtime,
            "requires_grad_: this tensor is the result of a recorded operator.\nUse `detach`."
        );
        if requires_grad {
            self.watch_unrecorded_base()?;
        }
        let mut meta = self.autograd_meta();
        meta.is_frozen = !requires_grad;
        if requires_grad && meta.edge.is_none() {
            let grad = meta.grad.get_or_insert_default().clone();
            let accumulator = Arc::new(AccumulateGrad::new(self, grad));
            meta.edge = Some(Node::accumulate_grad(self, accumulator).into());
        }
        if let Some(edge) = &meta.edge
            && let Some(accumulator) = edge.node.accumulator()
        {
            accumulator
                .is_enabled
                .store(requires_grad, Ordering::Relaxed);
        }
        Ok(self.clone())
    }

    /// Makes this tensor a leaf that requires no grad, for every handle to it, and returns it. It
    /// keeps its `grad`.
    pub fn detach_(&self) -> Result<Tensor> {
        if self.is_leaf() {
            return self.requires_grad_(false);
        }
        notify("calls `detach_`");
        // A composite operator may return a view of a step that nothing else holds. Its two
        // handles are then the view's own and the one that `base` returns.
        ensure!(
            self.base()
                .is_none_or(|base| base.use_count() == 2 && !base.is_leaf()),
            Runtime,
            "detach_: the tensor is a view, whose history follows its base's.\nUse `detach`."
        );
        let _view = self.autograd_meta().view.take();
        let old = self.autograd_meta().edge.take();
        if let Some(old) = old {
            *lock(&old.input().retained) = Weak::new();
        }
        Ok(self.clone())
    }

    /// Returns whether no recorded operator made this tensor.
    pub fn is_leaf(&self) -> bool {
        self.grad_fn().is_none()
    }

    /// Returns the node of the recorded operator that made this tensor.
    pub fn grad_fn(&self) -> Option<Arc<Node>> {
        let node = self.gradient_node()?.node;
        node.accumulator().is_none().then_some(node)
    }

    /// Returns which result of its [`grad_fn`](Self::grad_fn) this tensor is.
    pub fn output_nr(&self) -> usize {
        self.gradient_node().map_or(0, |edge| edge.input_nr)
    }

    /// Returns the sum of the gradients that `backward` has found for this leaf.
    pub fn grad(&self) -> Option<Tensor> {
        notify("looks up a gradient");
        let slot = self.grad_slot()?;
        lock(&slot).clone()
    }

    /// Removes this leaf's gradient, and returns it: Python's `x.grad = None`.
    pub fn take_grad(&self) -> Option<Tensor> {
        notify("takes a gradient");
        let slot = self.grad_slot()?;
        lock(&slot).take()
    }

    /// Makes `grad` this tensor's gradient, without copying it: Python's `x.grad = grad`.
    pub fn set_grad(&self, grad: &Tensor) -> Result<()> {
        notify("sets a gradient");
        let got = InputMetadata::of(grad);
        let expected = InputMetadata::of(self);
        ensure!(
            got == expected && !self.is(grad),
            Runtime,
            "set_grad: the gradient is {got}.\nExpected another tensor like this one: {expected}."
        );
        let slot = self.autograd_meta().grad.get_or_insert_default().clone();
        let _old = lock(&slot).replace(grad.clone());
        Ok(())
    }

    /// Makes `backward` fill in this tensor's [`grad`](Self::grad), though it is not a leaf.
    pub fn retain_grad(&self) -> Result<()> {
        let edge = self.required_edge();
        let edge = edge.map_err(|error| error.in_operator("retain_grad"))?;
        if edge.node.accumulator().is_none() {
            let slot = Arc::downgrade(self.autograd_meta().grad.get_or_insert_default());
            *lock(&edge.input().retained) = slot;
        }
        Ok(())
    }

    /// Returns whether [`retain_grad`](Self::retain_grad) was called on this tensor, which is no leaf.
    pub fn retains_grad(&self) -> bool {
        self.required_edge()
            .is_ok_and(|edge| lock(&edge.input().retained).strong_count() > 0)
    }

    /// Returns a view of all of this tensor with no history and a version of its own: Python's
    /// `x.data`.
    ///
    /// Autograd does not notice a write through it, and a formula that saved this tensor then reads
    /// the new elements. Prefer [`detach`](Self::detach), where that is an error.
    pub fn data(&self) -> Result<Tensor> {
        notify("takes a tensor's data");
        self.with_storage(self.storage().with_own_version(0))
    }

    /// Returns a view of `data` to stand in this tensor's place: Python's `x.data = data`.
    ///
    /// The view has this tensor's history, hooks, version and `grad`, whatever its sizes, dtype and device.
    /// As in PyTorch, the `grad` is not converted, and a formula that saved this tensor as an operand
    /// reads the new data.
    ///
    /// A view and its base no longer share their elements afterwards. So a recorded write to either
    /// is an error, at once or in the backward pass, for as long as both are alive.
    pub fn with_data(&self, data: &Tensor) -> Result<Tensor> {
        notify("replaces a tensor's data");
        // Taken before the view can catch up, so that a write that it has missed is still noticed.
        let mut view = self.autograd_meta().view.clone();
        let requires_grad = self.requires_grad();
        let dtype = data.dtype();
        ensure!(
            !requires_grad || is_differentiable(dtype),
            Runtime,
            "the tensor requires grad, and its new data is {dtype}.\n\
             Expected a floating-point dtype."
        );
        // The version goes on counting this tensor's writes, and not those of `data`.
        let new = if data.storage().is(self.storage()) {
            data.with_storage(self.storage().clone())?
        } else {
            data.with_storage(data.storage().with_own_version(self.storage().version()))?
        };
        let mut edge = self.autograd_meta().edge.clone();
        if let Some(edge) = &mut edge
            && let Some(accumulator) = edge.node.accumulator().cloned()
        {
            accumulator.replace_leaf(&new)?;
            // A node fits gradients to one dtype, device and size. Older graphs keep the old node.
            if edge.input().metadata != InputMetadata::of(&new) {
                *edge = Node::accumulate_grad(&new, accumulator).into();
            }
        }
        let new_data = std::mem::take(&mut self.autograd_meta().new_data);
        if let Some(for_savers) = new_data.upgrade() {
            let _old = lock(&for_savers).replace(new.without_history()?);
        }
        let is_same = data.storage().is(self.storage())
            && data.layout() == self.layout()
            && data.math_bits() == self.math_bits()
            && dtype == self.dtype();
        if !is_same && let Some(View::Of { obstacle, .. }) = &mut view {
            *obstacle = Some(Obstacle::NewData);
        }
        let predecessors = self.mark_as_replaced();
        let grad = self.grad_slot();
        let mut meta = new.autograd_meta();
        meta.view = view.filter(|view| matches!(view, View::Of { .. }));
        meta.predecessors = predecessors;
        meta.edge = edge;
        meta.grad = grad;
        meta.new_data = new_data;
        meta.is_frozen = !requires_grad;
        drop(meta);
        Ok(new)
    }

    /// Returns the `predecessors` of the tensor that takes this one's place.
    fn mark_as_replaced(&self) -> Vec<WeakTensor> {
        let mut meta = self.autograd_meta();
        meta.is_replaced = true;
        let mut predecessors = std::mem::take(&mut meta.predecessors);
        predecessors.retain(|old| old.handle_count() > 0);
        predecessors.push(WeakTensor::new(self));
        predecessors
    }

    /// Returns whether [`with_data`](Self::with_data) has made two tensors of this one, and both
    /// are still in use: the old one by its views.
    pub(super) fn is_parted_from_its_views(&self) -> bool {
        let meta = self.autograd_meta();
        meta.is_replaced || meta.predecessors.iter().any(|old| old.handle_count() > 0)
    }

    fn with_storage(&self, storage: Storage) -> Result<Tensor> {
        let stored = Tensor::from_storage(storage, self.layout().clone(), self.dtype())?;
        if self.math_bits().any() {
            return stored.with_math_bits(self.math_bits());
        }
        Ok(stored)
    }

    fn grad_slot(&self) -> Option<Arc<GradSlot>> {
        self.autograd_slot().get()?;
        self.autograd_meta().grad.clone()
    }
}
