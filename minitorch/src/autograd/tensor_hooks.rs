//! Looking at a tensor's gradient, or changing it, as it goes by.

use std::sync::Arc;

use super::hooks::{Hook, HookHandle, HookList};
use crate::tensor::weak::WeakTensor;
use crate::{Result, Tensor, bail};

impl Tensor {
    /// Calls `hook` with this tensor's whole gradient in each backward pass. If it returns a tensor,
    /// that goes on in the gradient's place. It must not write to the one that it is given.
    ///
    /// ```
    /// use minitorch::Tensor;
    ///
    /// let x = Tensor::ones(())?.requires_grad_(true)?;
    /// x.register_hook(|gradient| Ok(Some((gradient * 10)?)))?;
    /// (&x * 2)?.backward()?;
    /// assert_eq!(x.grad().unwrap().item::<f32>()?, 20.0);
    /// # Ok::<(), minitorch::Error>(())
    /// ```
    pub fn register_hook(
        &self,
        hook: impl Fn(&Tensor) -> Result<Option<Tensor>> + Send + Sync + 'static,
    ) -> Result<HookHandle> {
        self.add_hook(hook)
    }

    /// Calls `hook` with this leaf each time that a backward pass has finished its `grad`.
    ///
    /// The hook may update the leaf, or start sending its `grad` to other processes, while the rest
    /// of the pass is still to come.
    pub fn register_post_accumulate_grad_hook(
        &self,
        hook: impl Fn(&Tensor) -> Result<()> + Send + Sync + 'static,
    ) -> Result<HookHandle> {
        self.add_post_accumulate_grad_hook(move |leaf: &Tensor| hook(leaf).map(|()| None))
    }

    /// Like [`register_hook`](Self::register_hook), for a hook of any type.
    pub fn add_hook(&self, hook: impl Hook) -> Result<HookHandle> {
        let edge = self.required_edge();
        let edge = edge.map_err(|error| error.in_operator("register_hook"))?;
        Ok(edge.input().hooks.get_or_init(Arc::default).add(hook))
    }

    /// Like [`register_post_accumulate_grad_hook`](Self::register_post_accumulate_grad_hook), for a
    /// hook of any type. It must return `None`, or the leaf.
    pub fn add_post_accumulate_grad_hook(&self, hook: impl Hook) -> Result<HookHandle> {
        let edge = self.required_edge();
        let edge = edge.map_err(|error| error.in_operator("register_post_accumulate_grad_hook"))?;
        let Some(accumulator) = edge.node.accumulator() else {
            bail!(
                Runtime,
                "register_post_accumulate_grad_hook: the tensor is not a leaf.\n\
                 Use `register_hook` to see the gradient of a result."
            );
        };
        accumulator.keep_data(self)?;
        Ok(accumulator.post_hooks.add(hook))
    }

    /// Calls `visit` on each hook that would be dropped if this handle were.
    ///
    /// A garbage collector needs this to find a hook that refers back to its own tensor. There are
    /// no such hooks while another handle, a view or a graph leads to the tensor.
    pub fn visit_own_hooks(&self, mut visit: impl FnMut(&dyn Hook)) {
        for list in self.own_hook_lists() {
            for hook in list.to_vec() {
                visit(&*hook);
            }
        }
    }

    /// Removes the hooks that [`visit_own_hooks`](Self::visit_own_hooks) visits.
    pub fn clear_own_hooks(&self) {
        for list in self.own_hook_lists() {
            list.clear();
        }
    }

    fn own_hook_lists(&self) -> Vec<Arc<HookList>> {
        if self.autograd_slot().get().is_none() || WeakTensor::new(self).handle_count() > 1 {
            return Vec::new();
        }
        let meta = self.autograd_meta();
        let Some(edge) = &meta.edge else {
            return Vec::new();
        };
        if Arc::strong_count(&edge.node) > 1 {
            return Vec::new();
        }
        match edge.node.accumulator() {
            Some(leaf) if Arc::strong_count(leaf) > 1 => Vec::new(),
            Some(leaf) => vec![leaf.hooks.clone(), leaf.post_hooks.clone()],
            None => Vec::from_iter(edge.input().hooks.get().cloned()),
        }
    }
}
