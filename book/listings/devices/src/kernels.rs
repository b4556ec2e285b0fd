//! The toy's kernels: two last steps, and one whole operator.

use minitorch::backend::work::{Batch, Gemm, Input, Map, MapOp, Matrix, Strided};
use minitorch::dispatch::{Call, Outputs};
use minitorch::ops::launch::with_operands;
use minitorch::{DType, Result, Tensor, bail, ensure};

use crate::memory::ToyMemory;

// ANCHOR: map
pub fn map(work: Map<&ToyMemory, &mut ToyMemory>) -> Result<()> {
    let function = |x: &[f32]| match work.op {
        MapOp::Copy => Ok(x[0]),
        MapOp::Add(alpha) => Ok(x[0] + alpha.to::<f32>() * x[1]),
        MapOp::Mul => Ok(x[0] * x[1]),
        MapOp::Relu => Ok(if x[0] < 0.0 { 0.0 } else { x[0] }),
        other => bail!(NotImplemented, "the toy has no kernel for {other:?}."),
    };
    check_float32(work.compute)?;
    check_float32(work.out.dtype)?;
    for input in work.inputs {
        if let Input::Strided(input) = input {
            check_float32(input.dtype)?;
        }
    }

    for n in 0..work.sizes.iter().product() {
        let place = position(&work.out, work.sizes, n);
        let mut values = Vec::new();
        for input in work.inputs {
            values.push(match input {
                Input::Strided(input) => input.memory.get(position(input, work.sizes, n))?,
                Input::Output => work.out.memory.get(place)?,
                Input::Scalar(value) => value.to(),
            });
        }
        work.out.memory.set(place, function(&values)?)?;
    }
    Ok(())
}
// ANCHOR_END: map

/// Returns where an operand has element number `n`. The first of `sizes` moves fastest.
fn position<M>(operand: &Strided<M>, sizes: &[usize], mut n: usize) -> usize {
    let mut position = operand.offset;
    for (size, stride) in sizes.iter().zip(operand.strides) {
        position += n % size * stride;
        n /= size;
    }
    position
}

pub fn gemm(work: Gemm<&ToyMemory, &mut ToyMemory>, batch: Batch) -> Result<()> {
    check_float32(work.c.dtype)?;
    let element = |x: &Matrix<&ToyMemory>, start: usize, row: usize, col: usize| {
        let position = x.offset + start + row * x.row_stride + col * x.col_stride;
        x.memory.get(position)
    };
    let mut place = work.c.offset;
    for product in 0..batch.count {
        for row in 0..work.m {
            for col in 0..work.n {
                let mut sum = 0.0;
                if work.accumulate {
                    sum = work.c.memory.get(place)?;
                }
                for inner in 0..work.k {
                    let a = element(&work.a, product * batch.a_stride, row, inner)?;
                    let b = element(&work.b, product * batch.b_stride, inner, col)?;
                    sum += a * b;
                }
                work.c.memory.set(place, sum)?;
                place += 1;
            }
        }
    }
    Ok(())
}

// ANCHOR: sum
/// `aten::sum(Tensor self, *, ScalarType? dtype=None) -> Tensor`
pub fn sum(call: &Call) -> Result<Outputs> {
    let x: &Tensor = call.arg(0)?;
    let dtype: Option<DType> = call.arg(1)?;
    check_float32(x.dtype())?;
    check_float32(dtype.unwrap_or(DType::F32))?;

    let out = Tensor::empty_with((), DType::F32, x.device(), None)?;
    with_operands::<ToyMemory, _, _, _>([x], [&out], |[input], [out]| {
        let mut sum = 0.0;
        for position in x.layout().positions() {
            sum += f64::from(input.memory.get(position?)?);
        }
        out.memory.set(out.offset, sum as f32)
    })?;
    Ok([out].into_iter().collect())
}

/// This kind of error sends the call to the CPU fallback.
fn check_float32(dtype: DType) -> Result<()> {
    ensure!(
        dtype == DType::F32,
        NotImplemented,
        "the toy has no kernels for {dtype}."
    );
    Ok(())
}
// ANCHOR_END: sum
