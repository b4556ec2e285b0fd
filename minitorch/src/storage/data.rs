//! The bytes of a storage, wherever they are.

use std::any::Any;
use std::sync::OnceLock;

use minitorch_kernels::RangeCheck;

use super::{Buffer, is_fake_mode};
use crate::{Device, Result, bail};

/// Memory that the CPU cannot address, and so has to copy to and from.
pub trait DeviceMemory: Any + Send + Sync {
    /// Copies the bytes from `offset` on into `host`.
    fn read(&self, offset: usize, host: &mut [u8]) -> Result<()>;

    /// Copies `host` over the bytes from `offset` on.
    fn write(&mut self, offset: usize, host: &[u8]) -> Result<()>;

    /// Returns the address of the first byte, if another library could use it.
    fn address(&self) -> Result<Option<usize>> {
        Ok(None)
    }

    /// Returns whether this thread's work on the memory is being captured in a graph, so that it has
    /// no values to read yet.
    fn is_captured(&self) -> bool {
        false
    }

    /// Makes each replay of that graph check `len` numbers of `int64`, from element `first` on.
    fn check_on_replay(&self, _first: usize, _len: usize, _check: RangeCheck) -> Result<()> {
        bail!(
            NotImplemented,
            "this device has no graphs.\nRead the numbers, and check them."
        )
    }
}

/// Allocates a number of bytes on the GPU with an index.
pub(crate) type CudaAllocator = fn(index: usize, nbytes: usize) -> Result<Box<dyn DeviceMemory>>;

/// Filled in by the CUDA backend, so that this layer needs to know nothing of CUDA.
pub(crate) static CUDA_ALLOCATOR: OnceLock<CudaAllocator> = OnceLock::new();

/// The bytes of a [`Storage`](super::Storage). No other crate can name it, and so replace them.
pub enum Data {
    /// Bytes in main memory.
    Host(Buffer),
    /// Bytes on a GPU.
    Device(Box<dyn DeviceMemory>),
    /// No bytes at all: the storage of a meta or a fake tensor.
    Meta,
}

impl Data {
    pub(super) fn allocate(device: Device, nbytes: usize) -> Result<Self> {
        Ok(match (device, CUDA_ALLOCATOR.get()) {
            _ if is_fake_mode() => Self::Meta,
            (Device::Cpu, _) => Self::Host(Buffer::new(nbytes)?),
            (Device::Meta, _) => Self::Meta,
            (Device::Cuda(index), Some(allocate)) => Self::Device(allocate(index, nbytes)?),
            (Device::Cuda(_), None) => bail!(
                NotImplemented,
                "no allocator is registered for {device}.\n\
                 CUDA arrives with the feature `cuda-kernels`; make tensors with `Tensor::empty_with`."
            ),
        })
    }

    /// Returns the address of the first byte, through which another library may also write.
    pub(super) fn address(&mut self) -> Result<Option<usize>> {
        match self {
            Self::Host(buffer) => Ok(Some(buffer.bytes_mut().as_mut_ptr().expose_provenance())),
            Self::Device(memory) => memory.address(),
            Self::Meta => Ok(None),
        }
    }

    /// Calls `look` with `nbytes` bytes from `offset` on, fetching them first if they are on a GPU.
    pub fn on_host<T>(
        &self,
        offset: usize,
        nbytes: usize,
        look: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        match self {
            Self::Host(buffer) => look(&buffer.bytes()[span(buffer, offset, nbytes)?]),
            Self::Device(memory) => {
                let mut fetched = Buffer::new(nbytes)?;
                memory.read(offset, fetched.bytes_mut())?;
                look(fetched.bytes())
            }
            Self::Meta => bail!(
                NotImplemented,
                "a meta or fake tensor has no elements to read.\n\
                 Make the tensor on a real device, and outside `fake_mode`."
            ),
        }
    }

    /// Copies `host` over the bytes from `offset` on.
    pub fn write(&mut self, offset: usize, host: &[u8]) -> Result<()> {
        match self {
            Self::Host(buffer) => {
                let span = span(buffer, offset, host.len())?;
                buffer.bytes_mut()[span].copy_from_slice(host);
                Ok(())
            }
            Self::Device(memory) => memory.write(offset, host),
            Self::Meta => Ok(()),
        }
    }
}

fn span(buffer: &Buffer, offset: usize, nbytes: usize) -> Result<std::ops::Range<usize>> {
    let (end, len) = (offset.saturating_add(nbytes), buffer.bytes().len());
    if end > len {
        bail!(
            Index,
            "bytes {offset}..{end} lie outside a storage of {len} bytes."
        );
    }
    Ok(offset..end)
}
