//! Noticing what a traced function does without an operator, which no graph could repeat.

use std::cell::Cell;

use crate::ScopeGuard;
use crate::observer::{Observer, observe};

thread_local! {
    static LAST: Cell<Option<&'static str>> = const { Cell::new(None) };
}

struct Watcher;

impl Observer for Watcher {
    fn notice(&self, action: &'static str) {
        LAST.set(Some(action));
    }
}

/// Runs `body`, in which [`take`] tells of such actions. An outer trace does not hear of them.
pub(super) fn watch<T>(body: impl FnOnce() -> T) -> T {
    ignore(|| observe(&Watcher, body))
}

/// Runs `body`, and forgets its actions.
pub(super) fn ignore<T>(body: impl FnOnce() -> T) -> T {
    let before = LAST.take();
    let _restore = ScopeGuard::new(|| LAST.set(before));
    body()
}

/// Returns the last such action since the previous call.
pub(super) fn take() -> Option<&'static str> {
    LAST.take()
}
