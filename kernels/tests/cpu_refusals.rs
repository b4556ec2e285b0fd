//! Work that the CPU's reductions, products and generator cannot do is an error, never a panic.
#![cfg(feature = "cpu-gemm")]

use minitorch_kernels::cpu::{gemm, random, reduce, softmax};
use minitorch_kernels::element::DType::{self, C64, F32, I64};
use minitorch_kernels::work::{
    Dense, Distribution, Gemm, Matrix, Random, Reduce, ReduceOp, Softmax,
};
use minitorch_kernels::{ErrorKind, Result};

static INPUT: [u64; 8] = [0; 8];

/// Returns an input that starts `skip` bytes past an aligned address.
fn input(dtype: DType, skip: usize) -> Dense<&'static [u8]> {
    Dense {
        memory: &bytemuck::cast_slice(&INPUT)[skip..],
        dtype,
        offset: 0,
    }
}

/// Checks the error of a kernel that is given an output of `dtype`, and that it wrote nothing.
#[track_caller]
fn refused(
    dtype: DType,
    kind: ErrorKind,
    words: &str,
    kernel: impl FnOnce(Dense<&mut [u8]>) -> Result<()>,
) {
    let mut data = [7_u64; 8];
    let memory = bytemuck::cast_slice_mut(&mut data);
    let error = kernel(Dense {
        memory,
        dtype,
        offset: 0,
    })
    .unwrap_err();
    assert!(
        error.kind() == kind && error.to_string().contains(words),
        "{error}"
    );
    assert_eq!(data, [7; 8]);
}

#[test]
fn reductions() {
    for (op, len, input, kind, words) in [
        (
            ReduceOp::Sum,
            2,
            input(F32, 1),
            ErrorKind::Runtime,
            "misaligned",
        ),
        (
            ReduceOp::Sum,
            usize::MAX,
            input(F32, 0),
            ErrorKind::Runtime,
            "the storage holds",
        ),
        (
            ReduceOp::Max,
            0,
            input(F32, 0),
            ErrorKind::Index,
            "no answer",
        ),
        (
            ReduceOp::Sum,
            2,
            input(C64, 0),
            ErrorKind::NotImplemented,
            "complex64",
        ),
    ] {
        refused(input.dtype, kind, words, |out| {
            reduce(Reduce {
                op,
                outer: 1,
                len,
                inner: 1,
                input,
                out,
            })
        });
    }
    refused(I64, ErrorKind::NotImplemented, "not int64", |out| {
        softmax(Softmax {
            log: false,
            rows: 1,
            len: 2,
            input: input(I64, 0),
            out,
        })
    });
}

#[test]
fn products() {
    for (dtype, skip, k, kind, words) in [
        (F32, 2, 2, ErrorKind::Runtime, "misaligned"),
        (
            F32,
            0,
            usize::MAX / 2,
            ErrorKind::OutOfMemory,
            "working copy",
        ),
        (C64, 0, 2, ErrorKind::NotImplemented, "complex64"),
    ] {
        let a = Matrix {
            memory: input(dtype, skip).memory,
            offset: 0,
            row_stride: 0,
            col_stride: 0,
        };
        refused(dtype, kind, words, |c| {
            gemm(Gemm {
                m: 2,
                n: 2,
                k,
                a,
                b: a,
                c,
                accumulate: false,
            })
        });
    }
}

#[test]
fn distributions() {
    for (dtype, distribution, kind, words) in [
        (
            F32,
            Distribution::Uniform {
                low: 1.0,
                high: 0.0,
            },
            ErrorKind::Runtime,
            "low <= high",
        ),
        (
            F32,
            Distribution::Uniform {
                low: -3e38,
                high: 3e38,
            },
            ErrorKind::Runtime,
            "can hold",
        ),
        (
            F32,
            Distribution::Normal {
                mean: 0.0,
                std: f64::NAN,
            },
            ErrorKind::Runtime,
            "at least 0",
        ),
        (
            I64,
            Distribution::Normal {
                mean: 0.0,
                std: 1.0,
            },
            ErrorKind::NotImplemented,
            "int64",
        ),
    ] {
        refused(dtype, kind, words, |out| {
            random(Random {
                distribution,
                len: 2,
                out,
            })
        });
    }
}
