//! Dividing a kernel among threads: PyTorch's `at::parallel_for`.
//!
//! The library holds locks on storages while a kernel runs. A rayon worker that waits picks up
//! other jobs, and one of those may want the same lock. So kernels have a pool of their own, whose
//! jobs take no such lock, and a kernel that is called on any rayon worker stays on that thread.

mod awake;

use std::num::NonZero;
use std::sync::{LazyLock, Mutex};

pub use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Cpu;

/// The fewest elements of cheap work that repay handing them to another thread.
pub const GRAIN: usize = 1 << 16;

/// More threads than this are a typing mistake.
const MAX_THREADS: usize = 1024;

pub(super) static COUNT: LazyLock<usize> = LazyLock::new(|| {
    let text = std::env::var("RAYON_NUM_THREADS").unwrap_or_default();
    let asked = text.parse().ok();
    let count = asked.or_else(|| std::thread::available_parallelism().ok());
    count.map_or(1, NonZero::get).min(MAX_THREADS)
});

/// The helpers: one fewer than the threads, since the caller works too. Without any, or if the
/// system refuses to start them, the caller does everything.
///
/// The number is that of the process that started them. A forked child has none of the threads.
static POOL: LazyLock<Option<(ThreadPool, u32)>> = LazyLock::new(|| {
    let helpers = NonZero::new(*COUNT - 1)?;
    let builder = ThreadPoolBuilder::new().num_threads(helpers.get());
    let pool = builder
        .thread_name(|index| format!("minitorch-{index}"))
        .build()
        .ok()?;
    Some((pool, std::process::id()))
});

/// Returns the length of the shares into which to cut `len` items. The last may be shorter.
///
/// There are as many shares as there can be, but no more than `threads` and no more than there are
/// whole `grain`s in `len`; less than one grain is a single share. The length is the smallest that
/// covers `len` with that many shares, and never 0. `grain` and `threads` are at least 1.
pub fn share_len(len: usize, grain: usize, threads: usize) -> usize {
    // exercise: cpu-kernels/grain
    let shares = (len / grain).clamp(1, threads);
    len.div_ceil(shares).max(1)
    // end exercise
}

/// Calls `job` once on this thread and `helpers` times on `pool`, all at the same time, and returns
/// when every call has. If a call panics, so does this function, once the others are done.
pub fn fork_join(pool: &ThreadPool, helpers: usize, job: &(dyn Fn() + Sync)) {
    // exercise: cpu-kernels/fork-join
    pool.in_place_scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(|_| job());
        }
        job();
    });
    // end exercise
}

/// Runs `work` once on every task, on this thread and `helpers` threads of `pool`.
///
/// The tasks wait in one queue. A thread takes the next when it has finished its last, so a slow
/// task holds up no other. Start the threads with `awake::fork_join_awake`, which has the arguments
/// of [`fork_join`] and calls it.
pub fn work_queue<T>(
    pool: &ThreadPool,
    helpers: usize,
    tasks: impl Iterator<Item = T> + Send,
    work: &(dyn Fn(T) + Sync),
) {
    // exercise: cpu-kernels/work-queue
    use std::sync::PoisonError;

    let queue = Mutex::new(tasks);
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    awake::fork_join_awake(pool, helpers, &|| std::iter::from_fn(next).for_each(work));
    // end exercise
}

impl Cpu {
    /// Runs `work` on every task. A thread takes the next task when it has finished its last.
    pub(super) fn for_each<T>(
        self,
        mut tasks: impl ExactSizeIterator<Item = T> + Send,
        work: &(dyn Fn(T) + Sync),
    ) {
        let threads = self.threads.min(tasks.len());
        if threads > 1
            && rayon::current_thread_index().is_none()
            && let Some((pool, owner)) = &*POOL
            && *owner == std::process::id()
        {
            let helpers = pool.current_num_threads().min(threads - 1);
            work_queue(pool, helpers, tasks, work);
        } else {
            tasks.by_ref().for_each(work);
        }
    }

    /// Cuts `len` items into shares, and runs `work` on each with its range of items and its part
    /// of `out`. An item owns `step` elements of `out` and costs as much as `cost` cheap elements.
    ///
    /// With one thread (see `self.threads`), fewer than two items, or a total cost below two
    /// [`GRAIN`]s, there is one call, with `0..len` and all of `out`. Otherwise [`share_len`] gives
    /// the shares' length, where the grain is the fewest items that cost at least `GRAIN`, and
    /// `self.for_each` runs them. No share is empty.
    ///
    /// A share's part of `out` begins with the elements of its first item. `out` may end in the
    /// middle of the last item's elements, or go on after them.
    pub fn for_each_share<T: Send>(
        self,
        Items { len, step, cost }: Items,
        out: &mut [T],
        work: &(dyn Fn(std::ops::Range<usize>, &mut [T]) + Sync),
    ) {
        // exercise: cpu-kernels/parallel-for
        if self.threads == 1 || len < 2 || len.saturating_mul(cost) < 2 * GRAIN {
            return work(0..len, out);
        }
        let share = share_len(len, GRAIN.div_ceil(cost), self.threads);
        let parts = out
            .chunks_mut(share * step)
            .take(len.div_ceil(share))
            .enumerate();
        self.for_each(parts, &|(index, out)| {
            work(index * share..len.min((index + 1) * share), out);
        });
        // end exercise
    }
}

/// What [`Cpu::for_each_share`] divides.
#[derive(Clone, Copy, Debug)]
pub struct Items {
    /// How many items there are.
    pub len: usize,
    /// The distance in the output from one item's first element to the next one's.
    pub step: usize,
    /// The work of one item, counted in elements of a cheap operator such as `add`.
    pub cost: usize,
}
