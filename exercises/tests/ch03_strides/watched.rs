//! Memory that is read by copying, as a GPU's is, and that notes each copy.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use minitorch::Result;
use minitorch::storage::{Buffer, DeviceMemory};

use super::*;

struct Watched {
    buffer: Buffer,
    fetches: Arc<Mutex<Vec<Range<usize>>>>,
}

impl DeviceMemory for Watched {
    fn read(&self, offset: usize, host: &mut [u8]) -> Result<()> {
        let bytes = offset..offset + host.len();
        self.fetches.lock().unwrap().push(bytes);
        DeviceMemory::read(&self.buffer, offset, host)
    }

    fn write(&mut self, offset: usize, host: &[u8]) -> Result<()> {
        DeviceMemory::write(&mut self.buffer, offset, host)
    }
}

/// Gives `body` a tensor with `layout` over 60 elements of `int32`, and returns the start and the
/// end of each range of bytes that it fetched.
pub fn fetched_by(layout: &Layout, body: impl FnOnce(&Tensor)) -> Vec<(usize, usize)> {
    let values: Vec<_> = (0..60).map(number_at).collect();
    let fetches = Arc::default();
    let memory = Watched {
        buffer: encode(&values, DType::I32).unwrap(),
        fetches: Arc::clone(&fetches),
    };
    let storage = Storage::from_memory(Box::new(memory), 240);
    body(&Tensor::from_storage(storage, layout.clone(), DType::I32).unwrap());
    let fetches = fetches.lock().unwrap();
    fetches.iter().map(|it| (it.start, it.end)).collect()
}
