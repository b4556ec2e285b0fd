//! Running a [`tile`] at the edges of a matrix too, and writing it back.

use std::ops::Range;

use super::{TILE_ROWS, View, tile};
use crate::cpu::simd::{Level, Number, Simd, Vector, prefetch};
use crate::with_simd;

/// Returns how many columns the widest tile has: what fits in the registers of this level.
pub fn panel_width<T: Number>(level: Level) -> usize {
    fn of<T: Number, S: Simd>(_: S) -> usize {
        Vector::<T, S>::LANES * if S::REGISTER_COUNT >= 32 { 4 } else { 2 }
    }
    with_simd!(level, simd => of::<T, _>(simd))
}

/// Multiplies a strip of `a` by a block of `b` that [`pack`](super::pack) has laid out in panels of
/// [`panel_width`] columns. The product replaces `columns` of the rows `c`, or is added to them.
///
/// `a` has as many rows as `c`, at most [`TILE_ROWS`], and as many columns as the block has rows.
/// `columns` is as long as the block is wide. [`multiply_panel`] does the work of each panel.
#[track_caller]
pub fn multiply_strip<T: Number>(
    level: Level,
    a: View<T>,
    packed: &[T],
    c: &mut [&mut [T]],
    columns: Range<usize>,
    accumulate: bool,
) {
    assert!(
        a.rows == c.len() && a.rows <= TILE_ROWS && a.column_stride == 1,
        "expected up to {TILE_ROWS} contiguous rows of `a` and as many of `c`, not {} and {}",
        a.rows,
        c.len()
    );
    // exercise: cpu-gemm/strip
    let width = panel_width::<T>(level);
    for (index, start) in columns.clone().step_by(width).enumerate() {
        let panel = (&packed[index * a.columns * width..], width);
        let end = columns.end.min(start + width);
        multiply_panel(level, a, panel, c, start..end, accumulate);
    }
    // end exercise
}

/// Does one tile's worth of [`multiply_strip`], with the narrowest tile that covers `columns`.
///
/// `panel` is a slice that starts with the first element of `b` that the tile needs, and the
/// distance between the rows of `b` in it. Each row has [`panel_width`] elements that may be read.
/// `columns` says where in the rows `c` the results go, and is 1 to `panel_width` long.
pub fn multiply_panel<T: Number>(
    level: Level,
    a: View<T>,
    panel: (&[T], usize),
    c: &mut [&mut [T]],
    columns: Range<usize>,
    accumulate: bool,
) {
    let target = Target {
        c,
        columns,
        accumulate,
    };
    with_simd!(level, simd => narrowest(simd, a, panel, target));
}

/// Where a tile goes.
#[derive(Debug)]
pub struct Target<'a, 'c, T> {
    /// From 1 to [`TILE_ROWS`] rows of the result, at their full length.
    pub c: &'a mut [&'c mut [T]],
    /// The columns of those rows that the tile covers.
    pub columns: Range<usize>,
    /// Whether to add to them. If not, what they held is ignored, even NaN.
    pub accumulate: bool,
}

/// Computes one [`tile`] of `a` times `panel`, and gives it to [`Target::write`].
///
/// `a` has from 1 to [`TILE_ROWS`] rows, each contiguous and `a.row_stride` after the one before.
/// `a.data` may end with the last of them, or go on. `tile` always needs `TILE_ROWS` rows of
/// `a.columns` elements, but the results of the spare ones are never written. `panel` is the `b`
/// and the `b_stride` of `tile`.
///
/// Use the narrowest tile that covers `target.columns`: one of 1, 2 or 4 vectors. Four are needed
/// only where `S::REGISTER_COUNT` is at least 32. For speed, first [`prefetch`] the target's columns
/// of each of its rows.
#[inline(always)]
fn narrowest<T: Number, S: Simd>(simd: S, a: View<T>, panel: (&[T], usize), target: Target<T>) {
    // exercise: cpu-gemm/edge-tile
    // A short strip repeats its last row, and the spare results are dropped.
    let mut rows: [&[T]; TILE_ROWS] = [&[]; _];
    for (i, row) in rows.iter_mut().enumerate() {
        *row = &a.data[i.min(a.rows - 1) * a.row_stride..][..a.columns];
    }
    // The tile's place in `c` arrives while the tile is computed.
    for row in target.c.iter() {
        prefetch(row, target.columns.start, target.columns.len());
    }
    let (b, stride) = panel;
    match target.columns.len().div_ceil(Vector::<T, S>::LANES) {
        1 => target.write(tile::<T, S, 1>(simd, rows, b, stride)),
        3.. if const { S::REGISTER_COUNT >= 32 } => {
            target.write(tile::<T, S, 4>(simd, rows, b, stride));
        }
        _ => target.write(tile::<T, S, 2>(simd, rows, b, stride)),
    }
    // end exercise
}

impl<T: Number> Target<'_, '_, T> {
    /// Stores a tile's sums in `self.c`, or adds them to it. Nothing else in `self.c` changes.
    ///
    /// Lane `l` of `sums[i][v]` belongs in row `i`, at column `columns.start + v * LANES + l`. There
    /// may be fewer rows and columns than the tile has, and the spare sums are dropped.
    ///
    /// For speed, index `sums` only in loops whose limits are `TILE_ROWS` and `VECTORS`, so that it
    /// can stay in registers, and give a whole tile a loop of its own.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write<S: Simd, const VECTORS: usize>(self, sums: [[Vector<T, S>; VECTORS]; TILE_ROWS]) {
        // exercise: cpu-gemm/write-tile
        let lanes = Vector::<T, S>::LANES;
        if self.c.len() == TILE_ROWS && self.columns.len() == VECTORS * lanes {
            // A whole tile goes straight from its registers.
            #[expect(
                clippy::needless_range_loop,
                reason = "constant bounds get it unrolled"
            )]
            for i in 0..TILE_ROWS {
                let row = &mut self.c[i][self.columns.start..][..VECTORS * lanes];
                for v in 0..VECTORS {
                    let sum = sums[i][v];
                    let to = &mut row[v * lanes..];
                    let total = if self.accumulate {
                        sum + Vector::load(sum.simd(), to)
                    } else {
                        sum
                    };
                    total.store(to);
                }
            }
            return;
        }
        // An array that is indexed by a variable must live in memory, and the tile's loop would
        // store to it in every step. These constant loops are unrolled, and `sums` stays in
        // registers; only its transpose, made once, is indexed below.
        let mut by_column = [[sums[0][0]; TILE_ROWS]; VECTORS];
        for i in 0..TILE_ROWS {
            for v in 0..VECTORS {
                by_column[v][i] = sums[i][v];
            }
        }
        for (i, row) in self.c.iter_mut().enumerate() {
            for (to, column) in row[self.columns.clone()].chunks_mut(lanes).zip(&by_column) {
                let sum = column[i];
                match (to.len() == lanes, self.accumulate) {
                    (true, false) => sum.store(to),
                    (true, true) => (sum + Vector::load(sum.simd(), to)).store(to),
                    (false, false) => sum.store_partial(to),
                    (false, true) => {
                        (sum + Vector::load_partial(sum.simd(), to, T::ZERO)).store_partial(to);
                    }
                }
            }
        }
        // end exercise
    }
}
