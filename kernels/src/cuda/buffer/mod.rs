//! Device memory with an owner, and copies to and from it.

mod allocation;
mod cache;

use std::any::Any;

pub(super) use allocation::{Allocation, AllocationHooks, install_hooks};
pub use cache::{empty_cache, memory_allocated, memory_stats, reset_peaks, set_cache_limit};

use super::backend::driver;
use super::driver::hooks;
use super::{DevicePointer, Stream, current_device, current_stream, properties};
use crate::element::DType;
use crate::work::Memory;
use crate::{Result, ensure};

/// Bytes on one device, freed when the buffer is dropped.
///
/// It may be dropped while work on any stream still uses it: the memory outlives the work.
#[derive(Debug)]
pub struct DeviceBuffer {
    device: usize,
    nbytes: usize,
    /// `None` for a buffer of no bytes.
    allocation: Option<Allocation>,
}

impl DeviceBuffer {
    /// Allocates `nbytes` on `device`, aligned to 256 bytes. They hold whatever was there before.
    pub fn new(device: usize, nbytes: usize) -> Result<Self> {
        let memory = properties(device)?.memory;
        ensure!(
            nbytes <= memory,
            OutOfMemory,
            "out of memory: asked for {nbytes} bytes, but cuda:{device} has only {memory} in all.\n\
             Use smaller tensors or a smaller batch."
        );
        let allocation = match nbytes {
            0 => None,
            _ => Some(Allocation::new(device, nbytes)?),
        };
        Ok(Self {
            device,
            nbytes,
            allocation,
        })
    }

    /// Stands for another library's memory. `owner` is dropped when our work on it is done.
    ///
    /// # Safety
    ///
    /// The `nbytes` at `pointer` lie on `device`, and stay allocated for as long as `owner` lives.
    /// `pointer` is a multiple of 256, as CUDA's own allocations are, since kernels load vectors.
    pub unsafe fn foreign(
        device: usize,
        pointer: DevicePointer,
        nbytes: usize,
        owner: Box<dyn Any + Send + Sync>,
    ) -> Result<Self> {
        properties(device)?;
        let allocation = match nbytes {
            0 => None,
            _ => Some(Allocation::foreign(device, pointer, owner)?),
        };
        Ok(Self {
            device,
            nbytes,
            allocation,
        })
    }

    /// Returns a second handle to the same bytes, which stay allocated until both are dropped.
    pub fn share(&self) -> Self {
        Self {
            device: self.device,
            nbytes: self.nbytes,
            allocation: self.allocation.as_ref().map(Allocation::share),
        }
    }

    /// Returns the device that holds the bytes.
    pub fn device(&self) -> usize {
        self.device
    }

    /// Returns how many bytes there are.
    pub fn nbytes(&self) -> usize {
        self.nbytes
    }

    /// Returns the address of the first byte, if the memory is [another library's](Self::foreign).
    pub fn foreign_address(&self) -> Option<DevicePointer> {
        self.allocation.as_ref()?.foreign_address()
    }

    /// Returns whether `stream` has used the buffer although it did not allocate it. The memory is
    /// then freed only after that stream's work.
    pub fn has_visitor(&self, stream: &Stream) -> bool {
        let allocation = self.allocation.as_ref();
        allocation.is_some_and(|allocation| allocation.has_visitor(stream))
    }

    /// Copies `bytes` in at `byte_offset`, after the work on the device's current stream.
    ///
    /// In a [`Graph`](super::Graph), every replay writes the bytes as they are now.
    pub fn write(&mut self, byte_offset: usize, bytes: &[u8]) -> Result<()> {
        let Some((stream, to)) = self.locate(byte_offset, bytes.len())? else {
            return Ok(());
        };
        // SAFETY: `locate` found all the bytes inside this buffer.
        unsafe {
            match allocation::hooks_of(&stream) {
                Some(hooks) => hooks.write(self.device, bytes, to),
                None => driver()?.copy_to_device(stream.id, bytes, to),
            }
        }
    }

    /// Waits for the device's current stream, then fills `bytes` from `byte_offset` on.
    pub fn read(&self, byte_offset: usize, bytes: &mut [u8]) -> Result<()> {
        let Some((stream, from)) = self.locate(byte_offset, bytes.len())? else {
            return Ok(());
        };
        stream.permit("reading a GPU's memory")?;
        // SAFETY: `locate` found all the bytes inside this buffer.
        unsafe { driver()?.copy_to_host(stream.id, from, bytes)? };
        hooks::after_wait(|waited_for| waited_for == stream.id)
    }

    /// Prepares a copy of the `len` bytes that start at `byte_offset`.
    ///
    /// Returns the current stream of this buffer's device, which need not be the current device,
    /// and the address of the first of those bytes; or `None` if `len` is 0. Bytes that reach past
    /// the end are an `Index` error that names `len`, `byte_offset` and the buffer's size, even if
    /// `len` is 0 or the sum overflows.
    fn locate(&self, byte_offset: usize, len: usize) -> Result<Option<(Stream, DevicePointer)>> {
        // exercise: cuda-kernels/transfer
        let nbytes = self.nbytes;
        ensure!(
            byte_offset
                .checked_add(len)
                .is_some_and(|end| end <= nbytes),
            Index,
            "cannot copy {len} bytes at offset {byte_offset} of a buffer of {nbytes} bytes.\n\
             The offset and the length both count bytes, not elements."
        );
        let Some(allocation) = self.allocation.as_ref().filter(|_| len > 0) else {
            return Ok(None);
        };
        let stream = current_stream(self.device)?;
        Ok(Some((
            stream,
            allocation.pointer_for(&stream)? + byte_offset as u64,
        )))
        // end exercise
    }

    /// Returns the address of element `offset`, for a kernel about to be launched on the current
    /// device and stream. Fails if the buffer is on another device.
    pub fn pointer(&self, dtype: DType, offset: usize) -> Result<DevicePointer> {
        let device = self.device;
        let current = current_device();
        ensure!(
            device == current,
            Runtime,
            "a kernel on cuda:{current} cannot use memory on cuda:{device}.\n\
             Move all its operands to one device."
        );
        let Some(allocation) = &self.allocation else {
            return Ok(0);
        };
        let start = allocation.pointer_for(&current_stream(device)?)?;
        Ok(start.wrapping_add(offset.wrapping_mul(dtype.size()) as u64))
    }
}

/// Frees the buffer's allocation, if it has one. Never panics: freeing fails only on a device that
/// has already failed, and the next call that waits for it will say so.
impl Drop for DeviceBuffer {
    fn drop(&mut self) {
        // exercise: cuda-kernels/free
        if let Some(allocation) = self.allocation.take() {
            let _reported_later = allocation.free();
        }
        // end exercise
    }
}

impl Memory for &DeviceBuffer {
    fn nbytes(&self) -> usize {
        self.nbytes
    }
}

impl Memory for &mut DeviceBuffer {
    fn nbytes(&self) -> usize {
        self.nbytes
    }
}
