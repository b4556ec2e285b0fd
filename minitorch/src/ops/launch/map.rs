//! Launching an elementwise kernel.

use minitorch_kernels::work::{Input, Map, MapOp};
use smallvec::SmallVec;

use super::operands::{KernelMemory, readable, strided, writable};
use crate::dtype::{Category, category, round_to};
use crate::iterator::{Loops, TensorIterator};
use crate::layout::{Dims, Layout};
use crate::storage::lock;
use crate::{DType, Device, Result, Scalar, Tensor};

/// A tensor with its strides along the loops.
type Operand<'a> = (&'a Tensor, &'a [usize]);

/// How a kernel comes by one input.
enum Source<'a> {
    Memory(Operand<'a>),
    /// A copy of the input. It is rare, and boxed so that the others stay small.
    Staged(Box<(Tensor, Dims)>),
    Output,
    Number(Scalar),
}

impl Source<'_> {
    fn tensor(&self) -> Option<&Tensor> {
        match self {
            Self::Memory((input, _)) => Some(input),
            Self::Staged(copy) => Some(&copy.0),
            Self::Output | Self::Number(_) => None,
        }
    }
}

/// Launches `op` over the loops of `iter`.
pub fn map<M: KernelMemory + ?Sized>(
    kernel: fn(Map<&M, &mut M>) -> Result<()>,
    op: MapOp,
    iter: &TensorIterator,
) -> Result<()> {
    let TensorIterator {
        inputs,
        output,
        common_dtype: common,
        loops,
    } = iter;
    let out_strides = &loops.strides[0];
    let mut sources = SmallVec::<[Source; 3]>::new();
    for (&input, strides) in inputs.iter().zip(&loops.strides[1..]) {
        // A kernel converts straight to the compute type, and would skip this narrower stop.
        let must_round = op != MapOp::Copy
            && *common != common.compute_type()
            && ![*common, DType::Bool].contains(&input.dtype());
        let is_output = input.storage().is(output.storage())
            && input.dtype() == output.dtype()
            && input.layout().offset() == output.layout().offset()
            && strides == out_strides;

        sources.push(if input.dim() == 0 && input.device() == Device::Cpu {
            Source::Number(number(input.get(&[])?, op, *common, output))
        } else if is_output && !must_round {
            Source::Output
        } else if must_round || input.storage().overlaps(output.storage()) {
            // No kernel reads one part of a storage while it writes another: that could race.
            let dtype = if must_round { *common } else { input.dtype() };
            Source::Staged(Box::new(stage(kernel, loops, (input, strides), dtype)?))
        } else {
            Source::Memory((input, strides))
        });
    }
    run(kernel, op, *common, loops, &sources, (output, out_strides))
}

fn number(value: Scalar, op: MapOp, common: DType, output: &Tensor) -> Scalar {
    if keeps_precision(op, common, output.device()) {
        value
    } else {
        round_to(value, common)
    }
}

/// Returns whether a plain number is used as a `float32` beside halves, and not rounded to one.
///
/// As in PyTorch, a factor always is. So is a term of a sum, except on the CPU.
pub fn keeps_precision(op: MapOp, common: DType, device: Device) -> bool {
    category(common) == Category::Float
        && match op {
            MapOp::Mul | MapOp::Div | MapOp::FloorDiv | MapOp::TruncDiv => true,
            MapOp::Add(_) => device != Device::Cpu,
            _ => false,
        }
}

/// Copies an input to memory of its own.
fn stage<M: KernelMemory + ?Sized>(
    kernel: fn(Map<&M, &mut M>) -> Result<()>,
    loops: &Loops,
    input: Operand,
    dtype: DType,
) -> Result<(Tensor, Dims)> {
    let strides = loops.dense_strides(&(0..loops.sizes.len()).collect::<Dims>());
    let layout = Layout::new(&loops.sizes, &strides, 0)?;
    let copy = Tensor::allocate(layout, dtype, input.0.device())?;
    let sources = [Source::Memory(input)];
    run(
        kernel,
        MapOp::Copy,
        dtype,
        loops,
        &sources,
        (&copy, &strides),
    )?;
    Ok((copy, strides))
}

fn run<M: KernelMemory + ?Sized>(
    kernel: fn(Map<&M, &mut M>) -> Result<()>,
    op: MapOp,
    common: DType,
    loops: &Loops,
    sources: &[Source],
    (output, out_strides): Operand,
) -> Result<()> {
    let tensors = sources.iter().filter_map(Source::tensor);
    let storages = tensors.map(Tensor::storage);
    lock(storages, [output.storage()], |read, mut written| {
        let in_memory = |input, strides| -> Result<_> {
            Ok(Input::Strided(strided(readable(read, input)?, strides)))
        };
        let mut inputs = SmallVec::<[_; 3]>::new();
        for source in sources {
            inputs.push(match source {
                Source::Memory((input, strides)) => in_memory(input, strides)?,
                Source::Staged(copy) => in_memory(&copy.0, &copy.1)?,
                Source::Output => Input::Output,
                Source::Number(value) => Input::Scalar(*value),
            });
        }
        kernel(Map {
            op,
            compute: common.compute_type(),
            sizes: &loops.sizes,
            inputs: &inputs,
            out: strided(writable(&mut written, output)?, out_strides),
        })
    })
}
