//! Chapter 8: elementwise kernels. Vector code runs at every level that this processor has.

mod compute_tile;
mod convert;
mod exp;
mod fork_join;
mod grain;
mod operands;
mod parallel_for;
mod relu;
mod together;
mod vector_loop;
mod walk_tiles;
mod work_queue;
