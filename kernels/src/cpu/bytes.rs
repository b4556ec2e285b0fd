//! From a storage's bytes to elements.

use std::ops::Range;

use bytemuck::Pod;

use crate::element::DType;
use crate::work::Dense;
use crate::{Result, ensure, with_element_type};

/// Checks that elements of `dtype` can lie in `memory`, and returns which of its bytes hold the
/// whole elements from `offset` on.
#[inline]
pub(super) fn element_bytes(memory: &[u8], dtype: DType, offset: usize) -> Result<Range<usize>> {
    // Sizes and alignments are powers of two, so a mask does the work of a division.
    let alignment = with_element_type!(dtype, T => align_of::<T>());
    let end = memory.len() & !(dtype.size() - 1);
    ensure!(
        end == 0 || memory.as_ptr().addr() & (alignment - 1) == 0,
        Runtime,
        "memory at {:p} is misaligned for {dtype}.\n\
         Expected a multiple of {alignment}. Check the allocator that it came from.",
        memory.as_ptr()
    );
    Ok(offset.saturating_mul(dtype.size()).min(end)..end)
}

/// Views bytes that [`element_bytes`] accepted as elements.
#[inline]
pub(super) fn cast<T: Pod>(bytes: &[u8]) -> &[T] {
    // An empty slice may point anywhere.
    if bytes.is_empty() {
        &[]
    } else {
        bytemuck::cast_slice(bytes)
    }
}

/// [`cast`] for an output.
#[inline]
pub(super) fn cast_mut<T: Pod>(bytes: &mut [u8]) -> &mut [T] {
    if bytes.is_empty() {
        &mut []
    } else {
        bytemuck::cast_slice_mut(bytes)
    }
}

/// Returns an input's elements, and whatever follows them in its storage.
#[cfg(feature = "cpu-reduction")]
pub(super) fn elements<T: Pod>(input: Dense<&[u8]>) -> Result<&[T]> {
    let range = element_bytes(input.memory, input.dtype, input.offset)?;
    Ok(cast(&input.memory[range]))
}

/// Returns the first `len` elements of an output whose bounds were checked.
pub(super) fn output<T: Pod>(out: Dense<&mut [u8]>, len: usize) -> Result<&mut [T]> {
    let range = element_bytes(out.memory, out.dtype, out.offset)?;
    Ok(&mut cast_mut(&mut out.memory[range])[..len])
}
