//! What autograd keeps in a tensor.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use super::accumulate_grad::GradSlot;
use super::lock::lock;
use super::mode::is_grad_enabled;
use super::node::Edge;
use crate::tensor::AutogradSlot;
use crate::tensor::weak::WeakTensor;
use crate::{Result, Tensor, bail};

/// A tensor's place in the graph: its *history*.
#[derive(Default)]
pub(super) struct AutogradMeta {
    /// Where its gradient goes.
    pub edge: Option<Edge>,
    /// Set for a leaf that has stopped requiring grad, but keeps its node and hooks.
    pub is_frozen: bool,
    pub grad: Option<Arc<GradSlot>>,
    /// How often a write has replaced `edge`. Its views tell by this that theirs are out of date.
    pub generation: u64,
    pub view: Option<View>,
    /// Alive while some node has saved the tensor as an operand.
    pub new_data: Weak<NewData>,
    /// Set once [`Tensor::with_data`] has put another tensor in this one's place.
    pub is_replaced: bool,
    /// The tensors whose place this one has taken. Their views keep them alive.
    pub predecessors: Vec<WeakTensor>,
}

/// Where [`Tensor::with_data`] leaves a tensor's new elements, for the nodes that saved its old ones.
///
/// PyTorch saves an operand itself, and so its formulas see the new elements too.
pub(super) type NewData = Mutex<Option<Tensor>>;

/// What a view knows about the tensor whose storage it shares: PyTorch's `DifferentiableViewMeta`.
#[derive(Clone)]
pub(super) enum View {
    /// It follows `base`, the tensor that it was made from by one or more view operators.
    Of {
        base: Tensor,
        /// The base's generation, and its storage's version, when the view last caught up.
        generation: u64,
        version: u64,
        /// Why it cannot follow a write, if it cannot.
        obstacle: Option<Obstacle>,
    },
    /// It was made inside `no_grad`, so a write through it cannot reach the base's history.
    Unrecorded {
        base: WeakTensor,
        /// The base's generation when the view was made.
        generation: u64,
        /// Set if it was cut, outside `no_grad`, from a view that was made inside.
        is_piece: bool,
    },
}

/// Why a view's history cannot be made again from its base's. A recorded write to such a view is
/// refused, and one to its base makes the view's backward pass fail.
#[derive(Clone)]
pub(super) enum Obstacle {
    /// This custom function returned it, and a new history would leave out its `backward`.
    #[allow(dead_code, reason = "custom functions come in chapter 15")]
    Function(Arc<str>),
    /// It has been given other elements.
    NewData,
    /// It was made inside `no_grad`, and then told to require grad.
    NoGrad,
}

impl Obstacle {
    /// Returns what the tensor is, for a message.
    pub fn describe(&self) -> String {
        match self {
            Self::Function(name) => format!("a view that {name} returned"),
            Self::NewData => "a view whose `data` was replaced".to_owned(),
            Self::NoGrad => "a view that was made inside `no_grad`".to_owned(),
        }
    }
}

impl View {
    /// Returns the state of a view that is up to date with `base`.
    pub fn of(base: Tensor, obstacle: Option<Obstacle>) -> Self {
        let generation = base.autograd_meta().generation;
        Self::Of {
            generation,
            version: base.storage().version(),
            base,
            obstacle,
        }
    }

    /// Returns the state of a view of `base` that is made inside `no_grad`.
    pub fn unrecorded(base: &Tensor) -> Self {
        let has_meta = base.autograd_slot().get().is_some();
        Self::Unrecorded {
            base: WeakTensor::new(base),
            generation: if has_meta {
                base.autograd_meta().generation
            } else {
                0
            },
            is_piece: false,
        }
    }
}

impl AutogradMeta {
    pub fn requires_grad(&self) -> bool {
        self.edge.is_some() && !self.is_frozen
    }

    /// Returns whether the tensor was told to require grad, and is no result of a recorded call.
    pub fn is_leaf_with_grad(&self) -> bool {
        let edge = self.edge.as_ref();
        !self.is_frozen && edge.is_some_and(|edge| edge.node.accumulator().is_some())
    }

    /// Returns the place for new data, which all the nodes that save this tensor share.
    pub fn share_new_data(&mut self) -> Arc<NewData> {
        let shared = self.new_data.upgrade().unwrap_or_default();
        self.new_data = Arc::downgrade(&shared);
        shared
    }

    /// Returns whether this is a view that needs a new node.
    ///
    /// It locks the base while the view is locked. Nothing ever locks them in the other order.
    fn is_behind_base(&self) -> bool {
        let Some(View::Of {
            base,
            generation,
            version,
            obstacle,
        }) = &self.view
        else {
            return false;
        };
        let base_meta = base.autograd_meta();
        if base_meta.generation != *generation {
            return true;
        }
        // As in PyTorch, a view follows its base's `requires_grad_` or `detach_` only from the
        // next write on.
        let differs = match &self.edge {
            None => base_meta.requires_grad(),
            Some(edge) => {
                let is_plain = obstacle.is_none() && edge.node.accumulator().is_none();
                is_plain && !base_meta.requires_grad()
            }
        };
        differs && base.storage().version() != *version
    }
}

impl AutogradSlot for Mutex<AutogradMeta> {
    fn would_be_recorded(&self, tensor: &Tensor) -> bool {
        is_grad_enabled() && tensor.requires_grad()
    }

    fn describe(&self, tensor: &Tensor) -> Option<String> {
        let node = tensor.gradient_node()?.node;
        if node.accumulator().is_some() {
            return Some("requires_grad=True".to_owned());
        }
        Some(format!("grad_fn=<{}>", node.name()))
    }
}

impl Tensor {
    /// Returns what autograd keeps in this tensor, which starts empty.
    pub(super) fn autograd_meta(&self) -> MutexGuard<'_, AutogradMeta> {
        let empty = || Box::new(Mutex::new(AutogradMeta::default())) as _;
        let slot: &dyn Any = &**self.autograd_slot().get_or_init(empty);
        lock(slot.downcast_ref().expect("only autograd fills the slot"))
    }

    /// Returns the edge to the node that takes this tensor's gradient, if it requires one:
    /// PyTorch's `gradient_edge`.
    #[inline]
    pub fn gradient_node(&self) -> Option<Edge> {
        // Every call asks this of every operand, and most have no history at all.
        self.autograd_slot().get()?;
        self.current_edge()
    }

    fn current_edge(&self) -> Option<Edge> {
        let mut meta = self.autograd_meta();
        if meta.is_behind_base() {
            drop(meta);
            self.catch_up_with_base();
            meta = self.autograd_meta();
        }
        if meta.is_frozen {
            return None;
        }
        meta.edge.clone()
    }

    /// Like [`gradient_node`](Self::gradient_node), where having none is the caller's mistake.
    pub(super) fn required_edge(&self) -> Result<Edge> {
        let Some(edge) = self.gradient_node() else {
            bail!(
                Runtime,
                "the tensor does not require grad.\n\
                 Call `requires_grad_(true)` on the leaves, and compute outside `no_grad`."
            );
        };
        Ok(edge)
    }

    /// Returns a view of all of this tensor that autograd knows nothing about.
    pub(super) fn without_history(&self) -> Result<Tensor> {
        self.with_layout(self.layout().clone())
    }

    /// Returns a view of all of this tensor, whose gradient goes along `edge`.
    pub(super) fn with_history(&self, edge: Edge) -> Result<Tensor> {
        let view = self.without_history()?;
        let mut meta = view.autograd_meta();
        meta.grad = edge.node.accumulator().map(|leaf| leaf.grad.clone());
        meta.edge = Some(edge);
        drop(meta);
        Ok(view)
    }

    /// Sends this tensor's gradient along `edge` from now on, for every handle to it.
    pub(super) fn replace_history(&self, edge: Edge) {
        let mut meta = self.autograd_meta();
        let old = meta.edge.replace(edge.clone());
        meta.is_frozen = false;
        meta.generation += 1;
        drop(meta);
        if let Some(old) = old {
            // `retain_grad` asks for the gradient of the tensor as it ends up.
            let retained = std::mem::take(&mut *lock(&old.input().retained));
            *lock(&edge.input().retained) = retained;
        }
    }
}
