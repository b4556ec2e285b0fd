//! How a higher layer takes over a thread's streams, as a graph does while it is captured.

use std::sync::OnceLock;

use super::StreamId;
use crate::Result;

/// What streams ask of that layer.
pub trait StreamHooks: Sync {
    /// Returns the stream that takes this thread's work for `device` in place of the current one.
    fn stand_in(&self, device: usize) -> Result<Option<StreamId>>;

    /// Fails if this thread may queue kernels only, and so may not do what is `being_done`.
    fn permit(&self, being_done: &str) -> Result<()>;

    /// Reports what went wrong in that layer's work on the streams that this thread
    /// `has_waited_for` just now.
    fn after_wait(&self, has_waited_for: &dyn Fn(StreamId) -> bool) -> Result<()>;
}

static HOOKS: OnceLock<&dyn StreamHooks> = OnceLock::new();

/// Installs the hooks for good. Only the first call counts.
pub fn install(hooks: &'static dyn StreamHooks) {
    HOOKS.get_or_init(|| hooks);
}

/// See [`StreamHooks::stand_in`].
pub fn stand_in(device: usize) -> Result<Option<StreamId>> {
    HOOKS.get().map_or(Ok(None), |it| it.stand_in(device))
}

/// See [`StreamHooks::permit`].
pub fn permit(being_done: &str) -> Result<()> {
    HOOKS.get().map_or(Ok(()), |it| it.permit(being_done))
}

/// See [`StreamHooks::after_wait`].
pub fn after_wait(has_waited_for: impl Fn(StreamId) -> bool) -> Result<()> {
    match HOOKS.get() {
        Some(hooks) => hooks.after_wait(&has_waited_for),
        None => Ok(()),
    }
}
