//! The rungs of the CUDA ladders, timed by the GPU's own clock into outputs that exist already.
//! `cargo bench -p minitorch-benches --bench cuda -- gemm` picks a group.

#[path = "support/gpu.rs"]
mod gpu;

use criterion::Throughput;
use minitorch_kernels::Result;
use minitorch_kernels::cuda::{self, DeviceBuffer, GemmRung, SoftmaxRung, SumRung};
use minitorch_kernels::element::DType::F32;
use minitorch_kernels::work::{
    Dense, Gemm, Input, Map, MapOp, Matrix, Reduce, ReduceOp, Softmax, Strided,
};

use self::gpu::{Group, bench, random};

/// The length of the arrays: 1 GiB each, far more than any GPU's cache.
const LEN: usize = 1 << 28;

fn main() -> Result<()> {
    let Some(mut criterion) = gpu::start() else {
        return Ok(());
    };
    let (a, b, mut out) = (random(LEN)?, random(LEN)?, random(LEN)?);
    add(&mut criterion.benchmark_group("cuda add"), &a, &b, &mut out);
    sum(&mut criterion.benchmark_group("cuda sum"), &a, &mut out);
    softmax(&mut criterion.benchmark_group("cuda softmax"), &a, &mut out);
    gemm(
        &mut criterion.benchmark_group("cuda gemm"),
        &a,
        &b,
        &mut out,
    );
    criterion.final_summary();
    Ok(())
}

fn dense<M>(memory: M) -> Dense<M> {
    Dense {
        memory,
        dtype: F32,
        offset: 0,
    }
}

fn floats(count: usize) -> Throughput {
    Throughput::BytesDecimal((count * F32.size()) as u64)
}

fn add(group: &mut Group, a: &DeviceBuffer, b: &DeviceBuffer, out: &mut DeviceBuffer) {
    group.throughput(floats(3 * LEN));
    bench(group, "First", || cuda::add(out, a, b, LEN));
    // The same elements, but three dimensions are too many for the vector kernel.
    let cube = (
        &[1 << 10, 1 << 10, LEN >> 20][..],
        &[1, 1 << 10, 1 << 20][..],
    );
    for (name, (sizes, strides)) in [("Strided", cube), ("Vectors", (&[LEN], &[1]))] {
        let inputs = &[a, b].map(|memory| Strided {
            memory,
            dtype: F32,
            offset: 0,
            strides,
        });
        let inputs = &inputs.map(Input::Strided);
        bench(group, name, || {
            let out = Strided {
                memory: &mut *out,
                dtype: F32,
                offset: 0,
                strides,
            };
            cuda::map(Map {
                op: MapOp::Add(1.into()),
                compute: F32,
                sizes,
                inputs,
                out,
            })
        });
    }
}

fn sum(group: &mut Group, x: &DeviceBuffer, out: &mut DeviceBuffer) {
    for rung in SumRung::ALL.iter().filter(|rung| rung.is_solved()) {
        // Atomics take turns, so their rate is the same for a part, and the whole would take long.
        let len = if *rung == SumRung::Atomic {
            LEN / 64
        } else {
            LEN
        };
        group.throughput(floats(len));
        bench(group, &format!("{rung:?}"), || {
            let (input, out) = (dense(x), dense(&mut *out));
            rung.run(Reduce {
                op: ReduceOp::Sum,
                outer: 1,
                len,
                inner: 1,
                input,
                out,
            })
        });
    }
}

fn softmax(group: &mut Group, x: &DeviceBuffer, out: &mut DeviceBuffer) {
    let (rows, len) = (8192, 8192);
    group.throughput(floats(2 * rows * len));
    for rung in SoftmaxRung::ALL.iter().filter(|rung| rung.is_solved()) {
        bench(group, &format!("{rung:?}"), || {
            rung.run(Softmax {
                log: false,
                rows,
                len,
                input: dense(x),
                out: dense(&mut *out),
            })
        });
    }
}

/// Counts floating-point operations as the elements, so Gelem/s is GFLOP/s.
fn gemm(group: &mut Group, a: &DeviceBuffer, b: &DeviceBuffer, out: &mut DeviceBuffer) {
    let n = 4096;
    let [a, b] = [a, b].map(|memory| Matrix {
        memory,
        offset: 0,
        row_stride: n,
        col_stride: 1,
    });
    group.throughput(Throughput::Elements(2 * (n as u64).pow(3)));
    let rungs = GemmRung::ALL.iter().filter(|rung| rung.is_solved());
    // Last comes the library's own choice, which is cuBLAS where that is present.
    for rung in rungs.map(Some).chain([None]) {
        bench(
            group,
            &rung.map_or("Library".into(), |rung| format!("{rung:?}")),
            || {
                let work = Gemm {
                    m: n,
                    n,
                    k: n,
                    a,
                    b,
                    c: dense(&mut *out),
                    accumulate: false,
                };
                if let Some(rung) = rung {
                    rung.run(work)
                } else {
                    cuda::gemm(work)
                }
            },
        );
    }
}
