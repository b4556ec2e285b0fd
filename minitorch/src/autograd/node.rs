//! The nodes of the backward graph.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::gradients::{accumulate, unbroadcast};
use super::hooks::Hooks;
use super::pass::Pass;
use super::{is_grad_enabled, lock};
use crate::layout::{Dims, broadcast_sizes};
use crate::{DType, Device, Result, Tensor, bail, ensure};

/// Given its own node, the gradient of the result, and which of the next nodes need one: returns a
/// gradient for each next node. `None` stands for zeros.
pub(super) type Backward =
    dyn Fn(&Arc<Node>, &Tensor, &[bool]) -> Result<Vec<Option<Tensor>>> + Send + Sync;

/// Tells nodes apart, as a key in a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

/// Where the gradient of one tensor goes: on to the tensors that it was made from or, for a leaf,
/// into its `grad`.
pub struct Node {
    name: String,
    /// Those of the tensor, which its gradient must match.
    sizes: Dims,
    dtype: DType,
    device: Device,
    next: Vec<Arc<Node>>,
    /// It holds saved tensors, so the backward pass frees it. A leaf has none.
    backward: Mutex<Option<Arc<Backward>>>,
    pub(super) hooks: Hooks,
    /// Whether gradients are added to `grad`: for a leaf, as long as it requires grad.
    pub(super) keeps_grad: AtomicBool,
    pub(super) grad: Mutex<Option<Tensor>>,
}

impl Node {
    pub(super) fn leaf(tensor: &Tensor) -> Arc<Self> {
        Self::new("AccumulateGrad".to_owned(), tensor, Vec::new(), None)
    }

    /// Creates the node of `result`. `next` is not empty.
    pub(super) fn operator(
        name: String,
        result: &Tensor,
        next: Vec<Arc<Node>>,
        backward: impl Fn(&Arc<Node>, &Tensor, &[bool]) -> Result<Vec<Option<Tensor>>>
        + Send
        + Sync
        + 'static,
    ) -> Arc<Self> {
        Self::new(name, result, next, Some(Arc::new(backward)))
    }

    fn new(
        name: String,
        tensor: &Tensor,
        next: Vec<Arc<Node>>,
        backward: Option<Arc<Backward>>,
    ) -> Arc<Self> {
        Arc::new(Self {
            name,
            sizes: tensor.sizes().into(),
            dtype: tensor.dtype(),
            device: tensor.device(),
            keeps_grad: AtomicBool::new(next.is_empty()),
            next,
            backward: Mutex::new(backward),
            hooks: Hooks::default(),
            grad: Mutex::default(),
        })
    }

    /// Returns a name like PyTorch's, such as `MulBackward0`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns what tells this node from every other that is alive.
    pub fn id(&self) -> NodeId {
        NodeId(std::ptr::from_ref(self).addr())
    }

    /// Returns the node of each input that requires grad. That of `x` is there twice for `x * x`.
    pub fn next(&self) -> &[Arc<Node>] {
        &self.next
    }

    pub(super) fn is_leaf(&self) -> bool {
        self.next.is_empty()
    }

    /// Takes the whole gradient of this node's tensor, and returns each next node with its share.
    /// Unless the pass retains the graph, it can do so only once.
    pub(super) fn apply<'a>(
        self: &'a Arc<Self>,
        gradient: Tensor,
        pass: &Pass,
    ) -> Result<Vec<(&'a Arc<Node>, Tensor)>> {
        let gradient = self.hooks.run(gradient)?;
        if !pass.intercepts(self, &gradient) && self.keeps_grad.load(Ordering::Relaxed) {
            if self.is_leaf() {
                // Handed over whole, so that an unshared gradient needs no copy.
                return self.keep(gradient).map(|()| Vec::new());
            }
            self.keep(gradient.clone())?;
        }
        let needed: Vec<bool> = self.next.iter().map(|next| pass.needs(next)).collect();
        if !needed.contains(&true) {
            return Ok(Vec::new());
        }

        let backward = if pass.retains() {
            lock(&self.backward).clone()
        } else {
            lock(&self.backward).take()
        };
        let Some(backward) = backward else {
            bail!(
                Runtime,
                "{} has already run, and has freed what it saved.\n\
                 To go backward a second time, pass `Graph::Retain` the first time.",
                self.name
            );
        };
        let shares = backward(self, &gradient, &needed)?;
        let sent = self
            .next
            .iter()
            .zip(shares)
            .zip(needed)
            .filter(|&(_, needed)| needed);
        sent.map(|((next, share), _)| Ok((next, next.fit(share, &self.name)?)))
            .collect()
    }

    fn keep(&self, gradient: Tensor) -> Result<()> {
        let mut grad = lock(&self.grad);
        if !is_grad_enabled() {
            return accumulate(&mut grad, gradient);
        }
        // This pass is being recorded, and the old `grad` may be saved in a graph.
        *grad = Some(
            grad.as_ref()
                .map_or_else(|| gradient.deep_clone(), |old| old.add(&gradient))?,
        );
        Ok(())
    }

    /// Undoes what an operator did to this node's tensor unasked: broadcasting, promotion, moving.
    fn fit(&self, gradient: Option<Tensor>, sender: &str) -> Result<Tensor> {
        let sizes = &self.sizes[..];
        let Some(mut gradient) = gradient else {
            return Tensor::zeros_with(sizes, self.dtype, self.device);
        };
        if gradient.sizes() != sizes {
            let got = gradient.sizes();
            ensure!(
                broadcast_sizes(sizes, got).is_ok_and(|common| &common[..] == got),
                Runtime,
                "{sender} gave a gradient of sizes {got:?} to a tensor of sizes {sizes:?}.\n\
                 Expected the tensor's sizes, or sizes that they broadcast to."
            );
            gradient = unbroadcast(&gradient, sizes)?;
        }
        gradient.to_dtype(self.dtype)?.to_device(self.device)
    }
}

impl Drop for Node {
    /// The default would recurse once for each node of a chain, and a long one overflows the stack.
    fn drop(&mut self) {
        let mut orphans = std::mem::take(&mut self.next);
        // Saved inputs keep their nodes alive too, so they must go while `orphans` still does.
        lock(&self.backward).take();
        while let Some(node) = orphans.pop() {
            if let Some(mut last_owner) = Arc::into_inner(node) {
                orphans.append(&mut last_owner.next);
            }
        }
    }
}
