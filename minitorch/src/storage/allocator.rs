//! Getting raw memory from the system, and giving it back.

use std::alloc::{self, Layout};
use std::ptr::NonNull;

use super::{ALIGNMENT, round_up};
use crate::{Error, ErrorKind, Result};

/// A run of bytes handed out by an [`Allocator`]. It frees nothing: [`Block`](super::Block) does.
#[derive(Clone, Copy, Debug)]
pub struct Allocation {
    /// The first usable byte.
    pub data: NonNull<u8>,
    /// How many bytes are usable.
    pub nbytes: usize,
    /// What the allocator needs in order to free them, like the context of a `c10::DataPtr`.
    pub context: NonNull<u8>,
}

/// A source of host memory.
///
/// # Safety
///
/// `allocate(nbytes)` must return at least `nbytes` initialised bytes that start at a multiple of
/// [`ALIGNMENT`], and that nothing else touches until they are released.
pub unsafe trait Allocator: Sync {
    /// Returns `nbytes` bytes, whose values are unspecified.
    fn allocate(&self, nbytes: usize) -> Result<Allocation>;

    /// Takes an allocation back.
    ///
    /// # Safety
    ///
    /// It must have come from this allocator, and must never be used or released again.
    unsafe fn release(&self, allocation: Allocation);

    /// Returns whether the bytes are another library's, so that two allocations may overlap.
    fn is_foreign(&self) -> bool {
        false
    }
}

/// Asks the system for [`ALIGNMENT`] bytes too many, and skips ahead to an aligned address.
///
/// Safe Rust may not read uninitialised bytes, so the memory has to be zeroed. For a plain request
/// the system gets that for nothing, from fresh pages; for an aligned one it writes every byte.
#[derive(Debug)]
pub struct AlignedAllocator;

// SAFETY: the bytes are zeroed, `data` is aligned, and the padding is less than the `ALIGNMENT`
// extra bytes of the request.
unsafe impl Allocator for AlignedAllocator {
    /// Passes `request(nbytes)?` to [`alloc::alloc_zeroed`]. The result's `context` is the pointer
    /// that came back, its `data` the first aligned address from there on, and its `nbytes` the
    /// size asked for, which may be 0. A null pointer is the error `out_of_memory(nbytes)`.
    fn allocate(&self, nbytes: usize) -> Result<Allocation> {
        // exercise: storage/allocate
        let request = request(nbytes)?;
        // SAFETY: the request is never for 0 bytes.
        let start = unsafe { alloc::alloc_zeroed(request) };
        let start = NonNull::new(start).ok_or_else(|| out_of_memory(nbytes))?;
        let address = start.addr().get();
        // SAFETY: the padding is less than `ALIGNMENT`, so it stays inside the request.
        let data = unsafe { start.add(round_up(address, ALIGNMENT) - address) };
        Ok(Allocation {
            data,
            nbytes,
            context: start,
        })
        // end exercise
    }

    /// Gives the memory back to the system with [`alloc::dealloc`], which must get the same pointer
    /// and the same request as in `allocate`. That request cannot fail, since it succeeded there.
    unsafe fn release(&self, allocation: Allocation) {
        // exercise: storage/free
        let request = request(allocation.nbytes).expect("this size was allocated");
        // SAFETY: the caller promises that `allocate` got `context` for this same request.
        unsafe { alloc::dealloc(allocation.context.as_ptr(), request) }
        // end exercise
    }
}

/// Describes `nbytes + ALIGNMENT` bytes at any address.
fn request(nbytes: usize) -> Result<Layout> {
    Layout::array::<u8>(nbytes.saturating_add(ALIGNMENT)).map_err(|_| out_of_memory(nbytes))
}

pub(crate) fn out_of_memory(nbytes: usize) -> Error {
    let message = format!(
        "out of memory: cannot allocate {nbytes} bytes on the CPU.\n\
         Check the sizes, or drop tensors that are no longer needed."
    );
    Error::new(ErrorKind::OutOfMemory, message)
}
