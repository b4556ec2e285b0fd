//! Counts what a launch asks of a GPU's memory system, line by line, with no clock involved.

mod counts;
mod picture;
mod table;
mod tracer;
mod warp_access;

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

pub use counts::{Counts, Traffic};
pub(crate) use tracer::Tracer;
pub use warp_access::{Operation, Space, WarpAccess};

use crate::device::finish_own_work;
use crate::{Launch, Line, Result, lock};

/// The counts of one launch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// The kernel's name.
    pub kernel: String,
    /// Its grid and block.
    pub launch: Launch,
    /// The sum over all lines.
    pub total: Counts,
    /// Each line that has any count, in order.
    pub lines: Vec<LineProfile>,
}

/// The counts of one line of source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LineProfile {
    /// The line.
    pub line: Line,
    /// Its counts, over all warps.
    pub counts: Counts,
    /// For each of its loads, stores and atomics, the first of the costliest requests.
    pub accesses: Vec<WarpAccess>,
}

/// Runs `work`, waits for all that this thread has queued, and returns what `work` did with the
/// profile of each launch that it made, in the order in which they ran.
pub fn profile<T>(work: impl FnOnce() -> T) -> Result<(T, Vec<Profile>)> {
    struct Restore(Option<Recorder>);
    impl Drop for Restore {
        fn drop(&mut self) {
            RECORDER.set(self.0.take());
        }
    }

    let recorder = Recorder::default();
    let _restore = Restore(RECORDER.replace(Some(recorder.clone())));
    let result = work();
    finish_own_work(|_| true)?;
    Ok((result, std::mem::take(&mut lock(&recorder.0))))
}

/// Collects profiles for one call of [`profile`].
#[derive(Clone, Default)]
pub(crate) struct Recorder(Arc<Mutex<Vec<Profile>>>);

thread_local! {
    static RECORDER: RefCell<Option<Recorder>> = const { RefCell::new(None) };
}

impl Recorder {
    pub fn current() -> Option<Self> {
        RECORDER
            .try_with(|recorder| recorder.borrow().clone())
            .ok()
            .flatten()
    }

    pub fn add(&self, profile: Profile) {
        lock(&self.0).push(profile);
    }
}
