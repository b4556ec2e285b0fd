//! Chapter 24: a profiler, and the caching allocator that it shows the need for.

#[path = "../support/cuda.rs"]
mod gpu;

mod evict;
mod flop_counter;
mod profile;
mod retry;
mod reuse;
mod self_time;
mod size_class;
mod together;

use minitorch_kernels::cache::{Block, Spares};

/// Returns spare blocks of these sizes and streams, oldest first. Each one's memory is its position.
fn spares(blocks: &[(usize, usize)]) -> Spares<usize> {
    let mut spares = Spares::new();
    for (memory, &(size, stream)) in blocks.iter().enumerate() {
        spares.push(Block {
            memory,
            size,
            stream,
        });
    }
    spares
}

/// Returns the positions of the blocks that are left, and the count of bytes that was kept.
fn left(mut spares: Spares<usize>) -> (Vec<usize>, usize) {
    let bytes = spares.bytes();
    (
        std::iter::from_fn(|| spares.remove(0))
            .map(|block| block.memory)
            .collect(),
        bytes,
    )
}
