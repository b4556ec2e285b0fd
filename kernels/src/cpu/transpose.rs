//! Transposing a block, a square of vectors at a time, so that whole vectors are read and written.

use super::CACHE_LINE;
use super::simd::{Level, Number, Simd, Vector};
use crate::with_simd;

/// No vector has more lanes than this.
const MAX_LANES: usize = 16;

/// Sets `to[y * to_stride + x]` to `from[x * from_stride + y]`, bit for bit, for every `x` below
/// `width` and `y` below `height`.
pub(super) fn transpose<T: Number>(
    level: Level,
    from: (&[T], usize),
    to: (&mut [T], usize),
    sizes: [usize; 2],
) {
    with_simd!(level, simd => by_squares(simd, from, to, sizes));
}

#[inline(always)]
fn by_squares<T: Number, S: Simd>(
    simd: S,
    (from, from_stride): (&[T], usize),
    (to, to_stride): (&mut [T], usize),
    [width, height]: [usize; 2],
) {
    let lanes = Vector::<T, S>::LANES;
    let whole_width = width - width % lanes;
    let whole_height = height - height % lanes;
    // Narrow squares go side by side until they have filled a cache line of each row of `to`.
    let line = CACHE_LINE / size_of::<T>();
    for band in (0..whole_width).step_by(line) {
        for y in (0..whole_height).step_by(lanes) {
            for x in (band..whole_width.min(band + line)).step_by(lanes) {
                let mut square = [Vector::splat(simd, T::ZERO); MAX_LANES];
                for (i, row) in square[..lanes].iter_mut().enumerate() {
                    *row = Vector::load(simd, &from[(x + i) * from_stride + y..]);
                }
                swap_corners::<T, S, 1>(simd, &mut square);
                swap_corners::<T, S, 2>(simd, &mut square);
                swap_corners::<T, S, 4>(simd, &mut square);
                swap_corners::<T, S, 8>(simd, &mut square);
                for (i, row) in square[..lanes].iter().enumerate() {
                    row.store(&mut to[(y + i) * to_stride + x..]);
                }
            }
        }
    }
    for y in 0..height {
        let done = if y < whole_height { whole_width } else { 0 };
        for x in done..width {
            to[y * to_stride + x] = from[x * from_stride + y];
        }
    }
}

/// In every block of `2 * SIDE` rows and lanes, swaps the top right quarter with the bottom left.
/// Doing so for every power of two transposes the square.
#[inline(always)]
fn swap_corners<T: Number, S: Simd, const SIDE: usize>(
    simd: S,
    square: &mut [Vector<T, S>; MAX_LANES],
) {
    let lanes = Vector::<T, S>::LANES;
    if SIDE >= lanes {
        return;
    }
    let halves = const {
        let mut halves = [T::ZERO; MAX_LANES];
        let mut lane = 0;
        while lane < MAX_LANES {
            halves[lane] = if lane & SIDE == 0 { T::ZERO } else { T::ONE };
            lane += 1;
        }
        halves
    };
    let left = Vector::load(simd, &halves).equal(Vector::splat(simd, T::ZERO));
    for pair in 0..lanes / 2 {
        let row = pair / SIDE * 2 * SIDE + pair % SIDE;
        let top = square[row];
        let bottom = square[row + SIDE];
        square[row] = left.select(top, bottom.rotate(SIDE));
        square[row + SIDE] = left.select(top.rotate(lanes - SIDE), bottom);
    }
}
