//! A capture under way on this thread, and the places where it changes what the library does.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::verdicts::Checks;
use crate::Result;
use crate::cache::{Block, Spares, size_class};
use crate::cuda::backend::driver;
use crate::cuda::buffer::Allocation;
use crate::cuda::driver::StreamId;
use crate::cuda::kernel::source;
use crate::cuda::stream::running_stream;
use crate::cuda::{DevicePointer, Grid, Kernel, Source, on_device};

pub(super) const HELPERS: Source = source!("graph" / "helpers.cu");

static COPY_CONSTANT: Kernel = Kernel::new(HELPERS, "copy_constant");

/// What a capture has gathered so far.
#[derive(Default)]
pub(super) struct Gathered {
    /// A share in all the memory whose address the graph has seen, by its id.
    pub memory: HashMap<usize, Allocation>,
    /// The sizes of those that were allocated during the capture, by their ids.
    sizes: HashMap<usize, usize>,
    /// Those of them that have been freed. Later work in this graph may use them, and nothing else.
    spares: Spares<usize>,
    pub checks: Option<Checks>,
}

impl Gathered {
    fn take_spare(&mut self, size: usize) -> Option<Allocation> {
        let spare = self.spares.take(size, 0)?;
        (spare.size == size).then(|| self.memory[&spare.memory].share())
    }
}

thread_local! {
    static STREAM: Cell<Option<StreamId>> = const { Cell::new(None) };
    pub(super) static GATHERED: RefCell<Gathered> = RefCell::default();
}

/// Sends this thread's work to `stream`, which is being captured, or with `None` where it belongs.
pub(super) fn divert(stream: Option<StreamId>) {
    STREAM.set(stream);
}

/// Returns the stream that this thread is capturing.
pub(super) fn stream() -> Option<StreamId> {
    STREAM.get()
}

/// Returns whether this thread is capturing a [`Graph`](super::Graph).
pub fn is_capturing() -> bool {
    STREAM.get().is_some()
}

/// Gives the graph a share in memory that one of its kernels is about to be told of.
pub fn keep(allocation: &Allocation) {
    GATHERED.with_borrow_mut(|gathered| {
        gathered
            .memory
            .entry(allocation.id())
            .or_insert_with(|| allocation.share());
    });
}

/// Allocates memory that the graph keeps, or returns `None` if no capture is under way on `device`.
pub fn allocate(device: usize, nbytes: usize) -> Result<Option<Allocation>> {
    if stream().is_none_or(|stream| stream.device != device) {
        return Ok(None);
    }
    let size = if driver()?.checks_memory() {
        nbytes
    } else {
        size_class(nbytes).max(nbytes)
    };
    if let Some(spare) = GATHERED.with_borrow_mut(|gathered| gathered.take_spare(size)) {
        return Ok(Some(spare));
    }
    let allocation = Allocation::on(running_stream(device)?, nbytes)?;
    keep(&allocation);
    GATHERED.with_borrow_mut(|gathered| gathered.sizes.insert(allocation.id(), size));
    Ok(Some(allocation))
}

/// Notes that a buffer has no more use for its memory.
pub fn recycle(allocation: &Allocation) {
    // One share is the graph's, and one is about to go. Any more are other buffers'.
    if !is_capturing() || allocation.share_count() > 2 {
        return;
    }
    GATHERED.with_borrow_mut(|gathered| {
        if let Some(&size) = gathered.sizes.get(&allocation.id()) {
            gathered.spares.push(Block {
                memory: allocation.id(),
                size,
                stream: 0,
            });
        }
    });
}

/// Copies `bytes` to `device` now, into memory that the graph keeps and shares with no buffer.
pub(super) fn upload(device: usize, bytes: &[u8]) -> Result<DevicePointer> {
    let stream = running_stream(device)?;
    let allocation = Allocation::on(stream, bytes.len())?;
    keep(&allocation);
    let pointer = allocation.pointer_for(&stream)?;
    allocation.free()?;
    // SAFETY: the memory has room for the bytes, and the graph's share keeps it allocated.
    unsafe { driver()?.copy_to_device(stream.id, bytes, pointer)? };
    Ok(pointer)
}

/// Makes every replay write `bytes` at `to`.
///
/// # Safety
///
/// There is room for them at `to`, in memory on `device` that the graph keeps.
pub unsafe fn write_constant(device: usize, bytes: &[u8], to: DevicePointer) -> Result<()> {
    let from = upload(device, bytes)?;
    let grid = Grid::covering(bytes.len(), 256)?;
    // SAFETY: these are the kernel's parameters, and both ends hold that many bytes.
    on_device(device, || unsafe {
        COPY_CONSTANT.launch(&[], grid, &[&to, &from, &(bytes.len() as u64)])
    })
}
