//! GPUs: which there are, their streams and events, and their memory as storage.

use minitorch_kernels::RangeCheck;
#[cfg(feature = "guards")]
pub use minitorch_kernels::cuda::on_stream;
use minitorch_kernels::cuda::{self, DeviceBuffer};
pub use minitorch_kernels::cuda::{
    Event, Stream, backend, current_device, current_stream, device_count, memory_allocated,
    on_device, set_device, set_stream, synchronize,
};
#[cfg(feature = "allocator")]
pub use minitorch_kernels::cuda::{Graph, is_capturing};
use minitorch_kernels::work::Dense;

use crate::storage::data::CUDA_ALLOCATOR;
use crate::storage::{Data, DeviceMemory};
use crate::{DType, Result};

/// Returns whether there is a GPU to use. If not, the error of [`device_count`] says why.
pub fn is_available() -> bool {
    device_count().is_ok_and(|count| count > 0)
}

pub(crate) fn register_allocator() {
    CUDA_ALLOCATOR.get_or_init(|| |index, nbytes| Ok(Box::new(DeviceBuffer::new(index, nbytes)?)));
}

impl DeviceMemory for DeviceBuffer {
    fn read(&self, offset: usize, host: &mut [u8]) -> Result<()> {
        DeviceBuffer::read(self, offset, host)
    }

    fn write(&mut self, offset: usize, host: &[u8]) -> Result<()> {
        DeviceBuffer::write(self, offset, host)
    }

    fn address(&self) -> Result<Option<usize>> {
        let pointer = on_device(self.device(), || self.pointer(DType::U8, 0))?;
        Ok(Some(pointer as usize))
    }

    fn is_captured(&self) -> bool {
        cuda::is_capturing()
    }

    fn check_on_replay(&self, offset: usize, len: usize, check: RangeCheck) -> Result<()> {
        cuda::check_on_replay(
            Dense {
                memory: self,
                dtype: DType::I64,
                offset,
            },
            len,
            check,
        )
    }
}

impl From<DeviceBuffer> for crate::storage::Storage {
    /// Takes the buffer over, without copying it.
    fn from(buffer: DeviceBuffer) -> Self {
        let device = crate::Device::Cuda(buffer.device());
        let nbytes = buffer.nbytes();
        let foreign_address = buffer.foreign_address();
        let storage = Self::holding(Data::Device(Box::new(buffer)), device, nbytes);
        match foreign_address {
            Some(address) => storage.borrowed_from(address as usize),
            None => storage,
        }
    }
}
