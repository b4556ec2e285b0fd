//! Streams: queues of work that run in order, and independently of one another.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock};

use super::backend::driver;
use super::driver::{MAX_DEVICES, StreamId, hooks};
use super::{Event, lock, properties, set_device, synchronize};
use crate::Result;

/// How many streams a device has, the default one included.
pub(super) const STREAMS: usize = 32;

/// A device's streams. As in PyTorch, they are created on demand, reused and never destroyed, so
/// a [`Stream`] is a plain value that cannot dangle.
struct Pool {
    streams: [OnceLock<StreamId>; STREAMS],
    handed_out: AtomicUsize,
    has_side_streams: AtomicBool,
}

static POOLS: [Pool; MAX_DEVICES] = [const {
    Pool {
        streams: [const { OnceLock::new() }; STREAMS],
        handed_out: AtomicUsize::new(0),
        has_side_streams: AtomicBool::new(false),
    }
}; MAX_DEVICES];

thread_local! {
    /// The position in each device's pool of this thread's current stream.
    static CURRENT: [Cell<u8>; MAX_DEVICES] = const { [const { Cell::new(0) }; MAX_DEVICES] };
}

/// A queue of work on one device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stream {
    pub(super) id: StreamId,
    /// The position in the device's pool. The default stream is 0.
    pub(super) index: usize,
    /// Whether it [stands in](hooks::stand_in) for that stream, and only writes work down.
    pub(super) is_stand_in: bool,
}

impl Stream {
    /// Returns a stream other than the default one. A device has 31, handed out in turn.
    ///
    /// The first call for a device waits for the work queued on it so far.
    pub fn new(device: usize) -> Result<Self> {
        let turn = pool(device)?.handed_out.fetch_add(1, SeqCst);
        Self::from_pool(device, 1 + turn % (STREAMS - 1))
    }

    /// Returns the stream on which every thread starts.
    pub fn default_of(device: usize) -> Result<Self> {
        Self::from_pool(device, 0)
    }

    pub(super) fn from_pool(device: usize, index: usize) -> Result<Self> {
        let pool = pool(device)?;
        if let Some(&id) = pool.streams[index].get() {
            return Ok(Self {
                id,
                index,
                is_stand_in: false,
            });
        }
        static CREATING: Mutex<()> = Mutex::new(());
        let _one_at_a_time = lock(&CREATING);
        if index > 0 && !pool.has_side_streams.swap(true, SeqCst) {
            // Buffers from before now have no event to say when their memory becomes theirs. If
            // the wait is refused, as it is during a capture, the next call must wait in its place.
            synchronize(device).inspect_err(|_| pool.has_side_streams.store(false, SeqCst))?;
        }
        let id = match pool.streams[index].get() {
            Some(&id) => id,
            None => driver()?.create_stream(device)?,
        };
        Ok(Self {
            id: *pool.streams[index].get_or_init(|| id),
            index,
            is_stand_in: false,
        })
    }

    /// Returns whether this stream's device has ever used more than its default stream.
    pub(super) fn has_siblings(&self) -> bool {
        POOLS[self.device()].has_side_streams.load(SeqCst)
    }

    /// Returns the device that runs this stream's work.
    pub fn device(&self) -> usize {
        self.id.device
    }

    /// Waits for the work queued on this stream so far, and reports its faults.
    pub fn synchronize(&self) -> Result<()> {
        self.permit("waiting for a stream")?;
        driver()?.synchronize_stream(self.id)?;
        hooks::after_wait(|stream| stream == self.id)
    }

    /// Returns an event that happens when the work queued on this stream so far is done.
    pub fn record_event(&self) -> Result<Event> {
        self.permit("recording an event")?;
        Ok(Event {
            id: driver()?.record_event(self.id)?,
        })
    }

    /// Holds back work queued on this stream from now on until `event`. The host does not wait.
    pub fn wait_event(&self, event: &Event) -> Result<()> {
        self.permit("waiting for an event")?;
        driver()?.wait_event(self.id, event.id)
    }

    /// Fails if this stream is a stand-in, which takes kernels but not what is `being_done`.
    pub(super) fn permit(&self, being_done: &str) -> Result<()> {
        if self.is_stand_in {
            hooks::permit(being_done)?;
        }
        Ok(())
    }
}

fn pool(device: usize) -> Result<&'static Pool> {
    properties(device)?;
    Ok(&POOLS[device])
}

/// Returns the stream on which this thread queues its work for `device`.
pub fn current_stream(device: usize) -> Result<Stream> {
    let running = running_stream(device)?;
    let Some(id) = hooks::stand_in(device)? else {
        return Ok(running);
    };
    Ok(Stream {
        id,
        index: running.index,
        is_stand_in: true,
    })
}

/// Returns what [`current_stream`] would if no other stream stood in for it.
pub(super) fn running_stream(device: usize) -> Result<Stream> {
    let index = CURRENT.with(|current| current.get(device).map_or(0, Cell::get));
    Stream::from_pool(device, index.into())
}

/// Makes `stream` this thread's current stream on its device, and that device the current one.
/// The current streams of other devices stay as they are.
pub fn set_stream(stream: &Stream) {
    set_device(stream.device()).expect("a stream's device exists");
    CURRENT.with(|current| current[stream.device()].set(stream.index as u8));
}
