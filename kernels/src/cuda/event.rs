//! Events: points in a stream's work, to wait for or to time.

use std::time::Duration;

use super::backend::driver;
use super::driver::EventId;
use crate::{Result, ensure};

/// A point in a stream's work. [`Stream::record_event`](super::Stream::record_event) makes one.
#[derive(Debug)]
pub struct Event {
    pub(super) id: EventId,
}

impl Event {
    /// Returns the device on which the event was recorded.
    pub fn device(&self) -> usize {
        self.id.device
    }

    /// Waits until the event has happened, and reports the faults of the work before it.
    ///
    /// A replayed graph's bad index or divisor is left for the next wait on its stream or device.
    pub fn synchronize(&self) -> Result<()> {
        driver()?.synchronize_event(self.id)
    }

    /// Waits for both events, and returns the time that the device took from `start` to this one.
    ///
    /// As in PyTorch, it works with this event's device current. However it ends, the caller finds
    /// its own device current afterwards.
    pub fn elapsed_since(&self, start: &Event) -> Result<Duration> {
        // exercise: pr-labs/event
        super::on_device(self.device(), || {
            self.check_same_device(start)?;
            start.synchronize()?;
            self.synchronize()?;
            driver()?.elapsed(start.id, self.id)
        })
        // end exercise
    }

    fn check_same_device(&self, start: &Event) -> Result<()> {
        let from = start.device();
        let to = self.device();
        ensure!(
            from == to,
            Runtime,
            "cannot time from an event on cuda:{from} to one on cuda:{to}.\n\
             Record both on one device."
        );
        Ok(())
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        if let Ok(driver) = driver() {
            driver.destroy_event(self.id);
        }
    }
}
