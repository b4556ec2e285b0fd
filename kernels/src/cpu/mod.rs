//! Kernels for the CPU.
//!
//! The functions here take a description from [`work`](crate::work) and use all of this machine.
//! To choose the instructions or the number of threads, call the method of that name on a [`Cpu`],
//! which has one for maps, reductions, softmax, single products and fused programs.
//! The modules hold the loops that they end in, which are the exercises of chapters 8 to 10.

mod bytes;
pub mod elementwise;
mod random;
pub mod simd;
pub mod threads;
mod transpose;

#[cfg(feature = "cpu-reduction")]
pub mod reduction;

#[cfg(feature = "cpu-gemm")]
#[allow(unsafe_code, reason = "ours has none, but a timed answer may")]
pub mod matmul;

#[cfg(feature = "inplace")]
mod index;

#[cfg(feature = "nn")]
mod window;

#[cfg(feature = "fusion")]
pub mod fused;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use elementwise::map;
#[cfg(feature = "inplace")]
pub use index::{argsort, gather, scan, scatter};
#[cfg(feature = "cpu-gemm")]
pub use matmul::{batched_gemm, gemm};
#[cfg(feature = "long-tail")]
pub use random::samplers;
pub use random::{Generator, manual_seed, randint, random, random_one_by_one, randperm};
#[cfg(feature = "cpu-reduction")]
pub use reduction::{reduce, softmax};
#[cfg(feature = "nn")]
pub use window::{max_pool, unfold, unpool};

/// The bytes that a cache fetches at a time.
const CACHE_LINE: usize = 64;

/// How much of the processor a kernel may use.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    level: simd::Level,
    threads: usize,
}

impl Cpu {
    /// Returns the default: [`Level::current`](simd::Level::current) and [`num_threads`].
    pub fn current() -> Self {
        Self::new(simd::Level::current(), num_threads())
    }

    /// Uses the instructions of `level`, and divides work for `threads` threads (at least one).
    /// No more than [`num_threads`] of them run at once.
    pub fn new(level: simd::Level, threads: usize) -> Self {
        Self {
            level,
            threads: threads.max(1),
        }
    }

    /// Returns the number of threads that work is divided for.
    pub fn threads(self) -> usize {
        self.threads
    }
}

static THREAD_LIMIT: AtomicUsize = AtomicUsize::new(usize::MAX);

/// Returns how many threads share a large kernel: `RAYON_NUM_THREADS`, or else one for each core,
/// unless [`set_num_threads`] has asked for fewer.
pub fn num_threads() -> usize {
    THREAD_LIMIT.load(Relaxed).min(*threads::COUNT)
}

/// Lets every later kernel use up to `count` threads: at least one, and no more than it could at first.
pub fn set_num_threads(count: usize) {
    THREAD_LIMIT.store(count.max(1), Relaxed);
}

/// Returns the name of the vector instructions in use: `avx512`, `avx2`, `neon` or `scalar`.
pub fn simd_level() -> &'static str {
    simd::Level::current().name()
}
