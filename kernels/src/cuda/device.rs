//! Devices, and which of them each thread is working on.

use std::cell::Cell;

use super::backend::driver;
use super::driver::{Properties, hooks};
use crate::{Result, bail};

thread_local! {
    static CURRENT: Cell<usize> = const { Cell::new(0) };
}

/// Returns how many devices there are: at least one, or else an error that says why not.
pub fn device_count() -> Result<usize> {
    Ok(driver()?.devices().len())
}

/// Returns what a device is and has.
pub fn properties(device: usize) -> Result<&'static Properties> {
    let devices = driver()?.devices();
    match devices.get(device) {
        Some(properties) => Ok(properties),
        None => bail!(
            Runtime,
            "there is no device cuda:{device}.\nThe last one here is cuda:{}.",
            devices.len() - 1
        ),
    }
}

/// Returns the device on which this thread launches kernels. Each thread starts on device 0.
pub fn current_device() -> usize {
    CURRENT.get()
}

/// Makes `device` this thread's current device. Fails, changing nothing, if it does not exist.
pub fn set_device(device: usize) -> Result<()> {
    properties(device)?;
    CURRENT.set(device);
    Ok(())
}

/// Runs `work` with `device` current, and returns its result.
///
/// The device that was current before is current again afterwards, however `work` ends: with a
/// value, an error or a panic, and even if it called [`set_device`] itself. If `device` does not
/// exist, `work` does not run.
pub fn on_device<T>(device: usize, work: impl FnOnce() -> Result<T>) -> Result<T> {
    // exercise: guards/device
    struct DeviceGuard {
        previous: usize,
    }

    impl Drop for DeviceGuard {
        fn drop(&mut self) {
            CURRENT.set(self.previous);
        }
    }

    let _guard = DeviceGuard {
        previous: current_device(),
    };
    set_device(device)?;
    work()
    // end exercise
}

/// Waits for all the work queued on a device, on every stream, and reports its faults.
pub fn synchronize(device: usize) -> Result<()> {
    properties(device)?;
    hooks::permit("waiting for a device")?;
    driver()?.synchronize_device(device)?;
    hooks::after_wait(|stream| stream.device == device)
}
