//! The switches on a thread that change what an operator does.

use crate::Result;
use crate::autocast::AutocastState;
use crate::autograd::{GradModeGuard, is_grad_enabled};
use crate::dispatch::{Key, local_keys};

/// How those switches stood at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mode {
    is_grad_enabled: bool,
    autocast: AutocastState,
}

impl Mode {
    pub fn current() -> Self {
        let autocast = if local_keys().excluded.contains(Key::Autocast) {
            AutocastState::default()
        } else {
            AutocastState::current()
        };
        Self {
            is_grad_enabled: is_grad_enabled(),
            autocast,
        }
    }

    /// Runs `body` with the switches set so.
    pub fn apply<T>(self, body: impl FnOnce() -> Result<T>) -> Result<T> {
        let _grad = GradModeGuard::new(self.is_grad_enabled);
        self.autocast.apply(body)
    }
}
