//! The end of a gradient's way: a tensor's `grad`.

use std::cmp::Reverse;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use super::gradients::accumulate;
use super::hooks::HookList;
use super::lock::lock;
use super::mode::is_grad_enabled;
use crate::layout::Layout;
use crate::tensor::weak::WeakTensor;
use crate::{MemoryFormat, Result, Tensor};

/// Holds a tensor's `grad`. The tensor shares it with the graph, which must not own the tensor.
pub(super) type GradSlot = Mutex<Option<Tensor>>;

/// What the node of a leaf does with its gradient.
///
/// It stays the same when [`Tensor::with_data`] gives the leaf other elements, and so do the leaf's
/// `grad` and hooks.
pub(super) struct AccumulateGrad {
    pub grad: Arc<GradSlot>,
    /// They see the gradient before it is added to `grad`.
    pub hooks: Arc<HookList>,
    /// They see the leaf afterwards.
    pub post_hooks: Arc<HookList>,
    /// Cleared while the leaf does not require grad, which stops graphs that exist already.
    pub is_enabled: AtomicBool,
    leaf: Mutex<Leaf>,
}

/// What the graph knows of a leaf.
struct Leaf {
    handle: WeakTensor,
    /// Its elements, kept for the post hooks in case every handle is dropped before they run.
    data: Option<Tensor>,
    layout: Layout,
}

impl Leaf {
    fn new(tensor: &Tensor) -> Self {
        Self {
            handle: WeakTensor::new(tensor),
            data: None,
            layout: tensor.layout().clone(),
        }
    }
}

impl AccumulateGrad {
    pub fn new(leaf: &Tensor, grad: Arc<GradSlot>) -> Self {
        Self {
            grad,
            hooks: Arc::default(),
            post_hooks: Arc::default(),
            is_enabled: AtomicBool::new(true),
            leaf: Mutex::new(Leaf::new(leaf)),
        }
    }

    /// Returns the leaf, unless its last handle has gone.
    pub fn leaf(&self) -> Option<Tensor> {
        lock(&self.leaf).handle.upgrade()
    }

    /// Returns the elements that [`keep_data`](Self::keep_data) kept.
    pub fn kept_data(&self) -> Option<Tensor> {
        lock(&self.leaf).data.clone()
    }

    /// Keeps the elements of `leaf` for as long as a graph leads to it.
    pub fn keep_data(&self, leaf: &Tensor) -> Result<()> {
        let data = leaf.with_layout(leaf.layout().clone())?;
        let _old = lock(&self.leaf).data.replace(data);
        Ok(())
    }

    /// Makes `leaf` the tensor whose gradient this is.
    pub fn replace_leaf(&self, leaf: &Tensor) -> Result<()> {
        let old = std::mem::replace(&mut *lock(&self.leaf), Leaf::new(leaf));
        if old.data.is_some() {
            self.keep_data(leaf)?;
        }
        Ok(())
    }

    /// Adds `gradient` to `grad`.
    ///
    /// A new `grad` has the strides of a leaf that is dense, and is contiguous otherwise. An
    /// optimiser then walks both in the same order. PyTorch calls this the gradient layout contract.
    pub fn add(&self, gradient: Tensor) -> Result<()> {
        let layout = lock(&self.leaf).layout.clone();
        let mut grad = lock(&self.grad);
        let has_own_order =
            !layout.is_contiguous() && layout.is_dense() && layout.sizes() == gradient.sizes();
        if is_grad_enabled() {
            // This pass is being recorded, and the old `grad` may be saved in a graph.
            let total = match &*grad {
                Some(old) => old.add(&gradient)?,
                None if has_own_order => {
                    empty_with_strides(&gradient, &layout)?.copy_(&gradient)?
                }
                None => gradient.deep_clone_with(MemoryFormat::Contiguous)?,
            };
            let _old = grad.replace(total);
            drop(grad);
        } else if grad.is_none() && has_own_order {
            *grad = Some(first_grad(gradient, &layout)?);
        } else {
            accumulate(&mut grad, gradient)?;
        }
        Ok(())
    }
}

/// Returns a new tensor like `model`, with the strides of the dense `layout`.
fn empty_with_strides(model: &Tensor, layout: &Layout) -> Result<Tensor> {
    let elements = Tensor::empty_with([model.numel()], model.dtype(), model.device(), None)?;
    elements.with_layout(Layout::new(layout.sizes(), layout.strides(), 0)?)
}

/// Turns the first gradient of a leaf into its `grad`, with the strides of the dense `layout`.
///
/// With its dimensions in the order of their strides, such a `grad` is contiguous.
fn first_grad(gradient: Tensor, layout: &Layout) -> Result<Tensor> {
    let mut slowest_first: Vec<usize> = (0..layout.dim()).collect();
    slowest_first.sort_by_key(|&dim| Reverse(layout.strides()[dim]));
    let reordered = gradient.with_layout(gradient.layout().reordered(&slowest_first))?;
    // Otherwise `reordered` would share its storage, and be copied.
    drop(gradient);

    let mut grad = None;
    accumulate(&mut grad, reordered)?;
    let grad = grad.expect("`accumulate` fills `grad` in");
    let offset = grad.layout().offset();
    grad.with_layout(Layout::new(layout.sizes(), layout.strides(), offset)?)
}
