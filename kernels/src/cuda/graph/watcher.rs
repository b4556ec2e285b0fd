//! The interfaces through which a capture watches the layers below it.

use std::any::Any;

use super::{capture, checks};
use crate::cuda::buffer::{self, Allocation, AllocationHooks, DeviceBuffer};
use crate::cuda::driver::hooks::{self, StreamHooks};
use crate::cuda::driver::{DevicePointer, StreamId};
use crate::element::DType;
use crate::observer::Observer;
use crate::work::Dense;
use crate::{RangeCheck, Result, bail, ensure};

/// Passes what it hears on to the capture that is under way on the calling thread, if there is one.
pub(super) struct Watcher;

impl Watcher {
    /// The hooks stay after a capture, since a later wait reports what a replay found.
    pub fn install() {
        hooks::install(&Self);
        buffer::install_hooks(&Self);
    }
}

impl Observer for Watcher {
    fn defers(&self, memory: &dyn Any) -> bool {
        memory.is::<DeviceBuffer>()
    }

    fn check_later(
        &self,
        memory: &dyn Any,
        first: usize,
        len: usize,
        check: RangeCheck,
    ) -> Result<()> {
        let Some(memory) = memory.downcast_ref() else {
            bail!(
                Runtime,
                "a CUDA graph can check only numbers on a GPU.\nRead the numbers, and check them."
            );
        };
        let values = Dense {
            memory,
            dtype: DType::I64,
            offset: first,
        };
        checks::check_on_replay(values, len, check)
    }
}

impl StreamHooks for Watcher {
    fn stand_in(&self, device: usize) -> Result<Option<StreamId>> {
        let Some(stream) = capture::stream() else {
            return Ok(None);
        };
        ensure!(
            stream.device == device,
            Runtime,
            "a graph of cuda:{} cannot capture work on cuda:{device}.\n\
             Capture a graph for each device.",
            stream.device
        );
        Ok(Some(stream))
    }

    fn permit(&self, being_done: &str) -> Result<()> {
        ensure!(
            !capture::is_capturing(),
            Runtime,
            "{being_done} cannot be captured: a graph repeats kernels, and nothing that the host \
             does.\nDo it before the capture, or between replays."
        );
        Ok(())
    }

    fn after_wait(&self, has_waited_for: &dyn Fn(StreamId) -> bool) -> Result<()> {
        checks::report(has_waited_for)
    }
}

impl AllocationHooks for Watcher {
    fn allocate(&self, device: usize, nbytes: usize) -> Result<Option<Allocation>> {
        capture::allocate(device, nbytes)
    }

    fn used(&self, allocation: &Allocation) {
        capture::keep(allocation);
    }

    fn freed(&self, allocation: &Allocation) {
        capture::recycle(allocation);
    }

    unsafe fn write(&self, device: usize, bytes: &[u8], to: DevicePointer) -> Result<()> {
        // SAFETY: the caller promises room at `to`, and `used` gave the graph a share in it.
        unsafe { capture::write_constant(device, bytes, to) }
    }
}
