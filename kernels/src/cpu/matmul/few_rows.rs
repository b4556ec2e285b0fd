//! A few rows times a large matrix, as when a language model reads a short prompt.
//!
//! Each element of `b` is used only a few times, so packing it would take as long as the
//! arithmetic. The tiles read it where it lies instead.

use super::strip::multiply_panel;
use super::{BLOCK_COLUMNS, BLOCK_DEPTH, Product, TILE_ROWS, View, pack, panel_width};
use crate::cpu::simd::{Level, Number, prefetch};

/// With more rows than this, packing pays.
const MAX_ROWS: usize = 32;

/// How many columns ahead each row of `b` is fetched.
const AHEAD: usize = 128;

/// Says whether `product` has few rows, and a `b` that is larger than a block.
pub(super) fn has_few_rows<T: Number>(product: &Product<T>) -> bool {
    let [m, n, k] = product.sizes();
    m <= MAX_ROWS && n >= BLOCK_COLUMNS && n * k > BLOCK_DEPTH * BLOCK_COLUMNS
}

/// Returns how many rows of `b` to read side by side, for a product of `rows` rows. More of them
/// save visits to `c`, but are more than the processor can fetch ahead unaided.
pub(super) fn depth_for(rows: usize) -> usize {
    if rows <= TILE_ROWS { 16 } else { 32 }
}

/// Carries out a product whose factors have contiguous rows, along `depth` rows of `b` at a time.
/// The rows of `b` must not overlap in memory.
pub(super) fn few_rows<T: Number>(
    level: Level,
    product: Product<T>,
    depth: usize,
    buffer: &mut [T],
) {
    let Product {
        a,
        b,
        mut c,
        accumulate,
    } = product;
    let width = panel_width::<T>(level);
    let rows_each = depth.div_ceil(c.len().div_ceil(TILE_ROWS));
    for p in (0..b.rows).step_by(depth) {
        for j in (0..b.columns).step_by(width) {
            let panel = b.block(p..p + depth, j..j + width);
            let View {
                data,
                row_stride,
                columns,
                ..
            } = panel;
            // A tile reads whole vectors, which the last few columns may not fill.
            let from = if columns < width {
                pack(level, panel, width, buffer);
                (&*buffer, width)
            } else {
                (data, row_stride)
            };
            // Near the right edge, what comes next is the start of the rows below.
            let next = if j + AHEAD < b.columns {
                AHEAD
            } else {
                (depth * row_stride + AHEAD).saturating_sub(b.columns)
            };
            for (strip, c) in c.chunks_mut(TILE_ROWS).enumerate() {
                // Each strip asks for a share, since too many requests at once would stall it.
                for row in strip * rows_each..depth.min((strip + 1) * rows_each) {
                    prefetch(data, row * row_stride + next, width);
                }
                let a = a.block(strip * TILE_ROWS..(strip + 1) * TILE_ROWS, p..p + depth);
                multiply_panel(level, a, from, c, j..j + columns, accumulate || p > 0);
            }
        }
    }
}
