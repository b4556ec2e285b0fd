//! Device memory that knows which streams have used it, and so when it may be freed.
//!
//! Freed memory is handed out again at once, to work queued later on the same stream. Any other
//! stream that uses it must therefore start after the allocation and finish before the free.
//! PyTorch leaves that to `Tensor.record_stream`; here it cannot be forgotten.

use std::any::Any;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, OnceLock};

use super::cache::Cached;
use crate::Result;
use crate::cuda::backend::driver;
use crate::cuda::stream::{STREAMS, running_stream};
use crate::cuda::{DevicePointer, Event, Stream, lock};

/// What `cudaMalloc` returns: memory that stays allocated until someone calls `free`.
///
/// Whatever may use it after its buffer has gone takes a [share](Self::share), and frees that.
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
    /// Bit `stream.index` is set for each other stream that has used the memory: each *visitor*.
    visitors: Mutex<u32>,
}

#[derive(Debug)]
enum Origin {
    Cached(Cached),
    /// Another library's memory, which lives as long as this owner.
    Foreign(Box<dyn Any + Send + Sync>),
}

/// What device memory asks of the layer whose stream [stands in](crate::cuda::driver::hooks) for
/// the current one.
pub trait AllocationHooks: Sync {
    /// Serves a request, or returns `None` if no stream stands in on `device` for this thread.
    fn allocate(&self, device: usize, nbytes: usize) -> Result<Option<Allocation>>;

    /// Hears that work on the stand-in will use the memory.
    fn used(&self, allocation: &Allocation);

    /// Hears that a handle to the memory is about to be freed.
    fn freed(&self, allocation: &Allocation);

    /// Queues a copy of `bytes` on the stand-in.
    ///
    /// # Safety
    ///
    /// There is room for them at `to`, in memory on `device` that has been [`used`](Self::used).
    unsafe fn write(&self, device: usize, bytes: &[u8], to: DevicePointer) -> Result<()>;
}

static HOOKS: OnceLock<&dyn AllocationHooks> = OnceLock::new();

/// Installs the hooks for good. Only the first call counts.
pub fn install_hooks(hooks: &'static dyn AllocationHooks) {
    HOOKS.get_or_init(|| hooks);
}

/// Returns the hooks if `stream` is a stand-in.
pub(super) fn hooks_of(stream: &Stream) -> Option<&'static dyn AllocationHooks> {
    HOOKS.get().copied().filter(|_| stream.is_stand_in)
}

impl Allocation {
    /// Allocates more than 0 bytes on `device`'s current stream.
    pub fn new(device: usize, nbytes: usize) -> Result<Self> {
        if let Some(hooks) = HOOKS.get()
            && let Some(allocation) = hooks.allocate(device, nbytes)?
        {
            return Ok(allocation);
        }
        Self::on(running_stream(device)?, nbytes)
    }

    /// Allocates on a stream that is running, and no stand-in.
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
        let ready = if home.has_siblings() {
            Some(home.record_event()?)
        } else {
            None
        };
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

    /// Returns how many handles to the memory there are.
    pub fn share_count(&self) -> usize {
        Arc::strong_count(&self.0)
    }

    /// Returns what tells this memory from any other that is allocated.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Returns the first byte's address, for work that is about to be queued on `stream`.
    pub fn pointer_for(&self, stream: &Stream) -> Result<DevicePointer> {
        if let Some(hooks) = hooks_of(stream) {
            hooks.used(self);
        } else if *stream != self.0.home {
            self.0.admit(stream)?;
        }
        Ok(self.0.pointer)
    }

    /// Returns whether `stream` is not the one that allocated the memory, and has used it.
    pub fn has_visitor(&self, stream: &Stream) -> bool {
        stream.device() == self.0.home.device() && *lock(&self.0.visitors) >> stream.index & 1 == 1
    }

    /// Gives the memory back once all the work queued on it is done. The host does not wait, unless
    /// the memory is another library's. A fault that it meets then is also left for the next wait.
    pub fn free(self) -> Result<()> {
        if let Some(hooks) = HOOKS.get() {
            hooks.freed(&self);
        }
        let Some(shared) = Arc::into_inner(ManuallyDrop::into_inner(self.0)) else {
            return Ok(());
        };
        let home = shared.home;
        if *lock(&shared.visitors) != 0 {
            shared.wait_for_visitors()?;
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

impl Shared {
    /// Prepares for work on `stream`, another stream of the same device as `home`.
    ///
    /// That work must not start before the event `ready`, if there is one, because until then the
    /// memory's previous owner may still use it. One wait for each stream is enough. `stream` is
    /// added to `visitors`. The host does not wait.
    fn admit(&self, stream: &Stream) -> Result<()> {
        // exercise: cuda-kernels/admit
        let mut visitors = lock(&self.visitors);
        let bit = 1 << stream.index;
        let is_first_visit = *visitors & bit == 0;
        if is_first_visit && let Some(ready) = &self.ready {
            stream.wait_event(ready)?;
        }
        *visitors |= bit;
        Ok(())
        // end exercise
    }

    /// Holds back later work on `home` until all the work now queued on every visitor is done.
    ///
    /// `Stream::from_pool(device, index)` returns a stream, for an index below `STREAMS`. The host
    /// does not wait, and `home` does not wait for a stream that is no visitor.
    fn wait_for_visitors(&self) -> Result<()> {
        // exercise: cuda-kernels/visitors
        let visitors = *lock(&self.visitors);
        for index in 0..STREAMS {
            if visitors >> index & 1 == 1 {
                let visitor = Stream::from_pool(self.home.device(), index)?;
                let last_use = visitor.record_event()?;
                self.home.wait_event(&last_use)?;
            }
        }
        Ok(())
        // end exercise
    }
}
