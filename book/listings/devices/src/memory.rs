//! The toy's memory, and what the library may ask of the device.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use minitorch::backend::{DeviceInterface, DeviceMemory};
use minitorch::memory::Stats;
use minitorch::{Result, bail, ensure};

const DEVICES: usize = 2;

/// How many bytes each device holds.
static ALLOCATED: [AtomicUsize; DEVICES] = [const { AtomicUsize::new(0) }; DEVICES];

pub struct Toy;

// ANCHOR: interface
impl DeviceInterface for Toy {
    fn allocate(&self, index: usize, nbytes: usize) -> Result<Box<dyn DeviceMemory>> {
        Ok(Box::new(ToyMemory::new(index, nbytes)?))
    }

    fn device_count(&self) -> usize {
        DEVICES
    }

    fn memory_stats(&self, index: usize) -> Result<Stats> {
        let mut stats = Stats::default();
        stats.allocated = allocated(index)?.load(Relaxed);
        Ok(stats)
    }
}
// ANCHOR_END: interface

fn allocated(index: usize) -> Result<&'static AtomicUsize> {
    match ALLOCATED.get(index) {
        Some(count) => Ok(count),
        None => bail!(
            Runtime,
            "there is no toy:{index}.\nExpected toy:0 or toy:1."
        ),
    }
}

/// It keeps every bit inverted, so a CPU kernel that was given these bytes would get wrong results.
pub struct ToyMemory {
    inverted: Vec<u8>,
    allocated: &'static AtomicUsize,
}

impl ToyMemory {
    fn new(index: usize, nbytes: usize) -> Result<Self> {
        let allocated = allocated(index)?;
        let inverted = vec![0; nbytes];
        allocated.fetch_add(nbytes, Relaxed);
        Ok(Self {
            inverted,
            allocated,
        })
    }

    /// Returns the `float32` at a position.
    pub fn get(&self, position: usize) -> Result<f32> {
        let mut bytes = [0; 4];
        self.read(4 * position, &mut bytes)?;
        Ok(f32::from_ne_bytes(bytes))
    }

    pub fn set(&mut self, position: usize, value: f32) -> Result<()> {
        self.write(4 * position, &value.to_ne_bytes())
    }

    fn range(&self, offset: usize, len: usize) -> Result<Range<usize>> {
        let end = offset.saturating_add(len);
        let nbytes = self.inverted.len();
        ensure!(
            end <= nbytes,
            Index,
            "bytes {offset}..{end} lie outside a storage of {nbytes} bytes."
        );
        Ok(offset..end)
    }
}

// ANCHOR: memory
impl DeviceMemory for ToyMemory {
    fn read(&self, offset: usize, host: &mut [u8]) -> Result<()> {
        let range = self.range(offset, host.len())?;
        for (to, from) in host.iter_mut().zip(&self.inverted[range]) {
            *to = !from;
        }
        Ok(())
    }

    fn write(&mut self, offset: usize, host: &[u8]) -> Result<()> {
        let range = self.range(offset, host.len())?;
        for (to, from) in self.inverted[range].iter_mut().zip(host) {
            *to = !from;
        }
        Ok(())
    }
}
// ANCHOR_END: memory

impl Drop for ToyMemory {
    fn drop(&mut self) {
        self.allocated.fetch_sub(self.inverted.len(), Relaxed);
    }
}
