//! The blocks that nobody is using.

use std::collections::VecDeque;

/// Some memory, with what a cache has to know about it. Dropping it frees the memory.
#[derive(Debug)]
pub struct Block<M> {
    /// The memory's owner.
    pub memory: M,
    /// How many bytes there are.
    pub size: usize,
    /// The number of the stream that may still have work queued on it. The CPU has only stream 0.
    pub stream: usize,
}

/// Released blocks, waiting to be used again.
#[derive(Debug)]
pub struct Spares<M> {
    /// Oldest first.
    blocks: VecDeque<Block<M>>,
    bytes: usize,
}

impl<M> Spares<M> {
    /// With more blocks than this, a search could take longer than the system does.
    pub const MOST_BLOCKS: usize = 4096;

    /// Returns an empty list.
    pub const fn new() -> Self {
        Self {
            blocks: VecDeque::new(),
            bytes: 0,
        }
    }

    /// Returns the sum of the blocks' sizes.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Adds a block, as the newest.
    pub fn push(&mut self, block: Block<M>) {
        self.bytes += block.size;
        self.blocks.push_back(block);
    }

    /// Takes out the block at `position`, counted from the oldest, and keeps `bytes` right.
    pub fn remove(&mut self, position: usize) -> Option<Block<M>> {
        self.blocks
            .remove(position)
            .inspect(|block| self.bytes -= block.size)
    }

    /// Takes out a block of exactly `size` bytes that work on `stream` can use without waiting.
    ///
    /// Of several it takes the newest, which is the likeliest to be in the processor's caches.
    /// The others keep their order.
    pub fn take(&mut self, size: usize, stream: usize) -> Option<Block<M>> {
        // exercise: allocator/reuse
        let fits = |block: &Block<M>| block.size == size && block.stream == stream;
        self.remove(self.blocks.iter().rposition(fits)?)
        // end exercise
    }

    /// Takes out the oldest blocks, as few as leave at most `limit` bytes and at most
    /// [`MOST_BLOCKS`](Self::MOST_BLOCKS) blocks. Returns them, oldest first.
    pub fn evict(&mut self, limit: usize) -> Vec<Block<M>> {
        // exercise: allocator/evict
        let mut evicted = Vec::new();
        while self.bytes > limit || self.blocks.len() > Self::MOST_BLOCKS {
            evicted.extend(self.remove(0));
        }
        evicted
        // end exercise
    }
}

impl<M> Default for Spares<M> {
    fn default() -> Self {
        Self::new()
    }
}
