//! The switches on a thread that change what an operator does.

use crate::autocast::{AutocastGuard, autocast_dtype};
use crate::autograd::{GradModeGuard, is_grad_enabled};
use crate::dispatch::{Key, local_keys};
use crate::{DType, Device, Result};

/// How those switches stood at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mode {
    is_grad_enabled: bool,
    /// For each of `DEVICES`.
    autocast: [Option<DType>; 2],
}

/// All GPUs share one setting of autocast.
const DEVICES: [Device; 2] = [Device::Cpu, Device::Cuda(0)];

impl Mode {
    pub fn current() -> Self {
        let casts = !local_keys().excluded.contains(Key::Autocast);
        let autocast = DEVICES.map(|device| autocast_dtype(device).filter(|_| casts));
        Self {
            is_grad_enabled: is_grad_enabled(),
            autocast,
        }
    }

    /// Runs `body` with the switches set so.
    pub fn apply<T>(self, body: impl FnOnce() -> Result<T>) -> Result<T> {
        let _grad = GradModeGuard::new(self.is_grad_enabled);
        let _cpu = AutocastGuard::new(DEVICES[0], self.autocast[0])?;
        let _cuda = AutocastGuard::new(DEVICES[1], self.autocast[1])?;
        body()
    }
}
