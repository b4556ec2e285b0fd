//! Lists of functions that the backward pass calls on its way.

use std::any::Any;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::lock::lock;
use crate::{Result, Tensor};

/// A function that the backward pass calls with a tensor.
///
/// Closures are hooks. A hook of a named type can also be recognised later, by
/// [`Tensor::visit_own_hooks`].
pub trait Hook: Any + Send + Sync {
    /// Looks at `tensor`, and may return another to take its place.
    fn call(&self, tensor: &Tensor) -> Result<Option<Tensor>>;
}

impl<F: Fn(&Tensor) -> Result<Option<Tensor>> + Send + Sync + 'static> Hook for F {
    fn call(&self, tensor: &Tensor) -> Result<Option<Tensor>> {
        self(tensor)
    }
}

/// Hooks in the order of their registration, each with the id that its handle knows.
#[derive(Default)]
pub(super) struct HookList(Mutex<Vec<(u64, Arc<dyn Hook>)>>);

impl HookList {
    pub fn add(self: &Arc<Self>, hook: impl Hook) -> HookHandle {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        lock(&self.0).push((id, Arc::new(hook)));
        HookHandle {
            list: Arc::downgrade(self),
            id,
        }
    }

    /// Returns a copy of the list, since a hook that runs may register or remove one.
    pub fn to_vec(&self) -> Vec<Arc<dyn Hook>> {
        lock(&self.0).iter().map(|(_, hook)| hook.clone()).collect()
    }

    pub fn clear(&self) {
        let _removed = std::mem::take(&mut *lock(&self.0));
    }

    fn remove(&self, id: u64) -> Option<Arc<dyn Hook>> {
        let mut hooks = lock(&self.0);
        let position = hooks.iter().position(|&(other, _)| other == id)?;
        Some(hooks.remove(position).1)
    }
}

/// A way to remove a hook. Dropping it leaves the hook in place.
#[derive(Debug)]
pub struct HookHandle {
    list: Weak<HookList>,
    id: u64,
}

impl HookHandle {
    /// Removes the hook.
    pub fn remove(self) {
        if let Some(list) = self.list.upgrade() {
            list.remove(self.id);
        }
    }
}
