//! The owner of one allocation.

use std::fmt;

use super::{Allocation, Allocator};
use crate::Result;

/// Owns an [`Allocation`] and releases it when dropped, as `c10::DataPtr` does.
///
/// It cannot be cloned, so there is exactly one owner, and the borrow checker can do the rest.
pub struct Block {
    pub(super) allocation: Allocation,
    pub(super) allocator: &'static dyn Allocator,
}

// SAFETY: a block alone can reach its bytes, and its allocator is `Sync`.
unsafe impl Send for Block {}
// SAFETY: a shared block only lends its bytes for reading.
unsafe impl Sync for Block {}

impl Block {
    /// Asks `allocator` for `nbytes` bytes, whose values are unspecified, and becomes their owner.
    ///
    /// The block remembers the allocator. If the allocator fails, its error is the result.
    pub fn new(nbytes: usize, allocator: &'static dyn Allocator) -> Result<Self> {
        // exercise: storage/block
        let allocation = allocator.allocate(nbytes)?;
        Ok(Self {
            allocation,
            allocator,
        })
        // end exercise
    }

    /// Returns the allocator that the bytes came from.
    pub fn allocator(&self) -> &'static dyn Allocator {
        self.allocator
    }

    /// Lends the bytes for reading.
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the allocator promises initialised bytes, which live as long as `self`.
        unsafe { std::slice::from_raw_parts(self.allocation.data.as_ptr(), self.allocation.nbytes) }
    }

    /// Lends the bytes for writing.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        let Allocation { data, nbytes, .. } = self.allocation;
        // SAFETY: as in `bytes`, and `&mut self` proves that no other loan is out.
        unsafe { std::slice::from_raw_parts_mut(data.as_ptr(), nbytes) }
    }
}

impl fmt::Debug for Block {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Block").field(&self.allocation).finish()
    }
}

impl Drop for Block {
    /// Gives the allocation back to the allocator that it came from.
    fn drop(&mut self) {
        // exercise: storage/release
        // SAFETY: it came from this allocator, and `drop` runs once, after the last loan has ended.
        unsafe { self.allocator.release(self.allocation) }
        // end exercise
    }
}
