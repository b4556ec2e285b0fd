//! Chapter 24: a profiler, and the caching allocator that it shows the need for.

#[path = "../support/cuda.rs"]
mod gpu;

mod allocate;
mod close_span;
mod collect;
mod evict;
mod finish;
mod flop_counter;
mod mark;
mod open_span;
mod profile;
mod release;
mod retry;
mod reuse;
mod rows;
mod self_time;
mod size_class;
mod timeline;
mod together;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use minitorch::Device;
use minitorch::profiler::log::Log;
use minitorch::profiler::{Interval, Profile, Span};
use minitorch_kernels::cache::{Block, Cache, Spares};

/// The statistics count every thread's tensors, so tests that change or read them take turns.
fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns an empty log that began a second ago, so that none of its times is close to 0.
fn old_log() -> Log {
    // The first use of the dispatcher registers the devices. In a real profile, a call has done that.
    minitorch::dispatcher();
    let mut log = Log::begin();
    log.began -= Duration::from_secs(1);
    log
}

/// Returns an interval from its start and its duration, in microseconds.
fn micros(start: u64, duration: u64) -> Interval {
    Interval {
        start: Duration::from_micros(start),
        duration: Duration::from_micros(duration),
    }
}

/// Returns a span on the CPU, for a test to change further.
fn span(name: &str, depth: usize, on_host: Interval) -> Span {
    let mut log = Log::begin();
    log.open_span(name, Vec::new(), Device::Cpu, false);
    let mut span = log.entries.remove(0).span;
    span.depth = depth;
    span.on_host = on_host;
    span
}

fn profile_of(spans: Vec<Span>) -> Profile {
    let (_, mut profile) = minitorch::profiler::profile(|| Ok(())).expect("nothing fails");
    profile.spans = spans;
    profile
}

/// Returns whether the cache is locked. Printing a `Mutex` tells that without waiting for it.
fn is_locked<M: std::fmt::Debug>(cache: &Cache<M>) -> bool {
    format!("{cache:?}").contains("<locked>")
}

/// Returns spare blocks of these sizes and streams, oldest first. Each one's memory is its position.
fn spares(blocks: &[(usize, usize)]) -> Spares<usize> {
    let mut spares = Spares::new();
    for (memory, &(size, stream)) in blocks.iter().enumerate() {
        spares.push(Block {
            memory,
            size,
            stream,
        });
    }
    spares
}

/// Returns the positions of the blocks that are left, and the count of bytes that was kept.
fn left(mut spares: Spares<usize>) -> (Vec<usize>, usize) {
    let bytes = spares.bytes();
    (
        std::iter::from_fn(|| spares.remove(0))
            .map(|block| block.memory)
            .collect(),
        bytes,
    )
}
