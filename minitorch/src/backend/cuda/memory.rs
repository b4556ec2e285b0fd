//! A GPU's memory as a tensor's storage.

use std::any::Any;

use minitorch_kernels::cuda::{self, DeviceBuffer};

use crate::ops::launch::KernelMemory;
use crate::storage::{Data, DeviceMemory, Storage};
use crate::{DType, Device, Result};

/// The buffer of a storage on a GPU.
///
/// Whoever has a `&mut DeviceBuffer` can put another buffer in its place, and so free the memory.
/// A kernel therefore writes through a second handle, and never gets `buffer` itself.
pub(super) struct CudaMemory {
    buffer: DeviceBuffer,
    lent: Option<DeviceBuffer>,
}

impl CudaMemory {
    pub fn new(buffer: DeviceBuffer) -> Self {
        Self { buffer, lent: None }
    }
}

impl DeviceMemory for CudaMemory {
    fn read(&self, offset: usize, host: &mut [u8]) -> Result<()> {
        self.buffer.read(offset, host)
    }

    fn write(&mut self, offset: usize, host: &[u8]) -> Result<()> {
        self.buffer.write(offset, host)
    }

    fn address(&self) -> Result<Option<usize>> {
        let buffer = &self.buffer;
        let pointer = cuda::on_device(buffer.device(), || buffer.pointer(DType::U8, 0))?;
        Ok(Some(pointer as usize))
    }

    fn for_observers(&self) -> Option<&dyn Any> {
        Some(&self.buffer)
    }
}

impl KernelMemory for DeviceBuffer {
    fn of(data: &Data) -> Option<&Self> {
        Some(&CudaMemory::of(data)?.buffer)
    }

    fn of_mut(data: &mut Data) -> Option<&mut Self> {
        let memory = CudaMemory::of_mut(data)?;
        Some(memory.lent.insert(memory.buffer.share()))
    }
}

impl From<DeviceBuffer> for Storage {
    /// Takes the buffer over, without copying it.
    fn from(buffer: DeviceBuffer) -> Self {
        let device = Device::Cuda(buffer.device());
        let nbytes = buffer.nbytes();
        let foreign_address = buffer.foreign_address();
        let data = Data::Device(Box::new(CudaMemory::new(buffer)));
        let storage = Self::holding(data, device, nbytes);
        match foreign_address {
            Some(address) => storage.borrowed_from(address as usize),
            None => storage,
        }
    }
}
