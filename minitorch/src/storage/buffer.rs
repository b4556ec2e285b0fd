//! Aligned bytes that can grow.

use bytemuck::Pod;

use super::{Allocator, Block, CachingAllocator};
use crate::Result;

/// Like a `Vec<u8>`, but aligned for any element type, and running out of memory is an error.
#[derive(Debug)]
pub struct Buffer {
    pub(super) block: Block,
    /// How many of the block's bytes are in use. The rest is room to grow.
    pub(super) len: usize,
}

impl Buffer {
    /// Creates a buffer of `len` bytes, whose values are unspecified.
    pub fn new(len: usize) -> Result<Self> {
        Self::new_in(len, &CachingAllocator)
    }

    /// Like [`new`](Self::new), with an allocator of your choice.
    pub fn new_in(len: usize, allocator: &'static dyn Allocator) -> Result<Self> {
        Ok(Self {
            block: Block::new(len, allocator)?,
            len,
        })
    }

    /// Lends the bytes in use for reading.
    pub fn bytes(&self) -> &[u8] {
        &self.block.bytes()[..self.len]
    }

    /// Lends the bytes in use for writing.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.block.bytes_mut()[..self.len]
    }

    /// Returns how many bytes the buffer can hold before it has to move.
    pub fn capacity(&self) -> usize {
        self.block.bytes().len()
    }

    /// Makes room for `additional` bytes after those in use, which keep their values.
    ///
    /// If there is room already, nothing happens. If not, the bytes move to a new block from the
    /// same allocator, of at least twice the capacity, so that many small additions stay cheap.
    /// A size too large to count or to allocate is the allocator's error, and changes nothing.
    pub fn reserve(&mut self, additional: usize) -> Result<()> {
        // exercise: storage/reserve
        let needed = self.len.saturating_add(additional);
        if needed > self.capacity() {
            let mut larger = Block::new(needed.max(2 * self.capacity()), self.block.allocator())?;
            larger.bytes_mut()[..self.len].copy_from_slice(self.bytes());
            self.block = larger;
        }
        Ok(())
        // end exercise
    }

    /// Appends the bytes of `values`, growing if need be. If it cannot grow, that is an error,
    /// and changes nothing.
    ///
    /// [`Pod`] is "plain old data": a type that is nothing but its bytes, which
    /// [`bytemuck::cast_slice`] lends as a `&[u8]`.
    pub fn extend<T: Pod>(&mut self, values: &[T]) -> Result<()> {
        // exercise: storage/extend
        let bytes: &[u8] = bytemuck::cast_slice(values);
        self.reserve(bytes.len())?;
        let end = self.len + bytes.len();
        self.block.bytes_mut()[self.len..end].copy_from_slice(bytes);
        self.len = end;
        Ok(())
        // end exercise
    }
}
