//! Keeping a view's history and its base's in step, when either is written to.

use std::sync::Arc;

use super::canvas::{Canvas, Region};
use super::{Node, is_grad_enabled};
use crate::Tensor;
use crate::tensor::weak::WeakTensor;

/// What a view knows about the tensor whose storage it shares: PyTorch's `DifferentiableViewMeta`.
#[derive(Clone)]
pub(super) enum View {
    /// It follows `base`, which is no view itself, and last caught up with it at `generation`.
    Of { base: Tensor, generation: u64 },
    /// It was made inside `no_grad`, so a write through it cannot reach the base's history.
    Unrecorded { base: WeakTensor },
}

impl Tensor {
    /// Notes that a view operator has just made this tensor from `parent`.
    pub(super) fn mark_as_view_of(&self, parent: &Tensor) {
        let of = |base: Tensor| match is_grad_enabled() {
            true => View::current(base),
            false => View::Unrecorded {
                base: WeakTensor::new(&base),
            },
        };
        let view = match parent.view_state() {
            Some(View::Of { base, .. }) => of(base),
            Some(unrecorded) => unrecorded,
            None => of(parent.clone()),
        };
        self.history().view = Some(view);
    }

    pub(super) fn view_state(&self) -> Option<View> {
        self.autograd_slot().get()?;
        self.history().view.clone()
    }

    /// Returns whether a write to this view would change a base that requires grad, unseen.
    pub(super) fn hides_a_recorded_base(&self) -> bool {
        let Some(View::Unrecorded { base }) = self.view_state() else {
            return false;
        };
        base.upgrade().is_some_and(|base| base.requires_grad())
    }

    /// Gives a view a new node if a recorded write has given its base one.
    pub(super) fn catch_up_with_base(&self) {
        let Some(View::Of { base, generation }) = self.view_state() else {
            return;
        };
        if base.history().generation != generation
            && let Some(base_node) = base.gradient_node()
        {
            self.replace_node(view_node(self, &base, base_node));
            self.history().view = Some(View::current(base));
        }
    }
}

impl View {
    /// Returns whether the base's node has been replaced since the view last caught up. It may be
    /// called with the view's history locked: nothing locks a view while it holds the base.
    pub(super) fn is_behind(&self) -> bool {
        matches!(self, Self::Of { base, generation } if base.history().generation != *generation)
    }

    fn current(base: Tensor) -> Self {
        let generation = base.history().generation;
        Self::Of { base, generation }
    }
}

/// Returns a node for `view`, named `AsStridedBackward0`, that leads straight to `base_node`.
///
/// The base's gradient is the view's where the view lies, and zero elsewhere. A [`Canvas`] carries
/// it from one [`Region`] to the other. The node must hold regions, not the tensors, which own it.
fn view_node(view: &Tensor, base: &Tensor, base_node: Arc<Node>) -> Arc<Node> {
    // exercise: inplace/view
    let (part, whole) = (Region::of(view), Region::of(base));
    Node::operator(
        "AsStridedBackward0".to_owned(),
        view,
        vec![base_node],
        move |_, grad, _| Ok(vec![Some(Canvas::new(grad, &part, &whole)?.read(&whole)?)]),
    )
    // end exercise
}

/// Returns a node for `base`, named `CopySlices`, after a write to its `view` that `write` stands for.
///
/// The new base is the write's result where the view lies, and the old base elsewhere. So `write`
/// gets the view's part of the gradient. The base's old node, if it has one, gets the rest: the
/// gradient with that part erased.
pub(super) fn base_node(view: &Tensor, base: &Tensor, write: Arc<Node>) -> Arc<Node> {
    // exercise: inplace/base
    let (part, whole) = (Region::of(view), Region::of(base));
    let next = [write].into_iter().chain(base.gradient_node()).collect();
    Node::operator("CopySlices".to_owned(), base, next, move |node, grad, _| {
        let canvas = Canvas::new(grad, &whole, &part)?;
        // A copy, because what is read views the cells that are about to be erased.
        let mut shares = vec![Some(canvas.read(&part)?.deep_clone()?)];
        if node.next().len() > 1 {
            canvas.erase(&part)?;
            shares.push(Some(canvas.read(&whole)?));
        }
        Ok(shares)
    })
    // end exercise
}
