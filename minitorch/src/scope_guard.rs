//! Running an action on every way out of a scope.

/// Runs an action when it is dropped: at the end of the scope, at an early `return` or `?`, or
/// during a panic. PyTorch's is `c10::make_scope_exit`.
#[must_use = "a guard that is not bound to a name is dropped, and acts, at once"]
pub struct ScopeGuard<F: FnOnce()> {
    action: Option<F>,
}

impl<F: FnOnce()> ScopeGuard<F> {
    /// Arms a guard with its action.
    pub fn new(action: F) -> Self {
        Self {
            action: Some(action),
        }
    }

    /// Drops the guard without running its action.
    pub fn dismiss(mut self) {
        self.action = None;
    }
}

impl<F: FnOnce()> std::fmt::Debug for ScopeGuard<F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ScopeGuard").finish_non_exhaustive()
    }
}

impl<F: FnOnce()> Drop for ScopeGuard<F> {
    /// Runs the action, unless the guard was dismissed.
    fn drop(&mut self) {
        // exercise: storage/scope-guard
        // Calling an `FnOnce` consumes it, so it has to be moved out of `self` first.
        if let Some(action) = self.action.take() {
            action();
        }
        // end exercise
    }
}
