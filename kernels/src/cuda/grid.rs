//! The shape of a launch: how many blocks, of how many threads.

use crate::{Result, ensure};

/// The most blocks along x, y and z.
pub(super) const MAX_BLOCKS: [u32; 3] = [i32::MAX as u32, 65_535, 65_535];

/// What CUDA C++ writes as `<<<blocks, threads, shared_bytes>>>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// How many blocks there are along x, y and z: the kernel's `gridDim`.
    pub blocks: [u32; 3],
    /// How many threads a block has along x, y and z: the kernel's `blockDim`.
    pub threads: [u32; 3],
    /// The size of each block's `extern __shared__` array.
    pub shared_bytes: u32,
}

impl Grid {
    /// Returns the smallest grid of blocks of `threads` with a thread for each of `count` items.
    ///
    /// Blocks and threads lie along x, with no dynamic shared memory. No items need no blocks.
    /// `threads` must be from 1 to 1024, and there can be at most 2147483647 blocks
    /// (`MAX_BLOCKS[0]`): anything else is a `Value` error that names the limit.
    pub fn covering(count: usize, threads: u32) -> Result<Self> {
        // exercise: cuda-kernels/grid
        ensure!(
            (1..=1024).contains(&threads),
            Value,
            "a block cannot have {threads} threads.\nChoose from 1 to 1024."
        );
        let blocks = count.div_ceil(threads as usize);
        let most = MAX_BLOCKS[0];
        ensure!(
            blocks <= most as usize,
            Value,
            "{count} items need {blocks} blocks of {threads} threads, but the limit is {most}.\n\
             Give each thread several items."
        );
        Ok(Self {
            blocks: [blocks as u32, 1, 1],
            threads: [threads, 1, 1],
            shared_bytes: 0,
        })
        // end exercise
    }

    /// Returns a grid with one block of `threads` for each tile, when `sizes` along x and y are
    /// cut into tiles of `tile`.
    pub fn tiling(sizes: [usize; 2], tile: [usize; 2], threads: [u32; 2]) -> Result<Self> {
        ensure!(!tile.contains(&0), Value, "a tile of {tile:?} is empty.");
        let [x, y] = [0, 1].map(|axis| sizes[axis].div_ceil(tile[axis]));
        ensure!(
            x <= MAX_BLOCKS[0] as usize && y <= MAX_BLOCKS[1] as usize,
            Value,
            "sizes {sizes:?} need {x} by {y} tiles of {tile:?}, but a grid holds at most \
             {MAX_BLOCKS:?}.\nSplit the work over several launches."
        );
        let threads = [threads[0], threads[1], 1];
        Ok(Self {
            blocks: [x as u32, y as u32, 1],
            threads,
            shared_bytes: 0,
        })
    }
}
