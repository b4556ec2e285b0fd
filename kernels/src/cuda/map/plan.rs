//! Elementwise work in a kernel's terms, cut into pieces that 32-bit indices can reach.

use bytemuck::Zeroable;
use smallvec::SmallVec;

use super::arguments::{Divisor, MAX_RANK, Number, OPERANDS, Work};
use super::names::describe;
use crate::cuda::{DeviceBuffer, DevicePointer};
use crate::element::{DType, Element};
use crate::work::{Input, Map, MapOp};
use crate::{Result, bail, ensure, with_element_type};

/// Counts and offsets in a kernel stay below this.
const INDEX_LIMIT: usize = 1 << 31;

/// The output or an input.
#[derive(Clone, Copy, Debug)]
pub enum Operand {
    /// Elements on the device.
    Memory {
        /// The address of the first element, in bytes.
        start: DevicePointer,
        /// The type of the elements.
        dtype: DType,
    },
    /// The same number at every index.
    Constant(Number),
}

/// One dimension of the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dim {
    /// How many indices it has.
    pub size: usize,
    /// Each operand's stride in elements, and 0 for a constant or an absent one.
    pub strides: [usize; OPERANDS],
}

impl Dim {
    /// Returns a bound on how far any operand's offset moves along this dimension.
    pub fn reach(&self) -> usize {
        (self.size - 1) * self.strides.into_iter().fold(1, usize::max)
    }
}

/// Elementwise work whose buffers have become addresses.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The operator's name in `ops.cuh`.
    pub op: &'static str,
    /// The operator's own number, such as the `alpha` of `add`.
    pub parameter: Number,
    /// The type in which the operator computes.
    pub compute: DType,
    /// The output, then the inputs.
    pub operands: SmallVec<[Operand; OPERANDS]>,
    /// The dimensions whose size is above 1, fastest-moving first.
    pub dims: SmallVec<[Dim; MAX_RANK]>,
}

impl Plan {
    /// Plans `work`, which has been checked, for the current device and stream.
    pub(super) fn new(work: &Map<&DeviceBuffer, &mut DeviceBuffer>) -> Result<Self> {
        let (op, parameter) = describe(work.op);
        let out = &work.out;
        let (compute, raw) = match (work.op, work.inputs[0]) {
            // Within one dtype a copy moves bits, so the size of an element is all that matters.
            (MapOp::Copy, Input::Strided(input)) if input.dtype == out.dtype => (
                raw_type(out.dtype).compute_type(),
                Some(raw_type(out.dtype)),
            ),
            (MapOp::Copy, Input::Strided(input)) => (input.dtype.compute_type(), None),
            (MapOp::Copy, _) => (out.dtype.compute_type(), None),
            _ if work.op.takes(work.compute) && work.compute == work.compute.compute_type() => {
                (work.compute, None)
            }
            _ => bail!(
                NotImplemented,
                "no CUDA kernel computes {op} in {}.",
                work.compute
            ),
        };
        let memory = |buffer: &DeviceBuffer, dtype, offset| -> Result<Operand> {
            let start = buffer.pointer(dtype, offset)?;
            Ok(Operand::Memory {
                start,
                dtype: raw.unwrap_or(dtype),
            })
        };

        let mut operands = SmallVec::new();
        let mut strides: [&[usize]; OPERANDS] = [out.strides, &[], &[], &[]];
        operands.push(memory(out.memory, out.dtype, out.offset)?);
        for (input, strides) in work.inputs.iter().zip(&mut strides[1..]) {
            let operand;
            (operand, *strides) = match *input {
                Input::Strided(x) => (memory(x.memory, x.dtype, x.offset)?, x.strides),
                Input::Output => (operands[0], out.strides),
                Input::Scalar(mut value) => {
                    if work.op == MapOp::Copy {
                        value = with_element_type!(out.dtype, T => value.to::<T>().to_scalar());
                    }
                    (Operand::Constant(Number::new(value, compute)), &[][..])
                }
            };
            operands.push(operand);
        }
        if let MapOp::Clamp(min, max) = work.op {
            operands.extend([min, max].map(|bound| Operand::Constant(Number::new(bound, compute))));
        }
        let dims = work
            .sizes
            .iter()
            .enumerate()
            .filter(|&(_, &size)| size > 1)
            .map(|(d, &size)| Dim {
                size,
                strides: strides.map(|strides| strides.get(d).copied().unwrap_or(0)),
            });
        let dims: SmallVec<[Dim; MAX_RANK]> = dims.collect();
        ensure!(
            dims.iter().all(|dim| dim.strides[0] > 0),
            Runtime,
            "the output's strides {:?} put several elements in one place.\nWrite to a copy.",
            out.strides
        );
        let parameter = parameter.map_or(Number::default(), |value| Number::new(value, compute));
        Ok(Self {
            op,
            parameter,
            compute,
            operands,
            dims,
        })
    }

    /// Returns the number of elements.
    pub fn count(&self) -> usize {
        self.dims.iter().map(|dim| dim.size).product()
    }

    /// Returns the dtype of the output's elements.
    pub fn out_dtype(&self) -> DType {
        match self.operands[0] {
            Operand::Memory { dtype, .. } => dtype,
            Operand::Constant(_) => unreachable!("the output is in memory"),
        }
    }

    /// Returns whether a kernel has room for the dimensions, and 32 bits for every offset.
    pub fn fits_one_launch(&self) -> bool {
        let reach = self.dims.iter().map(Dim::reach).sum();
        self.dims.len() <= MAX_RANK && self.count().max(reach) < INDEX_LIMIT
    }

    /// Cuts one dimension in two, and returns the two plans that do this one's work between them.
    /// PyTorch's `with_32bit_indexing` does the same. There is at least one dimension.
    ///
    /// With more than `MAX_RANK` dimensions it cuts one of the smallest size, and otherwise one of
    /// the greatest [`reach`](Dim::reach). The first plan takes the first indices. Their number is
    /// the largest power of two below the size, which keeps the second plan's operands aligned.
    /// A dimension whose size becomes 1 is removed, and the others keep their order.
    pub fn split(&self) -> [Self; 2] {
        // exercise: cuda-kernels/split
        let dims = self.dims.iter().enumerate();
        let chosen = if self.dims.len() > MAX_RANK {
            dims.min_by_key(|(_, dim)| dim.size)
        } else {
            dims.max_by_key(|(_, dim)| dim.reach())
        };
        let (cut, dim) = chosen.expect("there is a dimension");
        let part = |first: usize, size: usize| {
            let mut part = self.clone();
            for (operand, stride) in part.operands.iter_mut().zip(dim.strides) {
                if let Operand::Memory { start, dtype } = operand {
                    *start += (first * stride * dtype.size()) as u64;
                }
            }
            part.dims[cut].size = size;
            part.dims.retain(|dim| dim.size > 1);
            part
        };
        let half = dim.size.next_power_of_two() / 2;
        [part(0, half), part(half, dim.size - half)]
        // end exercise
    }

    /// Returns the kernel's argument, for a plan that needs no splitting.
    pub(super) fn to_work(&self) -> Work {
        let mut work = Work::zeroed();
        (work.count, work.rank) = (self.count() as u32, self.dims.len() as u32);
        work.parameter = self.parameter;
        work.sizes = [Divisor::new(1); MAX_RANK];
        for (size, dim) in work.sizes.iter_mut().zip(&self.dims) {
            *size = Divisor::new(dim.size);
        }
        for (i, (to, &from)) in work.operands.iter_mut().zip(&self.operands).enumerate() {
            match from {
                Operand::Memory { start, dtype } => (to.data, to.dtype) = (start, dtype as u32),
                Operand::Constant(number) => to.constant = number,
            }
            for (stride, dim) in to.strides.iter_mut().zip(&self.dims) {
                *stride = dim.strides[i] as u32;
            }
        }
        work
    }
}

/// Returns a dtype of the same size whose conversion to its compute type and back changes no bit.
fn raw_type(dtype: DType) -> DType {
    match dtype.size() {
        1 => DType::I8,
        2 => DType::I16,
        4 => DType::I32,
        8 => DType::I64,
        _ => dtype,
    }
}
