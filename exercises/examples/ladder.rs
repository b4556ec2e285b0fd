//! Times your rungs of chapter 10: `cargo run --release -p minitorch-exercises --example ladder`.
//! Given a rung's number, it runs that rung once, for a profiler to watch.

use std::panic;
use std::time::{Duration, Instant};

use bytemuck::{cast_slice, cast_slice_mut};
use exercises::random_f32;
use minitorch_kernels::cpu::simd::Level;
use minitorch_kernels::cpu::{Cpu, matmul, num_threads};
use minitorch_kernels::element::DType;
use minitorch_kernels::work::{Dense, Gemm, Matrix};

/// The first fits the level 2 cache, and the second does not.
const SIDES: [usize; 2] = [256, 1024];

/// `[m, n, k]` for a profiler, which is slow: the larger `b`, and fewer rows of `a`.
const PROFILED: [usize; 3] = [96, 1024, 1024];

/// A rung is repeated for this long, and its best time counts.
const PATIENCE: Duration = Duration::from_millis(300);

type Rung = fn([usize; 3], &[f32], &[f32], &mut [f32]);

fn main() {
    if cfg!(debug_assertions) {
        eprintln!("This build is not optimised, and would take minutes. Add --release.");
        std::process::exit(2);
    }
    let rungs: [(&str, Rung); 5] = [
        ("1 the definition", matmul::naive),
        ("2 along the rows", matmul::loop_order),
        ("3 register tiles", |at, a, b, c| {
            matmul::register_tiles(Level::current(), at, a, b, c)
        }),
        ("4 cache blocks", |sizes, a, b, c| gemm(1, sizes, a, b, c)),
        ("5 threads", |sizes, a, b, c| {
            gemm(num_threads(), sizes, a, b, c)
        }),
    ];
    if let Some(word) = std::env::args().nth(1) {
        let Some(&(_, rung)) = rungs.iter().find(|(name, _)| name[..1] == word) else {
            eprintln!("There is no rung {word:?}. Give a number from 1 to 5, or none to time all.");
            std::process::exit(2);
        };
        let [m, n, k] = PROFILED;
        return once(
            rung,
            &random_f32(1, m * k),
            &random_f32(2, k * n),
            &mut vec![0.0; m * n],
        );
    }
    // An unsolved rung is a line of the table, not a backtrace.
    panic::set_hook(Box::new(|_| {}));
    let title = format!("GFLOP/s ({}, {} threads)", Level::current(), num_threads());
    println!("{title:30}{:>8}{:>8}", SIDES[0], SIDES[1]);
    for (name, rung) in rungs {
        let speeds = panic::catch_unwind(|| SIDES.map(|side| speed(rung, side)));
        match speeds {
            Ok([Some(small), Some(large)]) => println!("{name:30}{small:8.1}{large:8.1}"),
            _ => println!("{name:30}not right yet: cargo test --test ch10_cpu_gemm"),
        }
    }
}

/// A profiler finds the work by this function's name.
#[inline(never)]
fn once(rung: Rung, a: &[f32], b: &[f32], c: &mut [f32]) {
    rung(PROFILED, a, b, c);
    std::hint::black_box(c);
}

/// Returns a rung's GFLOP/s, unless its result is wrong.
fn speed(rung: Rung, side: usize) -> Option<f64> {
    let (a, b) = (random_f32(1, side * side), random_f32(2, side * side));
    let (mut c, mut best, start) = (vec![f32::NAN; side * side], Duration::MAX, Instant::now());
    while start.elapsed() < PATIENCE {
        let start = Instant::now();
        rung([side; 3], &a, &b, &mut c);
        best = best.min(start.elapsed());
    }
    // The elements of a product add up to the column sums of `a` times the row sums of `b`.
    let sum = |values: &[f32], step| {
        values
            .iter()
            .step_by(step)
            .map(|&x| f64::from(x))
            .sum::<f64>()
    };
    let expected: f64 = b
        .chunks(side)
        .enumerate()
        .map(|(p, row)| sum(&a[p..], side) * sum(row, 1))
        .sum();
    let is_right = (sum(&c, 1) - expected).abs() < 1.0;
    is_right.then(|| 2.0 * side.pow(3) as f64 / best.as_secs_f64() / 1e9)
}

fn gemm(threads: usize, [m, n, k]: [usize; 3], a: &[f32], b: &[f32], c: &mut [f32]) {
    let matrix = |data, row_stride| Matrix {
        memory: cast_slice(data),
        offset: 0,
        row_stride,
        col_stride: 1,
    };
    let c = Dense {
        memory: cast_slice_mut(c),
        dtype: DType::F32,
        offset: 0,
    };
    let work = Gemm {
        m,
        n,
        k,
        a: matrix(a, k),
        b: matrix(b, n),
        c,
        accumulate: false,
    };
    Cpu::new(Level::current(), threads)
        .gemm(work)
        .expect("the sizes are those of the slices");
}
