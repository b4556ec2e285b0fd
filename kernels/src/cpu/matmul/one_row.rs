//! A single row times a matrix, as when a language model makes one word.
//!
//! Each element of `b` is used once, so packing it cannot pay. The limit is the speed of memory,
//! and these loops read `b` once, in the order in which it lies.

use std::ops::Add;

use smallvec::SmallVec;

use super::{Product, View, panel_width};
use crate::cpu::Cpu;
use crate::cpu::simd::{Number, Simd, Vector};
use crate::cpu::threads::{GRAIN, share_len};
use crate::with_simd;

/// How many parts of `b` are read side by side. They lie far apart, and each is one long run of
/// addresses, which the processor fetches ahead by itself.
const STREAMS: usize = 8;

/// The fewest rows in a band, and the most bands.
const BAND_ROWS: usize = 128;
const MAX_BANDS: usize = 16;

/// Says whether [`one_row`] can carry out `product`.
pub(super) fn is_one_row<T>(product: &Product<T>) -> bool {
    product.a.rows == 1 && (product.b.column_stride == 1 || product.b.row_stride == 1)
}

/// Carries out a product that [`is_one_row`], and whose `a` is contiguous.
pub(super) fn one_row<T: Number>(cpu: Cpu, product: Product<T>) {
    let [_, n, k] = product.sizes();
    let Product {
        a,
        b,
        mut c,
        accumulate,
    } = product;
    let a = &a.data[..k];
    let c = &mut *c[0];
    if !accumulate {
        c.fill(T::ZERO);
    }
    // Threads that took half of each row would break the runs. So they take bands of whole rows,
    // each with a sum of its own. The sizes alone fix the bands, and with them the rounding.
    let has_bands = b.column_stride == 1 && k > BAND_ROWS && n.saturating_mul(k) >= 2 * GRAIN;
    let depth = if has_bands {
        BAND_ROWS.max(k.div_ceil(MAX_BANDS))
    } else {
        k
    };
    let bands = k.div_ceil(depth);
    let mut others = vec![T::ZERO; (bands - 1) * n];

    // Memory is the cost here, so the grain is that of an elementwise kernel.
    let share = share_len(n, GRAIN.div_ceil(depth), cpu.threads.div_ceil(bands));
    let share = share.next_multiple_of(panel_width::<T>(cpu.level));
    let mut tasks = SmallVec::<[_; MAX_BANDS]>::new();
    let band_sums = [&mut *c].into_iter().chain(others.chunks_mut(n));
    for (p, sums) in (0..k).step_by(depth).zip(band_sums) {
        for (j, sums) in (0..n).step_by(share).zip(sums.chunks_mut(share)) {
            let weights = &a[p..k.min(p + depth)];
            let block = b.block(p..p + depth, j..j + share);
            tasks.push((weights, block, sums));
        }
    }
    cpu.for_each(tasks.into_iter(), &|(a, b, sums)| {
        with_simd!(cpu.level, simd => if b.column_stride == 1 {
            let apart = a.len() / STREAMS;
            for p in 0..apart {
                add_rows::<_, _, STREAMS>(simd, a, b, [p, apart], sums);
            }
            for p in apart * STREAMS..a.len() {
                add_rows::<_, _, 1>(simd, a, b, [p, 0], sums);
            }
        } else {
            add_columns(simd, a, b, sums);
        });
    });
    for sums in others.chunks(n) {
        // A weight of 1 makes this a plain sum.
        let sums = View::row_major(sums, 1, n);
        with_simd!(cpu.level, simd => add_rows::<_, _, 1>(simd, &[T::ONE], sums, [0, 0], c));
    }
}

/// Adds `ROWS` rows of `b`, from `first` on and `apart` from one another, to `c`, each weighted by
/// its element of `a`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn add_rows<T: Number, S: Simd, const ROWS: usize>(
    simd: S,
    a: &[T],
    b: View<T>,
    [first, apart]: [usize; 2],
    c: &mut [T],
) {
    let lanes = Vector::<T, S>::LANES;
    let mut rows = [(Vector::splat(simd, T::ZERO), a); ROWS];
    for (stream, row) in rows.iter_mut().enumerate() {
        let p = first + stream * apart;
        *row = (
            Vector::splat(simd, a[p]),
            &b.data[p * b.row_stride..][..c.len()],
        );
    }
    let mut start = 0;
    while start + lanes <= c.len() {
        let mut sum = Vector::load(simd, &c[start..]);
        for (weight, row) in rows {
            sum = weight.mul_add(Vector::load(simd, &row[start..]), sum);
        }
        sum.store(&mut c[start..]);
        start += lanes;
    }
    if start < c.len() {
        let mut sum = Vector::load_partial(simd, &c[start..], T::ZERO);
        for (weight, row) in rows {
            sum = weight.mul_add(Vector::load_partial(simd, &row[start..], T::ZERO), sum);
        }
        sum.store_partial(&mut c[start..]);
    }
}

/// Adds to each element of `c` the dot product of `a` with its column of `b`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn add_columns<T: Number, S: Simd>(simd: S, a: &[T], b: View<T>, c: &mut [T]) {
    let lanes = Vector::<T, S>::LANES;
    let apart = c.len().div_ceil(STREAMS);
    for first in 0..apart {
        // A stream that has run out repeats the last column, and its result is dropped.
        let mut columns = [(Vector::splat(simd, T::ZERO), a); STREAMS];
        for (stream, (_, column)) in columns.iter_mut().enumerate() {
            let j = (first + stream * apart).min(c.len() - 1);
            *column = &b.data[j * b.column_stride..][..a.len()];
        }
        let mut start = 0;
        while start + lanes <= a.len() {
            let weights = Vector::load(simd, &a[start..]);
            for (sum, column) in &mut columns {
                *sum = weights.mul_add(Vector::load(simd, &column[start..]), *sum);
            }
            start += lanes;
        }
        let weights = Vector::load_partial(simd, &a[start..], T::ZERO);
        for (stream, (sum, column)) in columns.into_iter().enumerate() {
            if let Some(c) = c.get_mut(first + stream * apart) {
                let sum =
                    weights.mul_add(Vector::load_partial(simd, &column[start..], T::ZERO), sum);
                *c = (sum + Vector::load_partial(simd, &[*c], T::ZERO)).reduce(Vector::add);
            }
        }
    }
}
