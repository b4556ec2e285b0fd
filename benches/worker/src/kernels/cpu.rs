//! The problems of chapters 8 to 10, and OpenBLAS.

use anyhow::Result;
use bytemuck::{cast_slice, cast_slice_mut};
use minitorch_kernels::cpu;
#[cfg(feature = "cpu-gemm")]
use minitorch_kernels::cpu::{Cpu, matmul, simd::Level};
use minitorch_kernels::element::{DType, Scalar};
use minitorch_kernels::work::{Input, Map, MapOp, Strided};

use super::CpuKernel;

pub fn find(id: &str) -> Option<CpuKernel> {
    Some(match id {
        "cpu-kernels/add" => |_, a, b, out| map(MapOp::Add(Scalar::from(1)), [a, b], out),
        "cpu-kernels/exp" => |_, a, _, out| map(MapOp::Exp, [a], out),
        #[cfg(feature = "cpu-reduction")]
        "cpu-reduction/sum" => |work, a, _, out| {
            Ok(cpu::reduce(super::sum(
                work,
                cast_slice(a),
                cast_slice_mut(out),
            ))?)
        },
        #[cfg(feature = "cpu-reduction")]
        "cpu-reduction/softmax" => |work, a, _, out| {
            Ok(cpu::softmax(super::softmax(
                work,
                cast_slice(a),
                cast_slice_mut(out),
            ))?)
        },
        #[cfg(feature = "cpu-gemm")]
        "cpu-gemm/naive" => |work, a, b, c| {
            matmul::naive(super::sizes(work), a, b, c);
            Ok(())
        },
        #[cfg(feature = "cpu-gemm")]
        "cpu-gemm/loop-order" => |work, a, b, c| {
            matmul::loop_order(super::sizes(work), a, b, c);
            Ok(())
        },
        #[cfg(feature = "cpu-gemm")]
        "cpu-gemm/register-tile" => |work, a, b, c| {
            matmul::register_tiles(Level::current(), super::sizes(work), a, b, c);
            Ok(())
        },
        #[cfg(feature = "cpu-gemm")]
        "cpu-gemm/cache-blocks" => |work, a, b, c| {
            let work = super::gemm(work, cast_slice(a), cast_slice(b), cast_slice_mut(c));
            Ok(Cpu::new(Level::current(), 1).gemm(work)?)
        },
        #[cfg(feature = "cpu-gemm")]
        "cpu-gemm/threads" => |work, a, b, c| {
            Ok(cpu::gemm(super::gemm(
                work,
                cast_slice(a),
                cast_slice(b),
                cast_slice_mut(c),
            ))?)
        },
        #[cfg(feature = "cpu-gemm")]
        minitorch_protocol::OPENBLAS => {
            |work, a, b, c| crate::openblas::multiply(super::sizes(work), a, b, c)
        }
        _ => return None,
    })
}

fn map<const N: usize>(op: MapOp, inputs: [&[f32]; N], out: &mut [f32]) -> Result<()> {
    fn row<M>(memory: M) -> Strided<'static, M> {
        Strided {
            memory,
            dtype: DType::F32,
            offset: 0,
            strides: &[1],
        }
    }
    let inputs = &inputs.map(|input| Input::Strided(row(cast_slice(input))));
    let sizes = &[out.len()];
    Ok(cpu::map(Map {
        op,
        compute: DType::F32,
        sizes,
        inputs,
        out: row(cast_slice_mut(out)),
    })?)
}
