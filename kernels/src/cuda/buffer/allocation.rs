//! Device memory that knows which streams have used it, and so when it may be freed.
//!
//! Freed memory is handed out again at once, to work queued later on the same stream. Any other
//! stream that uses it must therefore start after the allocation and finish before the free.
//! PyTorch leaves that to `Tensor.record_stream`; here it cannot be forgotten.

use std::any::Any;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex};

use super::cache::Cached;
use crate::Result;
use crate::cuda::backend::driver;
use crate::cuda::graph::capture;
use crate::cuda::stream::{STREAMS, running_stream};
use crate::cuda::{DevicePointer, Event, Stream, lock};

/// What `cudaMalloc` returns: memory that stays allocated until someone calls `free`.
///
/// A graph that uses the memory takes a [share](Self::share) in it, and frees that in its turn.
#[derive(Debug)]
pub struct Allocation(ManuallyDrop<Arc<Shared>>);

#[derive(Debug)]
struct Shared {
    pointer: DevicePointer,
    origin: Origin,
    /// The stream that allocated the memory, and will free it.
    home: Stream,
    /// When the memory became ours. A device that has only one stream needs none.
    ready: Option<Event>,
    /// A bit for each other stream that has used the memory.
    visitors: Mutex<u32>,
}

#[derive(Debug)]
enum Origin {
    Cached(Cached),
    /// Another library's memory, which lives as long as this owner.
    Foreign(Box<dyn Any + Send + Sync>),
}

impl Allocation {
    /// Allocates more than 0 bytes on `device`'s current stream.
    pub fn new(device: usize, nbytes: usize) -> Result<Self> {
        capture::allocate(device, nbytes, || Self::on(running_stream(device)?, nbytes))
    }

    /// Allocates on a stream that is running, and not being captured.
    pub fn on(home: Stream, nbytes: usize) -> Result<Self> {
        let (cached, pointer) = Cached::new(home, nbytes)?;
        Self::adopt(home, pointer, Origin::Cached(cached))
    }

    /// Stands for memory that `owner` keeps alive.
    pub fn foreign(
        device: usize,
        pointer: DevicePointer,
        owner: Box<dyn Any + Send + Sync>,
    ) -> Result<Self> {
        Self::adopt(running_stream(device)?, pointer, Origin::Foreign(owner))
    }

    fn adopt(home: Stream, pointer: DevicePointer, origin: Origin) -> Result<Self> {
        let ready = home
            .has_siblings()
            .then(|| home.record_event())
            .transpose()?;
        let shared = Shared {
            pointer,
            origin,
            home,
            ready,
            visitors: Mutex::new(0),
        };
        Ok(Self(ManuallyDrop::new(Arc::new(shared))))
    }

    /// Returns another handle to the memory, which stays allocated until both are freed.
    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }

    /// Returns the first byte's address, if the memory is another library's.
    pub fn foreign_address(&self) -> Option<DevicePointer> {
        matches!(self.0.origin, Origin::Foreign(_)).then_some(self.0.pointer)
    }

    /// Returns what tells this memory from any other that is allocated.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Returns the first byte's address, for work that is about to be queued on `stream`.
    pub fn pointer_for(&self, stream: &Stream) -> Result<DevicePointer> {
        let Shared {
            pointer,
            home,
            ready,
            visitors,
            ..
        } = &**self.0;
        if stream.is_captured {
            capture::keep(self);
        } else if stream != home {
            let mut visitors = lock(visitors);
            if let Some(ready) = ready
                .as_ref()
                .filter(|_| *visitors >> stream.index & 1 == 0)
            {
                stream.wait_event(ready)?;
            }
            *visitors |= 1 << stream.index;
        }
        Ok(*pointer)
    }

    /// Gives the memory back once all the work queued on it is done. The host does not wait, unless
    /// the memory is another library's. A fault that it meets then is also left for the next wait.
    pub fn free(self) -> Result<()> {
        capture::recycle(&self);
        let Some(shared) = Arc::into_inner(ManuallyDrop::into_inner(self.0)) else {
            return Ok(());
        };
        let (home, visitors) = (shared.home, *lock(&shared.visitors));
        for index in (0..STREAMS).filter(|index| visitors >> index & 1 == 1) {
            let last_use = Stream::from_pool(home.device(), index)?.record_event()?;
            home.wait_event(&last_use)?;
        }
        match shared.origin {
            Origin::Cached(block) => block.release(home.device()),
            // Its owner knows nothing of our streams, and may use it again at once.
            Origin::Foreign(_owner) => {
                let done = home.record_event()?;
                driver()?.synchronize_event_keeping_fault(done.id)
            }
        }
    }
}
