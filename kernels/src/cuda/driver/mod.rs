//! The few things that we ask of CUDA, behind one trait: a real GPU or the simulator provides them.
//!
//! A driver keeps no "current" anything. Each call names a device, or a stream that names one.

pub mod gpu;
pub mod hooks;
pub mod simulator;

use std::time::Duration;

use super::Grid;
use crate::Result;

/// The most devices that a driver lists.
pub const MAX_DEVICES: usize = 64;

/// An address in a device's memory. A kernel receives it as a pointer; the host cannot follow it.
pub type DevicePointer = u64;

/// A queue of work on one device. Streams are never destroyed, and none waits for another unasked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StreamId {
    pub device: usize,
    pub raw: u64,
}

/// A point in a stream's work.
#[derive(Clone, Copy, Debug)]
pub struct EventId {
    pub device: usize,
    pub raw: u64,
}

/// A kernel compiled for one device. It is never unloaded.
#[derive(Clone, Copy, Debug)]
pub struct FunctionId(pub u64);

/// Launches that were captured on one device.
#[derive(Clone, Copy, Debug)]
pub struct GraphId {
    pub device: usize,
    pub raw: u64,
}

/// What a device is and has.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Properties {
    /// The product's name.
    pub name: String,
    /// The compute capability: `(7, 5)` for a T4, `(9, 0)` for an H100.
    pub capability: (u32, u32),
    /// How many streaming multiprocessors (SMs) run blocks side by side.
    pub multiprocessors: usize,
    /// The size of the device's memory in bytes.
    pub memory: usize,
}

/// A `.cu` file and all that it includes.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Source {
    /// The file's path in the workspace, for messages.
    pub path: &'static str,
    /// The file's text.
    pub text: &'static str,
    /// Every header that it includes, directly or not.
    pub headers: &'static [Header],
}

/// A file that a [`Source`] includes.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Header {
    /// The name as `#include` spells it, which is its path from the source's folder.
    pub name: &'static str,
    /// The header's text.
    pub text: &'static str,
}

/// CUDA's driver API, cut down.
///
/// Callers pass only devices that exist, handles that this driver gave out, and sizes above zero.
pub trait Driver: Send + Sync {
    /// Returns the properties of each device. There is at least one.
    fn devices(&self) -> &[Properties];

    /// Allocates memory, aligned to 256 bytes, for work queued on `stream` from now on.
    fn allocate(&self, stream: StreamId, nbytes: usize) -> Result<DevicePointer>;

    /// Frees memory once the work queued on `stream` so far is done.
    ///
    /// # Safety
    ///
    /// `pointer` came from [`allocate`](Self::allocate), and no other work uses it.
    unsafe fn free(&self, stream: StreamId, pointer: DevicePointer) -> Result<()>;

    /// Copies to the device, in `stream`'s order.
    ///
    /// # Safety
    ///
    /// The bytes at `to` lie inside a live allocation.
    unsafe fn copy_to_device(&self, stream: StreamId, from: &[u8], to: DevicePointer)
    -> Result<()>;

    /// Waits for `stream`, and no other, then copies to the host.
    ///
    /// # Safety
    ///
    /// The bytes at `from` lie inside a live allocation.
    unsafe fn copy_to_host(
        &self,
        stream: StreamId,
        from: DevicePointer,
        to: &mut [u8],
    ) -> Result<()>;

    /// Creates a stream.
    fn create_stream(&self, device: usize) -> Result<StreamId>;

    /// Waits for the work on one stream, and reports its faults.
    fn synchronize_stream(&self, stream: StreamId) -> Result<()>;

    /// Waits for the work on all of a device's streams, and reports its faults.
    fn synchronize_device(&self, device: usize) -> Result<()>;

    /// Creates an event that happens when the work queued on `stream` so far is done.
    fn record_event(&self, stream: StreamId) -> Result<EventId>;

    /// Holds back later work on `stream` until `event`, which may be another device's.
    fn wait_event(&self, stream: StreamId, event: EventId) -> Result<()>;

    /// Waits for an event.
    fn synchronize_event(&self, event: EventId) -> Result<()>;

    /// Waits for an event, and leaves any fault for the next call that waits to report again. A GPU
    /// does so unasked.
    fn synchronize_event_keeping_fault(&self, event: EventId) -> Result<()> {
        self.synchronize_event(event)
    }

    /// Returns the time between two events of one device that have both happened.
    fn elapsed(&self, start: EventId, end: EventId) -> Result<Duration>;

    /// Gives up an event. Streams that were told to wait for it still do.
    fn destroy_event(&self, event: EventId);

    /// Compiles the kernel that the C++ expression `entry` names: `add`, or `sum<float, 4>`.
    fn compile(&self, device: usize, source: &Source, entry: &str) -> Result<FunctionId>;

    /// Queues a kernel, given the bytes of each argument.
    ///
    /// # Safety
    ///
    /// The arguments match the kernel's parameters, and it stays inside live allocations.
    unsafe fn launch(
        &self,
        stream: StreamId,
        function: FunctionId,
        grid: Grid,
        arguments: &[&[u8]],
    ) -> Result<()>;

    /// Lets other processes have the memory that has been freed on a device.
    fn trim(&self, _device: usize) -> Result<()> {
        Ok(())
    }

    /// Returns whether it checks each access against the allocation's exact size and history.
    fn checks_memory(&self) -> bool {
        false
    }

    /// Writes down the launches on `stream` from now on, instead of running them. Nothing else may
    /// be asked of that stream until [`end_capture`](Self::end_capture).
    fn begin_capture(&self, stream: StreamId) -> Result<()>;

    /// Returns the launches since [`begin_capture`](Self::begin_capture), as a graph.
    fn end_capture(&self, stream: StreamId) -> Result<GraphId>;

    /// Queues a graph's launches.
    ///
    /// # Safety
    ///
    /// The allocations that they use are still live.
    unsafe fn launch_graph(&self, stream: StreamId, graph: GraphId) -> Result<()>;

    /// Gives up a graph. Launches of it that have been queued still run.
    fn destroy_graph(&self, graph: GraphId);

    /// Returns NVIDIA's matrix library, if this driver has it.
    fn cublas(&self) -> Option<&gpu::Cublas> {
        None
    }

    /// Returns NVIDIA's random number library, if this driver has it.
    fn curand(&self) -> Option<&gpu::Curand> {
        None
    }
}
