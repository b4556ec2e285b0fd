//! Keeping a view's history and its base's in step, when either is written to.

use std::sync::Arc;

use super::canvas::{Canvas, Region};
use super::meta::{Obstacle, View};
use super::mode::is_grad_enabled;
use super::node::{Edge, Node};
use crate::{Result, Tensor, bail, ensure};

impl Tensor {
    /// Notes that a view operator has just made this tensor from `parent`, by setting
    /// `self.autograd_meta().view`. What it is set to depends on `parent.view_state()`.
    ///
    /// - If `parent` is no view, it is the base, and there is no obstacle. If it is a [`View::Of`],
    ///   this tensor has the same base and obstacle. Either way the state is [`View::of`] while
    ///   `is_grad_enabled()`, and [`View::unrecorded`] otherwise.
    /// - If `parent` is [`View::Unrecorded`], so is this tensor, with the same base and generation.
    ///   Its field `is_piece` says whether grad mode is on now, whatever the parent's field says.
    pub(super) fn mark_as_view_of(&self, parent: &Tensor) {
        // exercise: inplace/mark
        let (base, obstacle) = match parent.view_state() {
            None => (parent.clone(), None),
            Some(View::Of { base, obstacle, .. }) => (base, obstacle),
            Some(View::Unrecorded {
                base, generation, ..
            }) => {
                let is_piece = is_grad_enabled();
                self.autograd_meta().view = Some(View::Unrecorded {
                    base,
                    generation,
                    is_piece,
                });
                return;
            }
        };
        let view = if is_grad_enabled() {
            View::of(base, obstacle)
        } else {
            View::unrecorded(&base)
        };
        self.autograd_meta().view = Some(view);
        // end exercise
    }

    /// Returns what this tensor knows of its base. A leaf that requires grad counts as no view,
    /// since history starts there.
    pub(super) fn view_state(&self) -> Option<View> {
        self.autograd_slot().get()?;
        let meta = self.autograd_meta();
        if meta.is_leaf_with_grad() {
            return None;
        }
        meta.view.clone()
    }

    /// Returns the tensor that view operators made this one from: PyTorch's `_base`.
    ///
    /// A view that was made inside `no_grad` does not keep its base alive.
    pub fn base(&self) -> Option<Tensor> {
        self.autograd_slot().get()?;
        match self.autograd_meta().view.as_ref()? {
            View::Of { base, .. } => Some(base.clone()),
            View::Unrecorded { base, .. } => base.upgrade(),
        }
    }

    /// Returns whether this is a view of a tensor that requires grad. The view itself need not, if
    /// it was made inside `no_grad` or before the base's `requires_grad_`.
    pub(super) fn base_requires_grad(&self) -> bool {
        match self.view_state() {
            Some(View::Of { base, .. }) => base.requires_grad(),
            Some(View::Unrecorded { base, .. }) => {
                base.upgrade().is_some_and(|it| it.requires_grad())
            }
            None => false,
        }
    }

    /// Gives a view a new node, because a write has changed its base.
    pub(super) fn catch_up_with_base(&self) {
        let view = self.autograd_meta().view.clone();
        let Some(View::Of { base, obstacle, .. }) = view else {
            return;
        };
        if let Some(base_edge) = base.gradient_node() {
            let node = match &obstacle {
                Some(obstacle) => failing_node(self, obstacle.describe(), base_edge),
                None => view_node(self, &base, base_edge),
            };
            self.replace_history(node.into());
        } else if obstacle.is_none() {
            // The base has been detached, so no gradient goes through it any more.
            let is_result = |edge: &mut Edge| edge.node.accumulator().is_none();
            let _old = self.autograd_meta().edge.take_if(is_result);
        }
        let caught_up = View::of(base, obstacle);
        self.autograd_meta().view = Some(caught_up);
    }

    /// Prepares a view that was made inside `no_grad` to become a leaf that requires grad.
    pub(super) fn watch_unrecorded_base(&self) -> Result<()> {
        let Some(View::Unrecorded {
            base,
            generation,
            is_piece,
        }) = self.view_state()
        else {
            return Ok(());
        };
        let Some(base) = base.upgrade() else {
            return Ok(());
        };
        // PyTorch takes such a piece for a recorded result, and never fills in its `grad`.
        ensure!(
            !(is_piece && base.requires_grad()),
            Runtime,
            "requires_grad_: the tensor is cut from a view that was made inside `no_grad`, and \
             their base requires grad.\nCall `detach` first."
        );
        self.autograd_meta().view = Some(View::Of {
            generation,
            version: base.storage().version(),
            base,
            obstacle: Some(Obstacle::NoGrad),
        });
        Ok(())
    }
}

/// Returns a node that fails, for a view that cannot follow a write to its base.
fn failing_node(view: &Tensor, description: String, base_edge: Edge) -> Arc<Node> {
    Node::operator("Error".to_owned(), view, vec![base_edge], move |_, _, _| {
        bail!(
            Runtime,
            "the gradient passes through {description}, and its base has since been written to.\n\
             Use a `deep_clone` of the view, or write to a `deep_clone` of the base."
        )
    })
}

/// Returns a node for `view`, named `AsStridedBackward0`, whose one edge is `base_node`.
///
/// The base's gradient is the view's where the view lies, and zero elsewhere. A [`Canvas`] carries
/// it from one [`Region`] to the other. The node must hold regions, not the tensors, which own it.
fn view_node(view: &Tensor, base: &Tensor, base_node: Edge) -> Arc<Node> {
    // exercise: inplace/view
    let part = Region::of(view);
    let whole = Region::of(base);
    let name = "AsStridedBackward0".to_owned();
    Node::operator(name, view, vec![base_node], move |_, grad, _| {
        let canvas = Canvas::new(grad, &part, &whole)?;
        Ok(vec![Some(canvas.read(&whole)?)])
    })
    // end exercise
}

/// Returns a node for `base`, named `CopySlices`, after a write to its `view`. The edge `write`
/// leads to the node of that write.
///
/// The new base is the write's result where the view lies, and the old base elsewhere. So `write`
/// gets the view's part of the gradient. The base's old node, if it has one, gets the rest: the
/// gradient with that part erased. The node's first edge is `write`, and its second, if there is
/// one, is `base.gradient_node()`.
pub(super) fn copy_slices_node(view: &Tensor, base: &Tensor, write: Edge) -> Arc<Node> {
    // exercise: inplace/base
    let part = Region::of(view);
    let whole = Region::of(base);
    let mut next = vec![write];
    next.extend(base.gradient_node());
    Node::operator("CopySlices".to_owned(), base, next, move |node, grad, _| {
        let canvas = Canvas::new(grad, &whole, &part)?;
        // A copy, because what is read views the cells that are about to be erased.
        let mut gradients = vec![Some(canvas.read(&part)?.deep_clone()?)];
        if node.next().len() > 1 {
            canvas.erase(&part)?;
            gradients.push(Some(canvas.read(&whole)?));
        }
        Ok(gradients)
    })
    // end exercise
}
