//! A GPU's allocator, events and random numbers.

use std::any::Any;
use std::time::Duration;

use minitorch_kernels::cache::Stats;
use minitorch_kernels::cuda::{self, DeviceBuffer, Event, Generator};

use super::memory::CudaMemory;
use crate::storage::interface::{DeviceEvent, DeviceGenerator, DeviceInterface, DeviceMemory};
use crate::{Result, bail};

pub struct Cuda;

impl DeviceInterface for Cuda {
    fn allocate(&self, index: usize, nbytes: usize) -> Result<Box<dyn DeviceMemory>> {
        let buffer = DeviceBuffer::new(index, nbytes)?;
        Ok(Box::new(CudaMemory::new(buffer)))
    }

    fn device_count(&self) -> usize {
        cuda::device_count().unwrap_or(0)
    }

    fn synchronize(&self, index: usize) -> Result<()> {
        cuda::synchronize(index)
    }

    fn record_event(&self, index: usize) -> Result<Option<Box<dyn DeviceEvent>>> {
        let event = cuda::current_stream(index)?.record_event()?;
        Ok(Some(Box::new(event)))
    }

    fn manual_seed(&self, seed: u64) {
        cuda::manual_seed(seed);
    }

    fn default_generator(&self, index: usize) -> Result<Option<Box<dyn DeviceGenerator>>> {
        Ok(Some(Box::new(Generator::shared(index)?)))
    }

    fn new_generator(&self, index: usize) -> Result<Option<Box<dyn DeviceGenerator>>> {
        cuda::properties(index)?;
        Ok(Some(Box::new(Generator::new(Generator::DEFAULT_SEED))))
    }

    fn memory_stats(&self, index: usize) -> Result<Stats> {
        cuda::memory_stats(index)
    }

    fn reset_peaks(&self, index: usize) -> Result<()> {
        cuda::reset_peaks(index)
    }

    fn empty_cache(&self, index: usize) -> Result<()> {
        cuda::empty_cache(index)
    }

    fn set_cache_limit(&self, index: usize, limit: usize) -> Result<usize> {
        cuda::set_cache_limit(index, limit)
    }
}

impl DeviceEvent for Event {
    fn synchronize(&self) -> Result<()> {
        Event::synchronize(self)
    }

    fn elapsed_since(&self, start: &dyn DeviceEvent) -> Result<Duration> {
        match (start as &dyn Any).downcast_ref() {
            Some(start) => Event::elapsed_since(self, start),
            None => bail!(
                Runtime,
                "cannot time from another device's event to a GPU's.\nRecord both on one device."
            ),
        }
    }
}

impl DeviceGenerator for Generator {
    fn manual_seed(&self, seed: u64) {
        Generator::manual_seed(self, seed);
    }

    fn initial_seed(&self) -> u64 {
        Generator::initial_seed(self)
    }

    fn state(&self) -> Vec<u8> {
        Generator::state(self)
    }

    fn set_state(&self, state: &[u8]) -> Result<()> {
        Generator::set_state(self, state)
    }

    fn serve(&self, body: &mut dyn FnMut()) {
        Generator::serve(self, body);
    }
}
