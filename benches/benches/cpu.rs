//! The CPU kernels alone, into outputs that exist already, at every vector width; and the rungs of
//! the matrix product. `cargo bench -p minitorch-benches -- ladder` picks a group.

use std::time::Duration;

use bytemuck::{cast_slice, cast_slice_mut};
use criterion::{BenchmarkId, Criterion, Throughput};
use minitorch::storage::Buffer;
use minitorch_kernels::Result;
use minitorch_kernels::cpu::simd::Level;
use minitorch_kernels::cpu::{Cpu, matmul, num_threads};
use minitorch_kernels::element::DType::F32;
use minitorch_kernels::work::{
    Dense, Gemm, Input, Map, MapOp, Matrix, Reduce, ReduceOp, Softmax, Strided,
};

/// The side of the square arrays that the kernels other than the product work on.
const SIDE: usize = 2048;

/// The side of the matrices of the ladder.
const LADDER: usize = 512;

fn main() -> Result<()> {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let (a, b, mut out) = (random(1)?, random(2)?, random(3)?);
    kernels(&mut criterion, a.bytes(), b.bytes(), out.bytes_mut());
    ladder(&mut criterion, a.bytes(), b.bytes(), out.bytes_mut());
    criterion.final_summary();
    Ok(())
}

/// Returns a square of random numbers, aligned as a tensor's are.
fn random(seed: u64) -> Result<Buffer> {
    let mut buffer = Buffer::new(SIDE * SIDE * F32.size())?;
    let mut rng = fastrand::Rng::with_seed(seed);
    cast_slice_mut(buffer.bytes_mut()).fill_with(|| rng.f32() - 0.5);
    Ok(buffer)
}

fn dense<M>(memory: M) -> Dense<M> {
    Dense {
        memory,
        dtype: F32,
        offset: 0,
    }
}

fn strided<M>(memory: M, strides: &[usize]) -> Strided<'_, M> {
    Strided {
        memory,
        dtype: F32,
        offset: 0,
        strides,
    }
}

fn kernels(criterion: &mut Criterion, a: &[u8], b: &[u8], out: &mut [u8]) {
    let mut group = criterion.benchmark_group("kernels");
    let mut bench = |name, elements: usize, kernel: &dyn Fn(Cpu, &mut [u8]) -> Result<()>| {
        group.throughput(Throughput::BytesDecimal((elements * F32.size()) as u64));
        for level in Level::available() {
            let cpu = Cpu::new(level, num_threads());
            group.bench_function(BenchmarkId::new(name, level), |bencher| {
                bencher.iter(|| kernel(cpu, out).expect("the work is valid"));
            });
        }
    };

    let (all, rows, add) = (SIDE * SIDE, &[1, SIDE][..], MapOp::Add(1.into()));
    let input = |memory, strides| Input::Strided(strided(memory, strides));
    for (name, elements, op, sizes, inputs) in [
        (
            "add 4",
            12,
            add,
            &[4][..],
            &[input(a, &[1]), input(b, &[1])][..],
        ),
        (
            "add",
            3 * all,
            add,
            &[all],
            &[input(a, &[1]), input(b, &[1])],
        ),
        (
            "add a row",
            2 * all,
            add,
            &[SIDE; 2],
            &[input(a, rows), input(b, &[1, 0])],
        ),
        ("exp", 2 * all, MapOp::Exp, &[all], &[input(a, &[1])]),
        (
            "transpose",
            2 * all,
            MapOp::Copy,
            &[SIDE; 2],
            &[input(a, &[SIDE, 1])],
        ),
    ] {
        bench(name, elements, &|cpu, out| {
            cpu.map(Map {
                op,
                compute: F32,
                sizes,
                inputs,
                out: strided(out, &rows[..sizes.len()]),
            })
        });
    }
    for (name, op, [outer, len, inner]) in [
        ("sum", ReduceOp::Sum, [1, all, 1]),
        ("sum columns", ReduceOp::Sum, [1, SIDE, SIDE]),
        ("max rows", ReduceOp::Max, [SIDE, SIDE, 1]),
    ] {
        bench(name, all, &|cpu, out| {
            cpu.reduce(Reduce {
                op,
                outer,
                len,
                inner,
                input: dense(a),
                out: dense(out),
            })
        });
    }
    bench("softmax", 2 * all, &|cpu, out| {
        cpu.softmax(Softmax {
            log: false,
            rows: SIDE,
            len: SIDE,
            input: dense(a),
            out: dense(out),
        })
    });
}

/// An "element" of this group's throughput is a floating-point operation.
fn ladder(criterion: &mut Criterion, a: &[u8], b: &[u8], out: &mut [u8]) {
    let mut group = criterion.benchmark_group("ladder");
    group.throughput(Throughput::Elements(2 * LADDER.pow(3) as u64));
    let (sizes @ [m, n, k], len) = ([LADDER; 3], LADDER * LADDER);
    let (x, y) = (&cast_slice(a)[..len], &cast_slice(b)[..len]);
    let mut bench = |name: &str, rung: &dyn Fn(&mut [f32])| {
        let c = &mut cast_slice_mut(out)[..len];
        group.bench_function(name, |bencher| bencher.iter(|| rung(c)));
    };

    bench("naive", &|c| matmul::naive(sizes, x, y, c));
    bench("loop order", &|c| matmul::loop_order(sizes, x, y, c));
    let matrix = |memory| Matrix {
        memory,
        offset: 0,
        row_stride: LADDER,
        col_stride: 1,
    };
    for level in Level::available() {
        bench(&format!("register tiles/{level}"), &|c| {
            matmul::register_tiles(level, sizes, x, y, c)
        });
        for (name, threads) in [("cache blocks", 1), ("threads", num_threads())] {
            bench(&format!("{name}/{level}"), &|c| {
                let (a, b, c) = (matrix(a), matrix(b), dense(cast_slice_mut(c)));
                let work = Gemm {
                    m,
                    n,
                    k,
                    a,
                    b,
                    c,
                    accumulate: false,
                };
                Cpu::new(level, threads)
                    .gemm(work)
                    .expect("the work is valid");
            });
        }
    }
}
