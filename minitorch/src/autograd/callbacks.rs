//! Work that waits for the end of the backward pass.

use std::cell::RefCell;
use std::collections::VecDeque;

use crate::{Result, ScopeGuard, bail};

type Callback = Box<dyn FnOnce() -> Result<()>>;

thread_local! {
    /// The callbacks of the innermost pass that this thread is running, if it is running one.
    static QUEUE: RefCell<Option<VecDeque<Callback>>> = const { RefCell::new(None) };
}

/// Calls `callback` when the backward pass that is running has finished all its nodes.
///
/// Call it from a hook, a `backward` or another callback. Callbacks run in the order in which they
/// were queued, and not at all if the pass fails.
pub fn queue_callback(callback: impl FnOnce() -> Result<()> + 'static) -> Result<()> {
    if QUEUE.with_borrow(Option::is_none) {
        bail!(
            Runtime,
            "queue_callback: no backward pass is running on this thread.\n\
             Call it from a hook, or from the `backward` of a custom function."
        );
    }
    QUEUE.with_borrow_mut(|queue| queue.get_or_insert_default().push_back(Box::new(callback)));
    Ok(())
}

/// Runs `pass`, and then the callbacks that it queued. A pass may run inside another.
pub(super) fn with_callbacks(pass: impl FnOnce() -> Result<()>) -> Result<()> {
    let outer = QUEUE.replace(Some(VecDeque::new()));
    let _restore = ScopeGuard::new(move || drop(QUEUE.replace(outer)));
    pass()?;
    while let Some(callback) = QUEUE.with_borrow_mut(|queue| queue.as_mut()?.pop_front()) {
        callback()?;
    }
    Ok(())
}
