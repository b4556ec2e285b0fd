//! How much memory each device's allocator holds, and how to make it hold less.
//!
//! On the CPU, blocks of less than 4 KiB go straight to the system, and are not counted.

pub use minitorch_kernels::cache::Stats;

use crate::registry::device_interface;
use crate::{Device, Result};

/// Returns what a device's allocator holds, for all threads together. `Meta` holds nothing.
pub fn stats(device: Device) -> Result<Stats> {
    device_interface(device)?.memory_stats(device.index())
}

/// Lowers the peaks in a device's [`stats`] to what it holds now.
pub fn reset_peaks(device: Device) -> Result<()> {
    device_interface(device)?.reset_peaks(device.index())
}

/// Gives a device's spare blocks back to the system. For a GPU it waits for the work queued there.
///
/// It makes room for other programs. This one never needs it: a cache is emptied before an
/// allocation fails.
pub fn empty_cache(device: Device) -> Result<()> {
    device_interface(device)?.empty_cache(device.index())
}

/// Keeps at most `limit` bytes of spare blocks on a device, and returns the limit before. At first
/// it is 1 GiB for the CPU, and half of a GPU's memory.
pub fn set_cache_limit(device: Device, limit: usize) -> Result<usize> {
    device_interface(device)?.set_cache_limit(device.index(), limit)
}
