//! Locking the graph's state.
//!
//! Dropping a tensor, a node or a hook can run a user's destructor, which may call autograd again.
//! So whatever is taken out from under a lock is dropped after the lock's release.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Nothing here is ever left half changed, so a poisoned lock is still usable.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
