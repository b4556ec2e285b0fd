//! Grad mode: whether this thread records what it computes.

use std::cell::Cell;
use std::marker::PhantomData;

thread_local! {
    static ENABLED: Cell<bool> = const { Cell::new(true) };
}

/// Returns whether operators called on this thread are recorded for the backward pass.
pub fn is_grad_enabled() -> bool {
    ENABLED.get()
}

/// Runs `body` without recording it: Python's `with torch.no_grad():`.
///
/// ```
/// use minitorch::{Tensor, no_grad};
///
/// let weight = Tensor::ones([2])?.requires_grad_(true)?;
/// assert!(!no_grad(|| &weight * 2)?.requires_grad());
/// # Ok::<(), minitorch::Error>(())
/// ```
pub fn no_grad<T>(body: impl FnOnce() -> T) -> T {
    let _guard = GradModeGuard::new(false);
    body()
}

/// Makes a type neither `Send` nor `Sync`: a guard must be dropped on the thread that it changed.
type ThisThread = PhantomData<*const ()>;

/// Sets the grad mode until it is dropped, and then puts back the mode that it found.
#[must_use = "a guard that is not bound to a name is dropped at once"]
// exercise: guards/grad-mode
pub struct GradModeGuard {
    previous: bool,
    _thread: ThisThread,
}

impl GradModeGuard {
    /// Turns recording on or off.
    pub fn new(enabled: bool) -> Self {
        Self {
            previous: ENABLED.replace(enabled),
            _thread: PhantomData,
        }
    }
}

impl Drop for GradModeGuard {
    fn drop(&mut self) {
        ENABLED.set(self.previous);
    }
}
// end exercise

impl std::fmt::Debug for GradModeGuard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GradModeGuard").finish_non_exhaustive()
    }
}
