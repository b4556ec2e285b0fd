//! Looking at a gradient, or changing it, as it goes by.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, Weak};

use super::history::describe;
use super::{Node, lock};
use crate::{Result, Tensor, bail, ensure};

type Hook = Arc<dyn Fn(&Tensor) -> Result<Option<Tensor>> + Send + Sync>;

/// A node's hooks, in the order of their registration. A removed one leaves a gap.
#[derive(Default)]
pub(super) struct Hooks(Mutex<Vec<Option<Hook>>>);

impl Hooks {
    pub fn run(&self, mut gradient: Tensor) -> Result<Tensor> {
        // A copy of the list, since a hook may register or remove one.
        let hooks = lock(&self.0).clone();
        for hook in hooks.into_iter().flatten() {
            if let Some(new) = hook(&gradient)? {
                ensure!(
                    new.is_alike(&gradient),
                    Runtime,
                    "a hook returned {}.\nExpected what it was given: {}.",
                    describe(&new),
                    describe(&gradient)
                );
                gradient = new;
            }
        }
        Ok(gradient)
    }
}

/// A way to remove a hook. Dropping it leaves the hook in place.
#[derive(Debug)]
pub struct HookHandle {
    node: Weak<Node>,
    position: usize,
}

impl HookHandle {
    /// Removes the hook.
    pub fn remove(self) {
        if let Some(node) = self.node.upgrade() {
            // Dropped after the lock, since what the hook holds may remove another as it goes.
            let _removed = lock(&node.hooks.0)[self.position].take();
        }
    }
}

impl Tensor {
    /// Calls `hook` with this tensor's whole gradient in each backward pass. If it returns a tensor,
    /// that goes on in the gradient's place. It must not write to the one that it is given.
    pub fn register_hook(
        &self,
        hook: impl Fn(&Tensor) -> Result<Option<Tensor>> + Send + Sync + 'static,
    ) -> Result<HookHandle> {
        let node = self
            .required_node()
            .map_err(|error| error.in_operator("register_hook"))?;
        let mut hooks = lock(&node.hooks.0);
        hooks.push(Some(Arc::new(hook)));
        Ok(HookHandle {
            node: Arc::downgrade(&node),
            position: hooks.len() - 1,
        })
    }

    /// Makes `backward` fill in this tensor's [`grad`](Self::grad), though it is not a leaf.
    pub fn retain_grad(&self) -> Result<()> {
        let node = self
            .required_node()
            .map_err(|error| error.in_operator("retain_grad"))?;
        node.keeps_grad.store(true, Ordering::Relaxed);
        Ok(())
    }

    pub(super) fn required_node(&self) -> Result<Arc<Node>> {
        match self.gradient_node() {
            Some(node) => Ok(node),
            None => bail!(
                Runtime,
                "the tensor does not require grad.\n\
                 Call `requires_grad_(true)` on the leaves, and compute outside `no_grad`."
            ),
        }
    }
}
