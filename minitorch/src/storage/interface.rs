//! What the library asks of a kind of device, apart from kernels.
//!
//! Each back end registers one [`DeviceInterface`]. The layers above reach a device only through
//! it, so none of them has to know which devices there are.

use std::any::Any;
use std::sync::OnceLock;
use std::time::Duration;

use minitorch_kernels::cache::Stats;

use crate::{Device, Result, bail, ensure};

/// One kind of device: c10's `DeviceGuardImplInterface`, with its allocator and its generators.
///
/// `index` says which device of that kind is meant. Only [`allocate`](Self::allocate) is required.
/// The other methods have defaults that suit a device whose work is done when its kernel returns.
pub trait DeviceInterface: Sync {
    /// Allocates `nbytes` bytes, whose values are unspecified. Fails if there is no such device.
    fn allocate(&self, index: usize, nbytes: usize) -> Result<Box<dyn DeviceMemory>>;

    /// Returns how many devices of this kind there are.
    fn device_count(&self) -> usize {
        1
    }

    /// Waits for all the work that is queued on the device, and reports its faults.
    fn synchronize(&self, _index: usize) -> Result<()> {
        Ok(())
    }

    /// Returns an event that happens when the work that this thread has queued so far is done, or
    /// `None` if the device queues no work.
    fn record_event(&self, _index: usize) -> Result<Option<Box<dyn DeviceEvent>>> {
        Ok(None)
    }

    /// Restarts the default generator of every device of this kind.
    fn manual_seed(&self, _seed: u64) {}

    /// Returns a handle to the generator from which the device draws, or `None` if the CPU draws
    /// its random numbers for it.
    fn default_generator(&self, _index: usize) -> Result<Option<Box<dyn DeviceGenerator>>> {
        Ok(None)
    }

    /// Returns a generator that shares its state with no other, or `None` as above.
    fn new_generator(&self, _index: usize) -> Result<Option<Box<dyn DeviceGenerator>>> {
        Ok(None)
    }

    /// Returns what the device's allocator holds.
    fn memory_stats(&self, _index: usize) -> Result<Stats> {
        Ok(Stats::default())
    }

    /// Lowers the peaks in [`memory_stats`](Self::memory_stats) to what the allocator holds now.
    fn reset_peaks(&self, _index: usize) -> Result<()> {
        Ok(())
    }

    /// Gives the allocator's spare blocks back to the system.
    fn empty_cache(&self, _index: usize) -> Result<()> {
        Ok(())
    }

    /// Keeps at most `limit` bytes of spare blocks, and returns the limit before.
    fn set_cache_limit(&self, _index: usize, _limit: usize) -> Result<usize> {
        Ok(0)
    }
}

/// A run of bytes on a device, and the copies to and from it. Dropping it frees the bytes.
///
/// A kernel that names the type may get a `&mut` to it. A back end keeps the type private, so that
/// no other crate can replace a storage's memory.
pub trait DeviceMemory: Any + Send + Sync {
    /// Copies the bytes from `offset` on into `host`, after the work that is queued on them.
    fn read(&self, offset: usize, host: &mut [u8]) -> Result<()>;

    /// Copies `host` over the bytes from `offset` on.
    fn write(&mut self, offset: usize, host: &[u8]) -> Result<()>;

    /// Returns the address of the first byte, if another library could use it.
    fn address(&self) -> Result<Option<usize>> {
        Ok(None)
    }

    /// Returns what to show an [`Observer`](crate::observer::Observer) that may defer the work on
    /// this memory, or `None` if the device has no such observer.
    fn for_observers(&self) -> Option<&dyn Any> {
        None
    }
}

/// A point in the work that is queued on a device.
pub trait DeviceEvent: Any {
    /// Waits until the event has happened.
    fn synchronize(&self) -> Result<()>;

    /// Waits for both events, and returns the time from `start` to this one.
    ///
    /// `start` is from the same device, so `<dyn Any>::downcast_ref` gives it this event's type.
    fn elapsed_since(&self, start: &dyn DeviceEvent) -> Result<Duration>;
}

/// A handle to a device's sequence of random numbers: c10's `GeneratorImpl`.
pub trait DeviceGenerator: Send + Sync {
    /// Restarts the sequence.
    fn manual_seed(&self, seed: u64);

    /// Returns the seed from which the sequence started.
    fn initial_seed(&self) -> u64;

    /// Returns all that decides the numbers to come.
    fn state(&self) -> Vec<u8>;

    /// Goes back to a [`state`](Self::state). Any other bytes are an error, and change nothing.
    fn set_state(&self, state: &[u8]) -> Result<()>;

    /// Calls `body` once. Meanwhile this thread draws from this generator, not the default one.
    fn serve(&self, body: &mut dyn FnMut());
}

/// The interface of each kind of device, in the order of [`Device::kind`].
static INTERFACES: [OnceLock<&dyn DeviceInterface>; Device::KINDS] =
    [const { OnceLock::new() }; Device::KINDS];

/// Makes `interface` serve every device of the same kind as `device`.
pub(crate) fn register(device: Device, interface: &'static dyn DeviceInterface) -> Result<()> {
    let is_first = INTERFACES[device.kind()].set(interface).is_ok();
    ensure!(
        is_first,
        Runtime,
        "a back end is already registered for {device}.\nA kind of device takes only one."
    );
    Ok(())
}

/// Returns the interface that serves `device`.
pub(crate) fn interface_of(device: Device) -> Result<&'static dyn DeviceInterface> {
    match INTERFACES[device.kind()].get() {
        Some(&interface) => Ok(interface),
        None => bail!(
            NotImplemented,
            "no back end is registered for {device}.\n\
             Unlock its chapter or register it, and make tensors with `Tensor::empty_with`."
        ),
    }
}

/// Returns every interface that is registered.
pub(crate) fn interfaces() -> impl Iterator<Item = &'static dyn DeviceInterface> {
    INTERFACES.iter().filter_map(OnceLock::get).copied()
}
