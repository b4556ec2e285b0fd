//! Where an operand's elements lie, and the proof that they lie inside its memory.

use crate::element::DType;
use crate::{Error, ErrorKind, Result, ensure};

/// Bytes on some device.
pub trait Memory {
    /// Returns how many bytes there are.
    fn nbytes(&self) -> usize;
}

impl Memory for &[u8] {
    #[inline]
    fn nbytes(&self) -> usize {
        self.len()
    }
}

impl Memory for &mut [u8] {
    #[inline]
    fn nbytes(&self) -> usize {
        self.len()
    }
}

/// Elements at `offset + index[0] * strides[0] + index[1] * strides[1] + ...`.
#[derive(Clone, Copy, Debug)]
pub struct Strided<'a, M> {
    /// The whole storage.
    pub memory: M,
    /// The type of the elements.
    pub dtype: DType,
    /// The position of the first element.
    pub offset: usize,
    /// One stride for each of the work's sizes.
    pub strides: &'a [usize],
}

impl<M: Memory> Strided<'_, M> {
    /// Checks that every index below `sizes` lands inside the memory.
    pub fn check(&self, sizes: &[usize]) -> Result<()> {
        check_bounds(
            self.memory.nbytes() / self.dtype.size(),
            self.offset,
            sizes,
            self.strides,
        )
    }
}

/// Elements that follow one another in row-major order, starting at `offset`.
#[derive(Clone, Copy, Debug)]
pub struct Dense<M> {
    /// The whole storage.
    pub memory: M,
    /// The type of the elements.
    pub dtype: DType,
    /// The position of the first element.
    pub offset: usize,
}

impl<M: Memory> Dense<M> {
    /// Checks that an array of `sizes` with elements of `dtype` is what the memory holds.
    pub fn check(&self, dtype: DType, sizes: &[usize]) -> Result<()> {
        ensure!(
            self.dtype == dtype,
            Runtime,
            "expected a {dtype} operand, not {}.",
            self.dtype
        );
        let count = saturating_product(sizes);
        check_bounds(
            self.memory.nbytes() / dtype.size(),
            self.offset,
            &[count],
            &[1],
        )
    }
}

/// Returns how many indices lie below `sizes`. Strides of 0 let that be more than any memory holds.
#[inline]
pub(super) fn checked_count(sizes: &[usize]) -> Result<usize> {
    let count = saturating_product(sizes);
    ensure!(
        count <= isize::MAX as usize,
        Runtime,
        "sizes {sizes:?} overflow."
    );
    Ok(count)
}

#[inline]
fn saturating_product(sizes: &[usize]) -> usize {
    sizes.iter().copied().fold(1, usize::saturating_mul)
}

/// Checks that a view stays within `capacity` elements.
#[inline]
pub fn check_bounds(
    capacity: usize,
    offset: usize,
    sizes: &[usize],
    strides: &[usize],
) -> Result<()> {
    if sizes.len() != strides.len() {
        return Err(different_lengths(sizes, strides));
    }
    // Saturating, so that a view too large to count is out of bounds too.
    let mut last = offset;
    for (&size, &stride) in sizes.iter().zip(strides) {
        if size == 0 {
            return Ok(());
        }
        last = last.saturating_add((size - 1).saturating_mul(stride));
    }
    if last >= capacity {
        return Err(out_of_bounds(capacity, offset, sizes, strides, last));
    }
    Ok(())
}

// Every launch checks its operands, so the messages are built out of its way.
#[cold]
fn different_lengths(sizes: &[usize], strides: &[usize]) -> Error {
    let message = format!(
        "sizes {sizes:?} and strides {strides:?} differ in length.\n\
         Expected one stride for each dimension."
    );
    Error::new(ErrorKind::Runtime, message)
}

#[cold]
fn out_of_bounds(
    capacity: usize,
    offset: usize,
    sizes: &[usize],
    strides: &[usize],
    last: usize,
) -> Error {
    let message = format!(
        "sizes {sizes:?} with strides {strides:?} and offset {offset} reach element {last}, \
         but the storage holds only {capacity}.\n\
         Check the code that computed these strides and this offset."
    );
    Error::new(ErrorKind::Runtime, message)
}
