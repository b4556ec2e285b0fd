//! Each device's cache of memory.

use std::sync::OnceLock;

use crate::Result;
use crate::cache::{Cache, Loan, Stats};
use crate::cuda::backend::driver;
use crate::cuda::driver::{MAX_DEVICES, StreamId};
use crate::cuda::{DevicePointer, Stream, properties, synchronize};

static CACHES: [OnceLock<Cache<Option<DriverMemory>>>; MAX_DEVICES] =
    [const { OnceLock::new() }; MAX_DEVICES];

fn cache(device: usize) -> Result<&'static Cache<Option<DriverMemory>>> {
    let memory = properties(device)?.memory;
    Ok(CACHES[device].get_or_init(|| Cache::new(memory / 2)))
}

/// Memory from the driver, freed in the order of the stream that allocated it.
#[derive(Debug)]
struct DriverMemory {
    pointer: DevicePointer,
    stream: StreamId,
}

impl DriverMemory {
    fn new(stream: StreamId, nbytes: usize) -> Result<Self> {
        Ok(Self {
            pointer: driver()?.allocate(stream, nbytes)?,
            stream,
        })
    }
}

impl Drop for DriverMemory {
    fn drop(&mut self) {
        // SAFETY: this is the pointer's one owner, and `Cached::release` asks that no other stream
        // still use it. A failure is the device's, and the next call that waits will report it.
        let _ = driver().and_then(|driver| unsafe { driver.free(self.stream, self.pointer) });
    }
}

/// A block on loan from a device's cache.
///
/// A block that is larger than its buffer, or has been used before, would hide a kernel's mistakes
/// from the simulator. So there the cache keeps count of blocks that have no memory, and each buffer
/// gets fresh memory of its exact size.
#[derive(Debug)]
pub(super) struct Cached {
    loan: Loan<Option<DriverMemory>>,
    exact: Option<DriverMemory>,
}

impl Cached {
    /// Returns at least `nbytes` for work queued on `home` from now on, and their address.
    pub fn new(home: Stream, nbytes: usize) -> Result<(Self, DevicePointer)> {
        let allocate = |nbytes| DriverMemory::new(home.id, nbytes).map(Some);
        let is_checked = driver()?.checks_memory();
        let exact = if is_checked { allocate(nbytes)? } else { None };
        let system = |size| if is_checked { Ok(None) } else { allocate(size) };
        let mut loan = cache(home.device())?.allocate(nbytes, home.index, system)?;
        let memory = exact.as_ref().or(loan.memory().as_ref());
        let pointer = memory.expect("one of the two has memory").pointer;
        Ok((Self { loan, exact }, pointer))
    }

    /// Gives the block back to `device`'s cache. Its own stream must be behind all the work on it.
    pub fn release(self, device: usize) -> Result<()> {
        drop(self.exact);
        cache(device).map(|cache| cache.release(self.loan))
    }
}

/// Returns how many bytes a device's live buffers and graphs hold, as
/// `torch.cuda.memory_allocated` does. It needs no GPU.
pub fn memory_allocated(device: usize) -> usize {
    CACHES
        .get(device)
        .and_then(OnceLock::get)
        .map_or(0, |cache| cache.stats().allocated)
}

/// Returns the statistics of a device's allocator.
pub fn memory_stats(device: usize) -> Result<Stats> {
    Ok(cache(device)?.stats())
}

/// Lowers the peaks in a device's statistics to what it holds now.
pub fn reset_peaks(device: usize) -> Result<()> {
    cache(device).map(Cache::reset_peaks)
}

/// Waits for a device, and gives all its spare memory back for other processes to use.
pub fn empty_cache(device: usize) -> Result<()> {
    cache(device)?.empty();
    synchronize(device)?;
    driver()?.trim(device)
}

/// Keeps at most `limit` spare bytes on a device, and returns the limit before. At first it is half
/// of the device's memory.
pub fn set_cache_limit(device: usize, limit: usize) -> Result<usize> {
    Ok(cache(device)?.set_limit(limit))
}
