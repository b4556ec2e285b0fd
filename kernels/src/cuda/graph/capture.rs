//! A capture under way on this thread, and the places where it changes what the library does.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::HELPERS;
use super::checks::Checks;
use crate::cache::{Block, Spares, size_class};
use crate::cuda::backend::driver;
use crate::cuda::buffer::Allocation;
use crate::cuda::driver::StreamId;
use crate::cuda::stream::running_stream;
use crate::cuda::{DevicePointer, Grid, Kernel, Stream, on_device};
use crate::{Error, ErrorKind, Result, ensure};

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

thread_local! {
    static STREAM: Cell<Option<StreamId>> = const { Cell::new(None) };
    pub(super) static GATHERED: RefCell<Gathered> = RefCell::default();
}

/// Sends this thread's work to `stream`, which is being captured, or with `None` where it belongs.
pub(super) fn divert(stream: Option<StreamId>) {
    STREAM.set(stream);
}

/// Returns whether this thread is capturing a [`Graph`](super::Graph).
pub fn is_capturing() -> bool {
    STREAM.get().is_some()
}

/// Explains that what is `being_done` cannot be part of a graph.
pub fn refusal(being_done: &str) -> Error {
    let message = format!(
        "{being_done} cannot be captured: a graph repeats kernels, and nothing that the host does.\n\
         Do it before the capture, or between replays."
    );
    Error::new(ErrorKind::Runtime, message)
}

/// Returns the stream that takes the work meant for `stream`.
pub fn stand_in(stream: Stream) -> Result<Stream> {
    let Some(id) = STREAM.get() else {
        return Ok(stream);
    };
    ensure!(
        id.device == stream.device(),
        Runtime,
        "a graph of cuda:{} cannot capture work on cuda:{}.\nCapture a graph for each device.",
        id.device,
        stream.device()
    );
    Ok(Stream {
        id,
        is_captured: true,
        ..stream
    })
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

/// Returns `fresh()`, unless a capture on `device` has memory to spare.
pub fn allocate(
    device: usize,
    nbytes: usize,
    fresh: impl FnOnce() -> Result<Allocation>,
) -> Result<Allocation> {
    if STREAM.get().is_none_or(|stream| stream.device != device) {
        return fresh();
    }
    let size = if driver()?.checks_memory() {
        nbytes
    } else {
        size_class(nbytes).max(nbytes)
    };
    let spare = GATHERED.with_borrow_mut(|gathered| {
        let spare = gathered
            .spares
            .take(size, 0)
            .filter(|spare| spare.size == size)?;
        Some(gathered.memory[&spare.memory].share())
    });
    if let Some(spare) = spare {
        return Ok(spare);
    }
    let allocation = fresh()?;
    keep(&allocation);
    GATHERED.with_borrow_mut(|gathered| gathered.sizes.insert(allocation.id(), size));
    Ok(allocation)
}

/// Notes that a buffer has no more use for its memory.
pub fn recycle(allocation: &Allocation) {
    if is_capturing() {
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
    let (from, grid) = (upload(device, bytes)?, Grid::covering(bytes.len(), 256)?);
    // SAFETY: these are the kernel's parameters, and both ends hold that many bytes.
    on_device(device, || unsafe {
        COPY_CONSTANT.launch(&[], grid, &[&to, &from, &(bytes.len() as u64)])
    })
}
