//! Graphs: many launches written down once, and queued again with one call.

mod capture;
mod checks;
mod recording;
mod verdicts;
mod watcher;

use std::sync::{Arc, Mutex, MutexGuard};

pub use capture::is_capturing;

use self::capture::GATHERED;
use self::recording::Recording;
use self::watcher::Watcher;
use super::backend::driver;
use super::buffer::Allocation;
use super::driver::{MAX_DEVICES, StreamId};
use super::stream::running_stream;
use super::{current_stream, lock, properties};
use crate::Result;
use crate::observer::observe;

/// Kernels with their arguments, ready to be queued together.
///
/// The arguments include addresses, so a replay reads and writes the very buffers that the capture
/// did. The graph keeps all that memory for as long as it lives, even if the buffers are dropped.
pub struct Graph(Arc<Recording>);

impl Graph {
    /// Calls `work`, and writes down the kernels that it launches on `device` from this thread,
    /// instead of running them. Returns the graph, and what `work` returned.
    ///
    /// What `work` computes has no values until the first replay. What it does on the host is done
    /// once, now, and the numbers that it passes to kernels are the same in every replay. Reading
    /// from the device, waiting for it, events, random numbers and other devices are errors.
    pub fn capture<T>(device: usize, work: impl FnOnce() -> Result<T>) -> Result<(Self, T)> {
        current_stream(device)?.permit("capturing another graph")?;
        Watcher::install();
        let mut session = Session::begin(device)?;
        let result = observe(&Watcher, work)?;
        let graph = Self(Arc::new(session.end()?));
        // Its constants must have arrived, whichever stream replays it.
        driver()?.synchronize_stream(session.running)?;
        Ok((graph, result))
    }

    /// Queues the kernels on the current stream of the graph's device.
    ///
    /// A wrong index, class or integer divisor is reported by this thread's next call that waits
    /// for that stream.
    pub fn replay(&self) -> Result<()> {
        let Recording {
            device,
            id,
            memory,
            checks,
        } = &*self.0;
        let stream = current_stream(*device)?;
        stream.permit("replaying another graph")?;
        for allocation in memory {
            allocation.pointer_for(&stream)?;
        }
        if checks.is_some() {
            checks::expect(stream.id, &self.0);
        }
        // SAFETY: all the memory that its kernels use is allocated, and knows of this stream.
        unsafe { driver()?.launch_graph(stream.id, id.expect("the capture succeeded")) }
    }
}

impl std::fmt::Debug for Graph {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Graph")
            .field("device", &self.0.device)
            .finish_non_exhaustive()
    }
}

/// A capture under way. Dropping it ends the capture, however the work ended.
struct Session {
    /// The stream that a device keeps for captures. Its lock lets them run one at a time.
    stream: MutexGuard<'static, Option<StreamId>>,
    /// The thread's current stream, which allocates the graph's memory and copies its constants.
    running: StreamId,
    has_begun: bool,
}

impl Session {
    fn begin(device: usize) -> Result<Self> {
        static STREAMS: [Mutex<Option<StreamId>>; MAX_DEVICES] =
            [const { Mutex::new(None) }; MAX_DEVICES];
        let driver = driver()?;
        let running = running_stream(device)?;
        let mut session = Self {
            stream: lock(&STREAMS[device]),
            running: running.id,
            has_begun: false,
        };
        let stream = match *session.stream {
            Some(stream) => stream,
            None => driver.create_stream(device)?,
        };
        *session.stream = Some(stream);
        if let Some(cublas) = driver.cublas() {
            // Left to itself, cuBLAS would allocate scratch memory in every replay. These are the
            // sizes that it takes by default, so it chooses the same kernels as outside a graph.
            let nbytes = if properties(device)?.capability.0 >= 9 {
                32 << 20
            } else {
                4 << 20
            };
            let scratch = Allocation::on(running, nbytes)?;
            capture::keep(&scratch);
            let pointer = scratch.pointer_for(&running)?;
            scratch.free()?;
            // SAFETY: only this graph's kernels will use the memory, and the graph has a share.
            unsafe { cublas.use_workspace(stream, pointer, nbytes)? };
        }
        driver.begin_capture(stream)?;
        session.has_begun = true;
        capture::divert(Some(stream));
        Ok(session)
    }

    fn end(&mut self) -> Result<Recording> {
        capture::divert(None);
        let gathered = GATHERED.take();
        let mut recording = Recording {
            device: self.running.device,
            id: None,
            memory: gathered.memory.into_values().collect(),
            checks: gathered.checks,
        };
        if std::mem::take(&mut self.has_begun)
            && let Some(stream) = *self.stream
        {
            recording.id = Some(driver()?.end_capture(stream)?);
        }
        Ok(recording)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _unwanted = self.end();
    }
}
