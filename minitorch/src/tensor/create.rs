//! Making a tensor without an operator.

use super::{MathBits, Tensor};
use crate::dtype::{Element, encode};
use crate::layout::Layout;
use crate::storage::{Buffer, Storage, fake_mode};
use crate::{DType, Device, Error, ErrorKind, Result, Scalar, ensure};

impl Tensor {
    /// Allocates just enough storage for `layout`. The elements' values are unspecified.
    ///
    /// The storage starts at position 0, and ends with the last element of the layout. More than
    /// `isize::MAX` bytes, which may overflow a `usize` too, is the error `too_large(&layout, dtype)`.
    pub fn allocate(layout: Layout, dtype: DType, device: Device) -> Result<Self> {
        // exercise: strides/allocate
        let nbytes = layout.span().end.saturating_mul(dtype.size());
        if nbytes > isize::MAX as usize {
            return Err(too_large(&layout, dtype));
        }
        let storage = Storage::new(device, nbytes)?;
        Self::from_storage(storage, layout, dtype)
        // end exercise
    }

    /// Copies `values`, given in row-major order, into a new tensor on the CPU.
    ///
    /// Its dtype is `T::DTYPE`, and its storage holds the [stored](Element::store) form of each
    /// value. [`from_buffer`](Self::from_buffer) refuses sizes that do not fit the values.
    pub fn from_slice<T: Element>(values: &[T], sizes: &[usize]) -> Result<Self> {
        // exercise: strides/from-slice
        let mut buffer = Buffer::new(values.len() * T::DTYPE.size())?;
        let stored: &mut [T::Stored] = bytemuck::cast_slice_mut(buffer.bytes_mut());
        for (stored, value) in stored.iter_mut().zip(values) {
            *stored = value.store();
        }
        Self::from_buffer(buffer, T::DTYPE, sizes)
        // end exercise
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

fn too_large(layout: &Layout, dtype: DType) -> Error {
    let message = format!(
        "sizes {:?} of {dtype} are too large: the number of bytes overflows.\n\
         Expected fewer than 2^63.",
        layout.sizes()
    );
    Error::new(ErrorKind::Runtime, message)
}
