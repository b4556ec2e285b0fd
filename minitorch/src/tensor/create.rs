//! Making a tensor without an operator.

use super::{MathBits, Tensor};
use crate::dtype::{Element, encode};
use crate::layout::Layout;
use crate::storage::{Buffer, Storage, fake_mode};
use crate::{DType, Device, Result, Scalar, ensure};

impl Tensor {
    /// Allocates just enough storage for `layout`. The elements' values are unspecified.
    pub fn allocate(layout: Layout, dtype: DType, device: Device) -> Result<Self> {
        let nbytes = layout.span().end.saturating_mul(dtype.size());
        ensure!(
            nbytes <= isize::MAX as usize,
            Runtime,
            "sizes {:?} of {dtype} are too large: the number of bytes overflows.\n\
             Expected fewer than 2^63.",
            layout.sizes()
        );
        Self::from_storage(Storage::new(device, nbytes)?, layout, dtype)
    }

    /// Copies `values`, given in row-major order, into a new tensor on the CPU.
    pub fn from_slice<T: Element>(values: &[T], sizes: &[usize]) -> Result<Self> {
        let mut buffer = Buffer::new(values.len() * T::DTYPE.size())?;
        let stored: &mut [T::Stored] = bytemuck::cast_slice_mut(buffer.bytes_mut());
        for (stored, value) in stored.iter_mut().zip(values) {
            *stored = value.store();
        }
        Self::from_buffer(buffer, T::DTYPE, sizes)
    }

    /// Takes over a buffer of elements in row-major order, without copying it.
    pub fn from_buffer(buffer: Buffer, dtype: DType, sizes: &[usize]) -> Result<Self> {
        let layout = Layout::contiguous(sizes)?;
        let nbytes = buffer.bytes().len();
        let numel = layout.numel();
        ensure!(
            numel.checked_mul(dtype.size()) == Some(nbytes),
            Runtime,
            "got {} {dtype} values for sizes {sizes:?}.\nExpected {numel}.",
            nbytes as f64 / dtype.size() as f64
        );
        Self::from_storage(buffer.into(), layout, dtype)
    }

    /// Returns a [fake](crate::storage::fake_mode) tensor with this one's layout, dtype and device.
    /// It has no history, and shares its storage with no other.
    pub fn to_fake(&self) -> Result<Self> {
        let storage = fake_mode(|| Storage::new(self.device(), self.storage().nbytes()))?;
        Self::assemble(
            storage,
            self.layout().clone(),
            self.dtype(),
            self.is_wrapped_number(),
            self.math_bits(),
        )
    }

    /// Wraps a plain number as a 0-d tensor, so that `x * 2` can use the operator of `x * y`.
    ///
    /// It holds the number exactly, but counts for less than any real tensor in type promotion.
    pub fn wrapped_number(value: impl Into<Scalar>) -> Result<Self> {
        let value = value.into();
        let dtype = match value {
            Scalar::Bool(_) => DType::Bool,
            Scalar::Int(_) => DType::I64,
            Scalar::Float(_) => DType::F64,
            Scalar::Complex(_) => DType::C128,
        };
        Self::assemble(
            encode(&[value], dtype)?.into(),
            Layout::contiguous(&[])?,
            dtype,
            true,
            MathBits::default(),
        )
    }
}
