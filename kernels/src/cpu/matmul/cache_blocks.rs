//! Rung 4, second half: one block of `b` at a time, small enough to stay in the level 2 cache while
//! every strip of `a` goes past it. A strip in turn stays in level 1 while it meets each panel.
//!
//! The limit: one core's arithmetic units.

use super::{Product, TILE_ROWS, multiply_strip, pack, panel_width};
use crate::cpu::simd::{Level, Number};

/// The most rows in a block of `b`.
pub const BLOCK_DEPTH: usize = 512;

/// The most columns in a block of `b`: a multiple of every [`panel_width`].
pub const BLOCK_COLUMNS: usize = 256;

/// Carries out `product`, whose `a` has contiguous rows.
///
/// Each block of `b`, of up to [`BLOCK_DEPTH`] rows and [`BLOCK_COLUMNS`] columns, is
/// [`pack`]ed once into `buffer`, which has room for one. [`multiply_strip`] then multiplies it by
/// each strip of [`TILE_ROWS`] rows of the matching columns of `a`.
pub fn cache_blocks<T: Number>(level: Level, product: Product<T>, buffer: &mut [T]) {
    // exercise: cpu-gemm/cache-blocks
    let Product {
        a,
        b,
        mut c,
        accumulate,
    } = product;
    for j in (0..b.columns).step_by(BLOCK_COLUMNS) {
        for p in (0..b.rows).step_by(BLOCK_DEPTH) {
            let block = b.block(p..p + BLOCK_DEPTH, j..j + BLOCK_COLUMNS);
            pack(level, block, panel_width::<T>(level), buffer);
            for (strip, c) in c.chunks_mut(TILE_ROWS).enumerate() {
                let i = strip * TILE_ROWS;
                let a = a.block(i..i + TILE_ROWS, p..p + BLOCK_DEPTH);
                // Every block but the first adds to what those above it left.
                multiply_strip(
                    level,
                    a,
                    buffer,
                    c,
                    j..j + block.columns,
                    accumulate || p > 0,
                );
            }
        }
    }
    // end exercise
}
