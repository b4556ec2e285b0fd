//! Rung 3: a tile of `c` stays in registers for the whole length of `k`. Each vector that is loaded
//! from `b` then serves six rows, and each element of `a` serves several vectors.
//!
//! The limit: every strip of six rows reads all of `b` again, in pieces that lie a whole row apart.
//! Once `b` outgrows the cache, the tile waits for memory.

use super::View;
use super::strip::{multiply_panel, panel_width};
use crate::cpu::simd::{Level, Number, Simd, Vector};

/// Six rows of two vectors, with their operands, fill 16 registers; six rows of four fill 32.
pub const TILE_ROWS: usize = 6;

/// Returns the product of [`TILE_ROWS`] rows of `a` with `VECTORS` vectors' worth of columns of `b`.
///
/// The rows in `a` all have the same length `k`. Row `p` of `b` starts at `b[p * b_stride]`, and
/// `b` may end straight after the last element that counts. In the result, lane `l` of `[i][v]` is
/// the sum over `p` of `a[i][p] * b[p * b_stride + v * LANES + l]`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn tile<T: Number, S: Simd, const VECTORS: usize>(
    simd: S,
    a: [&[T]; TILE_ROWS],
    b: &[T],
    b_stride: usize,
) -> [[Vector<T, S>; VECTORS]; TILE_ROWS] {
    // exercise: cpu-gemm/register-tile
    let lanes = Vector::<T, S>::LANES;
    let zeros = [Vector::splat(simd, T::ZERO); VECTORS];
    let mut sums = [zeros; TILE_ROWS];
    let Some(last) = a[0].len().checked_sub(1) else {
        return sums;
    };
    let mut step = std::convert::identity(
        #[inline(always)]
        |p: usize, b_row: &[T]| {
            let mut b_vectors = zeros;
            for v in 0..VECTORS {
                b_vectors[v] = Vector::load(simd, &b_row[v * lanes..]);
            }
            for i in 0..TILE_ROWS {
                let weight = Vector::splat(simd, a[i][p]);
                for v in 0..VECTORS {
                    sums[i][v] = weight.mul_add(b_vectors[v], sums[i][v]);
                }
            }
        },
    );
    // Rows of one length need no bounds check each. Only the last may be shorter than the stride.
    for (p, b_row) in (0..last).zip(b.chunks_exact(b_stride)) {
        step(p, b_row);
    }
    step(last, &b[last * b_stride..]);
    sums
    // end exercise
}

/// Sets `c` to `a @ b` as [`naive`](super::naive) does, one [`tile`] after another.
///
/// Call [`multiply_panel`] for each strip of up to [`TILE_ROWS`] rows and each [`panel_width`]
/// columns. Read `b` where it lies, except that a tile loads whole vectors: if the last panel is
/// narrower than the others, it needs a copy, made once and padded to the full width. Any size may
/// be 0, and what `c` held is ignored.
pub fn register_tiles(level: Level, [m, n, k]: [usize; 3], a: &[f32], b: &[f32], c: &mut [f32]) {
    // exercise: cpu-gemm/all-tiles
    if c.is_empty() || k == 0 {
        return c.fill(0.0);
    }
    let a = View::row_major(a, m, k);
    let b = View::row_major(b, k, n);
    let width = panel_width::<f32>(level);

    // A tile reads whole vectors, so the last few columns of `b` need a padded copy.
    let whole = n - n % width;
    let mut edge = Vec::new();
    if whole < n {
        edge.resize(k * width, 0.0);
        b.block(0..k, whole..n).copy_to(level, &mut edge, width);
    }

    let mut rows: Vec<_> = c.chunks_mut(n).collect();
    for (strip, c) in rows.chunks_mut(TILE_ROWS).enumerate() {
        let a = a.block(strip * TILE_ROWS..(strip + 1) * TILE_ROWS, 0..k);
        for j in (0..n).step_by(width) {
            let panel = if j < whole {
                (&b.data[j..], n)
            } else {
                (&edge[..], width)
            };
            multiply_panel(level, a, panel, c, j..n.min(j + width), false);
        }
    }
    // end exercise
}
