//! A caching allocator, for any kind of memory: the host and each GPU have one.
//!
//! Getting memory from the system is slow, and a training loop asks for the same sizes at every
//! step. So a released block is kept for the next request of its [size class](size_class).

mod classes;
mod spares;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use classes::size_class;
pub use spares::{Block, Spares};

use crate::Result;

/// What an allocator holds, in bytes, and what it has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// What the blocks in use were asked to hold.
    pub allocated: usize,
    /// What has been taken from the system: the blocks in use, and the spare ones.
    pub reserved: usize,
    /// The most that `allocated` has been since the peaks were reset.
    pub peak_allocated: usize,
    /// The most that `reserved` has been since the peaks were reset.
    pub peak_reserved: usize,
    /// How many requests a spare block has served.
    pub hits: u64,
    /// How many requests the system has served.
    pub misses: u64,
}

/// A block in use. [`Cache::release`] takes it back.
#[derive(Debug)]
pub struct Loan<M> {
    block: Block<M>,
    nbytes: usize,
}

impl<M> Loan<M> {
    /// Returns the memory, which has at least as many bytes as were asked for.
    pub fn memory(&mut self) -> &mut M {
        &mut self.block.memory
    }
}

/// Hands out blocks of memory, each owned by an `M`, and keeps those that come back.
#[derive(Debug)]
pub struct Cache<M>(Mutex<State<M>>);

#[derive(Debug)]
struct State<M> {
    spares: Spares<M>,
    limit: usize,
    stats: Stats,
}

impl<M> Cache<M> {
    /// Creates a cache that keeps at most `limit` bytes of spare blocks.
    pub fn new(limit: usize) -> Self {
        Self(Mutex::new(State {
            spares: Spares::new(),
            limit,
            stats: Stats::default(),
        }))
    }

    /// The system is never called under this lock: it is slow, and other threads would wait.
    fn lock(&self) -> MutexGuard<'_, State<M>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lends a block of at least `nbytes`, for work on `stream`. If there is no spare one, it calls
    /// `system` with a size.
    ///
    /// The block's size is the [`size_class`] of `nbytes`. A spare block of that size and stream
    /// counts as a hit. Otherwise the memory comes through `ask_system`, with the cache unlocked,
    /// and counts as a miss. Every field of [`Stats`] is kept right, and a request that fails is
    /// not counted.
    pub fn allocate(
        &self,
        nbytes: usize,
        stream: usize,
        system: impl Fn(usize) -> Result<M>,
    ) -> Result<Loan<M>> {
        // exercise: allocator/allocate
        let size = size_class(nbytes).max(nbytes);
        let mut state = self.lock();
        let block = if let Some(spare) = state.spares.take(size, stream) {
            assert!(
                spare.size >= size,
                "`Spares::take` returned a block that is too small"
            );
            state.stats.hits += 1;
            spare
        } else {
            drop(state);
            let memory = self.ask_system(|| system(size))?;
            state = self.lock();
            state.stats.misses += 1;
            state.stats.reserved += size;
            Block {
                memory,
                size,
                stream,
            }
        };
        let stats = &mut state.stats;
        stats.allocated += nbytes;
        stats.peak_allocated = stats.peak_allocated.max(stats.allocated);
        stats.peak_reserved = stats.peak_reserved.max(stats.reserved);
        Ok(Loan { block, nbytes })
        // end exercise
    }

    /// Returns what `request` gives. If that is an `OutOfMemory` error, the spare blocks may be to
    /// blame: it [empties](Self::empty) the cache, and returns what one more request gives.
    ///
    /// Any other outcome leaves the cache alone.
    fn ask_system(&self, request: impl Fn() -> Result<M>) -> Result<M> {
        // exercise: allocator/retry
        match request() {
            Err(error) if error.kind() == crate::ErrorKind::OutOfMemory => {
                self.empty();
                request()
            }
            outcome => outcome,
        }
        // end exercise
    }

    /// Takes a block back. Work on its own stream may still be queued on it, but no other's.
    ///
    /// The block becomes the newest spare, and then the spares `shrink` to the cache's limit. But a
    /// block that alone is larger than the limit is freed, and the spares stay as they are.
    /// [`Stats`] is kept right, and no block is dropped while the cache is locked.
    pub fn release(&self, Loan { block, nbytes }: Loan<M>) {
        // exercise: allocator/release
        let mut state = self.lock();
        state.stats.allocated -= nbytes;
        let limit = state.limit;
        if block.size > limit {
            // It would push out all the others, and then go itself.
            state.stats.reserved -= block.size;
            drop(state);
        } else {
            state.spares.push(block);
            Self::shrink(state, limit);
        }
        // end exercise
    }

    /// Evicts spare blocks down to `limit` bytes, unlocks the cache, and only then frees them.
    fn shrink(mut state: MutexGuard<'_, State<M>>, limit: usize) {
        let evicted = state.spares.evict(limit);
        state.stats.reserved -= evicted.iter().map(|block| block.size).sum::<usize>();
        drop(state);
    }

    /// Gives every spare block back to the system.
    pub fn empty(&self) {
        Self::shrink(self.lock(), 0);
    }

    /// Keeps at most `limit` bytes of spare blocks from now on, and returns the limit before.
    pub fn set_limit(&self, limit: usize) -> usize {
        let mut state = self.lock();
        let before = std::mem::replace(&mut state.limit, limit);
        Self::shrink(state, limit);
        before
    }

    /// Returns the statistics as they are now.
    pub fn stats(&self) -> Stats {
        self.lock().stats
    }

    /// Lowers the peaks to what is held now.
    pub fn reset_peaks(&self) {
        let stats = &mut self.lock().stats;
        stats.peak_allocated = stats.allocated;
        stats.peak_reserved = stats.reserved;
    }
}
