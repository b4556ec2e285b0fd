//! The keys that the current thread adds to every call, or takes out of it.

use std::cell::Cell;

use super::{Key, KeySet};

/// The keys that one thread adds to its calls and takes out of them: PyTorch's `LocalDispatchKeySet`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalKeys {
    /// Added to every call.
    pub included: KeySet,
    /// Taken out of every call, even if included.
    pub excluded: KeySet,
}

thread_local! {
    static LOCAL: Cell<LocalKeys> =
        const { Cell::new(LocalKeys { included: KeySet::EMPTY, excluded: KeySet::EMPTY }) };
}

/// Returns the current thread's included and excluded keys.
pub fn local_keys() -> LocalKeys {
    LOCAL.get()
}

/// Runs `body` with `keys` added to every call that it makes on this thread.
///
/// What the thread already includes or excludes stays so. `with_local_keys` makes the change, and
/// undoes it afterwards.
pub fn including<T>(keys: impl Into<KeySet>, body: impl FnOnce() -> T) -> T {
    // exercise: dispatcher/including
    let mut local = local_keys();
    local.included = local.included | keys.into();
    with_local_keys(local, body)
    // end exercise
}

/// Runs `body` with `keys` taken out of every call that it makes on this thread.
///
/// Only the excluded set changes, and it keeps the keys that it already has. `with_local_keys` makes
/// the change, and undoes it afterwards.
pub fn excluding<T>(keys: impl Into<KeySet>, body: impl FnOnce() -> T) -> T {
    // exercise: dispatcher/excluding
    let mut local = local_keys();
    local.excluded = local.excluded | keys.into();
    with_local_keys(local, body)
    // end exercise
}

/// Adds `key` to this thread's included keys, or takes it out, until further notice.
pub fn set_included(key: Key, is_included: bool) {
    let local = local_keys();
    let included = if is_included {
        local.included.with(key)
    } else {
        local.included - key.into()
    };
    LOCAL.set(LocalKeys { included, ..local });
}

/// Runs `body` under `keys`, then puts the previous keys back, even if `body` panics.
fn with_local_keys<T>(keys: LocalKeys, body: impl FnOnce() -> T) -> T {
    // exercise: guards/dispatch-keys
    let previous = LOCAL.replace(keys);
    let _restore = crate::ScopeGuard::new(|| LOCAL.set(previous));
    body()
    // end exercise
}
