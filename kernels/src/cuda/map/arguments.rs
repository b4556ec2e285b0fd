//! The structs of `work.cuh`, byte for byte.

use bytemuck::{Pod, Zeroable};

use crate::cuda::DevicePointer;
use crate::element::{DType, Element, Scalar};
use crate::with_element_type;

pub const MAX_RANK: usize = 8;

/// The output, and up to three inputs.
pub const OPERANDS: usize = 4;

/// Division by `value` as a multiplication and a shift: Granlund and Montgomery's method, which is
/// also PyTorch's `IntDivider`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Divisor {
    value: u32,
    multiplier: u32,
    shift: u32,
}

impl Divisor {
    /// Prepares a `value` from 1 to 2^31.
    pub fn new(value: usize) -> Self {
        let (value, power) = (value as u64, value.next_power_of_two() as u64);
        let multiplier = ((power - value) << 32) / value + 1;
        Self {
            value: value as u32,
            multiplier: multiplier as u32,
            shift: power.ilog2(),
        }
    }
}

/// One element of any dtype, at the start of 16 bytes.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Number([u64; 2]);

impl Number {
    /// Converts `value` to `dtype`.
    pub fn new(value: Scalar, dtype: DType) -> Self {
        let mut number = Self::default();
        let room = &mut bytemuck::bytes_of_mut(&mut number)[..dtype.size()];
        with_element_type!(dtype, T => {
            room.copy_from_slice(bytemuck::bytes_of(&value.to::<T>().store()));
        });
        number
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Operand {
    pub data: DevicePointer,
    pub constant: Number,
    pub strides: [u32; MAX_RANK],
    pub dtype: u32,
    padding: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Work {
    pub count: u32,
    pub rank: u32,
    pub sizes: [Divisor; MAX_RANK],
    pub parameter: Number,
    pub operands: [Operand; OPERANDS],
}
