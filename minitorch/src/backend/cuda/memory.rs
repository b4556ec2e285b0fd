//! A GPU's memory as a tensor's storage.

use minitorch_kernels::RangeCheck;
use minitorch_kernels::cuda::{self, DeviceBuffer};
use minitorch_kernels::work::Dense;

use crate::storage::{Data, DeviceMemory, Storage};
use crate::{DType, Device, Result};

impl DeviceMemory for DeviceBuffer {
    fn read(&self, offset: usize, host: &mut [u8]) -> Result<()> {
        DeviceBuffer::read(self, offset, host)
    }

    fn write(&mut self, offset: usize, host: &[u8]) -> Result<()> {
        DeviceBuffer::write(self, offset, host)
    }

    fn address(&self) -> Result<Option<usize>> {
        let pointer = cuda::on_device(self.device(), || self.pointer(DType::U8, 0))?;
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

impl From<DeviceBuffer> for Storage {
    /// Takes the buffer over, without copying it.
    fn from(buffer: DeviceBuffer) -> Self {
        let device = Device::Cuda(buffer.device());
        let nbytes = buffer.nbytes();
        let foreign_address = buffer.foreign_address();
        let storage = Self::holding(Data::Device(Box::new(buffer)), device, nbytes);
        match foreign_address {
            Some(address) => storage.borrowed_from(address as usize),
            None => storage,
        }
    }
}
