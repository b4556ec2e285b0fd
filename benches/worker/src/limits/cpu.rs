//! The limits of a CPU.

use std::hint::black_box;
use std::time::{Duration, Instant};

use minitorch_kernels::cpu::simd::{Level, Simd, Vector};
use minitorch_kernels::with_simd;

use super::{Limits, TRIES};

/// The bytes of a copy: more than the caches hold.
const COPY: usize = 1 << 28;

/// Enough independent sums to keep two units busy, and few enough for 16 registers.
const CHAINS: usize = 12;

/// How long a try of the arithmetic lasts.
const BURST: Duration = Duration::from_millis(15);

impl Limits {
    /// Measures `threads` threads (at least one) at the current vector width. It takes about half
    /// a second and 512 MiB.
    pub fn of_cpu(threads: usize) -> Self {
        let threads = threads.max(1);
        let (from, mut to) = (vec![1_u8; COPY], vec![2_u8; COPY]);
        let share = COPY.div_ceil(threads);
        // The system's copy goes round the cache if it is long, which is not always the quicker way.
        let [long, short] = [share, 1 << 16].map(|piece| {
            best_rate(|| {
                in_parallel(
                    from.chunks(share).zip(to.chunks_mut(share)),
                    |(from, to)| {
                        for (from, to) in from.chunks(piece).zip(to.chunks_mut(piece)) {
                            black_box(to).copy_from_slice(from);
                        }
                        2 * from.len()
                    },
                )
            })
        });
        let peak_flops = best_rate(|| {
            let end = Instant::now() + BURST;
            in_parallel(
                0..threads,
                |_| with_simd!(Level::current(), simd => burst(simd, end)),
            )
        });
        Self {
            copy_bandwidth: long.max(short),
            peak_flops,
        }
    }
}

/// Returns the most that `work`, which says how much it did, does in a second.
fn best_rate(mut work: impl FnMut() -> usize) -> f64 {
    let rates = (0..TRIES).map(|_| {
        let start = Instant::now();
        work() as f64 / start.elapsed().as_secs_f64()
    });
    rates.fold(0.0, f64::max)
}

/// Gives each task a thread, and adds up their results.
fn in_parallel<T: Send>(tasks: impl Iterator<Item = T>, work: impl Fn(T) -> usize + Sync) -> usize {
    std::thread::scope(|scope| {
        let threads: Vec<_> = tasks.map(|task| scope.spawn(|| work(task))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("the work does not panic"))
            .sum()
    })
}

/// Multiplies and adds in registers until `end`, and returns how many operations that was.
#[inline(always)]
fn burst<S: Simd>(simd: S, end: Instant) -> usize {
    const STEPS: usize = 10_000;
    let mut operations = 0;
    while operations == 0 || Instant::now() < end {
        let factor = Vector::splat(simd, black_box(0.999_f32));
        let mut sums = black_box([factor; CHAINS]);
        for _ in 0..STEPS {
            for sum in &mut sums {
                *sum = sum.mul_add(factor, factor);
            }
        }
        black_box(
            sums.into_iter()
                .fold(factor, minitorch_kernels::inlined!(|a, b| a + b)),
        );
        operations += 2 * STEPS * CHAINS * Vector::<f32, S>::LANES;
    }
    operations
}
