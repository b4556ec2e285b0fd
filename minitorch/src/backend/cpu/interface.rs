//! The CPU's memory and random numbers.

use minitorch_kernels::cache::Stats;
use minitorch_kernels::cpu::{self, Generator};

use crate::Result;
use crate::storage::Buffer;
use crate::storage::cache::HOST_CACHE;
use crate::storage::interface::{DeviceGenerator, DeviceInterface, DeviceMemory};

pub struct Cpu;

impl DeviceInterface for Cpu {
    fn allocate(&self, _index: usize, nbytes: usize) -> Result<Box<dyn DeviceMemory>> {
        Ok(Box::new(Buffer::new(nbytes)?))
    }

    fn manual_seed(&self, seed: u64) {
        cpu::manual_seed(seed);
    }

    fn default_generator(&self, _index: usize) -> Result<Option<Box<dyn DeviceGenerator>>> {
        Ok(Some(Box::new(Generator::shared())))
    }

    fn new_generator(&self, _index: usize) -> Result<Option<Box<dyn DeviceGenerator>>> {
        Ok(Some(Box::new(Generator::new(Generator::DEFAULT_SEED))))
    }

    fn memory_stats(&self, _index: usize) -> Result<Stats> {
        Ok(HOST_CACHE.stats())
    }

    fn reset_peaks(&self, _index: usize) -> Result<()> {
        HOST_CACHE.reset_peaks();
        Ok(())
    }

    fn empty_cache(&self, _index: usize) -> Result<()> {
        HOST_CACHE.empty();
        Ok(())
    }

    fn set_cache_limit(&self, _index: usize, limit: usize) -> Result<usize> {
        Ok(HOST_CACHE.set_limit(limit))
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
