//! The kernel that each problem calls.

mod cpu;
#[cfg(feature = "cuda-kernels")]
mod cuda;

use anyhow::Result;
#[cfg(feature = "cuda-kernels")]
use minitorch_kernels::cuda::DeviceBuffer;
use minitorch_kernels::element::DType;
use minitorch_kernels::work::Dense;
#[cfg(feature = "cpu-gemm")]
use minitorch_kernels::work::{Gemm, Matrix};
#[cfg(feature = "cpu-reduction")]
use minitorch_kernels::work::{Reduce, ReduceOp, Softmax};
use minitorch_protocol::Work;

/// A function of the work, two inputs and the output.
pub type CpuKernel = fn(Work, &[f32], &[f32], &mut [f32]) -> Result<()>;

/// A function that queues the work on two inputs and the output.
#[cfg(feature = "cuda-kernels")]
pub type CudaKernel = fn(Work, &DeviceBuffer, &DeviceBuffer, &mut DeviceBuffer) -> Result<()>;

/// What a problem calls.
#[derive(Clone, Copy)]
pub enum Kernel {
    /// A kernel for the processor.
    Cpu(CpuKernel),
    /// A kernel for the GPU.
    #[cfg(feature = "cuda-kernels")]
    Cuda(CudaKernel),
}

/// Returns the kernel of a problem, if this stage of the course has it.
pub fn find(id: &str) -> Option<Kernel> {
    #[cfg(feature = "cuda-kernels")]
    if let Some(kernel) = cuda::find(id) {
        return Some(Kernel::Cuda(kernel));
    }
    cpu::find(id).map(Kernel::Cpu)
}

#[cfg_attr(not(feature = "cpu-reduction"), expect(dead_code))]
fn dense<M>(memory: M) -> Dense<M> {
    Dense {
        memory,
        dtype: DType::F32,
        offset: 0,
    }
}

#[cfg(feature = "cpu-reduction")]
fn sum<In, Out>(work: Work, input: In, out: Out) -> Reduce<In, Out> {
    let (len, input, out) = (work.lens()[0], dense(input), dense(out));
    Reduce {
        op: ReduceOp::Sum,
        outer: 1,
        len,
        inner: 1,
        input,
        out,
    }
}

#[cfg(feature = "cpu-reduction")]
fn softmax<In, Out>(work: Work, input: In, out: Out) -> Softmax<In, Out> {
    let Work::Softmax([rows, len]) = work else {
        panic!("{work:?} is no softmax")
    };
    Softmax {
        log: false,
        rows,
        len,
        input: dense(input),
        out: dense(out),
    }
}

#[cfg(feature = "cpu-gemm")]
fn sizes(work: Work) -> [usize; 3] {
    let (Work::Gemm(sizes) | Work::HalfGemm(sizes)) = work else {
        panic!("{work:?} is no GEMM")
    };
    sizes
}

#[cfg(feature = "cpu-gemm")]
fn gemm<In, Out>(work: Work, a: In, b: In, c: Out) -> Gemm<In, Out> {
    let [m, n, k] = sizes(work);
    let dtype = if matches!(work, Work::HalfGemm(_)) {
        DType::F16
    } else {
        DType::F32
    };
    let matrix = |memory, row_stride| Matrix {
        memory,
        offset: 0,
        row_stride,
        col_stride: 1,
    };
    let c = Dense { dtype, ..dense(c) };
    Gemm {
        m,
        n,
        k,
        a: matrix(a, k),
        b: matrix(b, n),
        c,
        accumulate: false,
    }
}
