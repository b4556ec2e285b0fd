//! The rungs of the tensor cores' ladder, in `bfloat16`, or in `float16` on a card without it.
//! Floating-point operations count as the elements, so Gelem/s is GFLOP/s.

#[path = "support/gpu.rs"]
mod gpu;

use criterion::Throughput;
use minitorch_kernels::Result;
use minitorch_kernels::cuda::{self, DeviceBuffer, TensorRung};
use minitorch_kernels::element::DType::{self, BF16, F16, F32};
use minitorch_kernels::work::{Batch, Dense, Gemm, Input, Map, MapOp, Matrix, Strided};

const N: usize = 4096;

fn main() -> Result<()> {
    let Some(mut criterion) = gpu::start() else {
        return Ok(());
    };
    let dtype = if TensorRung::Fragments.runs_on(0, BF16)? {
        BF16
    } else {
        F16
    };
    let (a, b, mut out) = (
        random_halves(dtype)?,
        random_halves(dtype)?,
        random_halves(dtype)?,
    );
    let [a, b] = [&a, &b].map(|memory| Matrix {
        memory,
        offset: 0,
        row_stride: N,
        col_stride: 1,
    });

    let mut group = criterion.benchmark_group("half gemm");
    group.throughput(Throughput::Elements(2 * (N as u64).pow(3)));
    let runs = |rung: &&TensorRung| rung.is_solved() && rung.runs_on(0, dtype).unwrap_or(false);
    // Last comes the library's own choice, which is cuBLAS where that is present.
    for rung in TensorRung::ALL.iter().filter(runs).map(Some).chain([None]) {
        gpu::bench(
            &mut group,
            &rung.map_or("Library".into(), |rung| format!("{rung:?}")),
            || {
                let c = Dense {
                    memory: &mut out,
                    dtype,
                    offset: 0,
                };
                let work = Gemm {
                    m: N,
                    n: N,
                    k: N,
                    a,
                    b,
                    c,
                    accumulate: false,
                };
                if let Some(rung) = rung {
                    rung.run(work)
                } else {
                    cuda::half_gemm(work, Batch::ONE)
                }
            },
        );
    }
    group.finish();
    criterion.final_summary();
    Ok(())
}

fn random_halves(dtype: DType) -> Result<DeviceBuffer> {
    let (floats, mut halves) = (
        gpu::random(N * N)?,
        DeviceBuffer::new(0, N * N * dtype.size())?,
    );
    let inputs = &[Input::Strided(Strided {
        memory: &floats,
        dtype: F32,
        offset: 0,
        strides: &[1],
    })];
    let out = Strided {
        memory: &mut halves,
        dtype,
        offset: 0,
        strides: &[1],
    };
    cuda::map(Map {
        op: MapOp::Copy,
        compute: F32,
        sizes: &[N * N],
        inputs,
        out,
    })?;
    Ok(halves)
}
