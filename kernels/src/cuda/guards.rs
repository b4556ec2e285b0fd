//! Working on another stream for a while, and ordering one stream after another.

use super::{Stream, current_stream, on_device, set_stream};
use crate::Result;

/// Runs `work` with `stream` and its device current, and returns its result.
///
/// Afterwards the current device, and the current stream of `stream`'s device, are what they were
/// before, however `work` ends: with a value, an error or a panic. Nothing waits for the work that
/// it queued.
pub fn on_stream<T>(stream: &Stream, work: impl FnOnce() -> Result<T>) -> Result<T> {
    // exercise: guards/stream
    struct StreamGuard {
        previous: Stream,
    }

    impl Drop for StreamGuard {
        fn drop(&mut self) {
            set_stream(&self.previous);
        }
    }

    on_device(stream.device(), || {
        let _guard = StreamGuard {
            previous: current_stream(stream.device())?,
        };
        set_stream(stream);
        work()
    })
    // end exercise
}

impl Stream {
    /// Holds back work queued on this stream from now on until the work queued on `other` so far
    /// is done.
    ///
    /// The host does not wait, and nor does this stream wait for what is queued on `other` later.
    /// `other` may belong to another device.
    pub fn wait_stream(&self, other: &Stream) -> Result<()> {
        // exercise: guards/wait
        let done = other.record_event()?;
        self.wait_event(&done)
        // end exercise
    }
}
