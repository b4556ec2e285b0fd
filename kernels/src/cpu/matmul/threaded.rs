//! Rung 5: each thread makes its own rectangle of `c`. No two write the same element, and each
//! element's sum is added up in the same order, so the result is the same for any number of them.
//!
//! The limit: the arithmetic units of all the cores. Beyond it lies the GPU.

use std::cell::RefCell;
use std::sync::OnceLock;

use super::few_rows::{depth_for, few_rows, has_few_rows};
use super::one_row::{is_one_row, one_row};
use super::{BLOCK_COLUMNS, BLOCK_DEPTH, Product, View, cache_blocks, panel_width};
use crate::cpu::simd::Number;
use crate::cpu::{CACHE_LINE, Cpu};
use crate::{Result, ensure};

/// The fewest multiplications that repay handing them to another thread.
pub const MIN_WORK: usize = 1 << 20;

/// The most parts for each thread.
const PARTS_EACH: usize = 4;

/// The fewest rows of `a` that repay a thread for packing all of `b`.
const BAND_ROWS: usize = 96;

/// Cuts `product` into parts of about equal work, for `threads` threads (at least 1).
///
/// There is a part for each thread, or for each whole [`MIN_WORK`] in `m * n * k` if those are
/// fewer, and always at least one. Only a result that is too small to cut gives fewer parts still.
/// Columns are cut at multiples of `width` alone, so that no tile runs half empty. Cut columns
/// rather than rows while every part can have a whole `width` of them and the cut is about even:
/// parts that lie above one another each pack the same columns of `b`. No part may get more than
/// 1.5 times its fair share, if the result is large enough to allow that.
pub fn split<T: Number>(product: Product<T>, threads: usize, width: usize) -> Vec<Product<T>> {
    // exercise: cpu-gemm/threads
    let [m, n, k] = product.sizes();
    let parts = threads.min((m * n).saturating_mul(k) / MIN_WORK);
    if parts <= 1 {
        return vec![product];
    }
    let first_parts = parts / 2;
    let even = n * first_parts / parts;
    let columns = (even + width / 2) / width * width;
    let can_cut_columns = 0 < columns && columns < n;
    let [first, second] = if can_cut_columns && (m == 1 || columns.abs_diff(even) <= even / 8) {
        product.split_columns(columns)
    } else if m > 1 {
        product.split_rows((m * first_parts / parts).max(1))
    } else {
        return vec![product];
    };
    let mut all = split(first, first_parts, width);
    all.extend(split(second, parts - first_parts, width));
    all
    // end exercise
}

/// Carries out `product` with [`cache_blocks`], on the parts that [`split`] makes. One with too few
/// rows to repay packing `b` goes to [`one_row`], [`few_rows`] or [`turned_over`] instead.
pub(super) fn threaded<T: Number>(cpu: Cpu, product: Product<T>) -> Result<()> {
    let [m, n, k] = product.sizes();
    let is_tall =
        m >= cpu.threads * BAND_ROWS && (m * n).saturating_mul(k) >= cpu.threads * MIN_WORK;
    if product.a.column_stride != 1 && cpu.threads > 1 && is_tall {
        return in_bands(cpu, product);
    }
    let level = cpu.level;
    let mut copy;
    let mut product = product;
    if product.a.column_stride != 1 {
        // Tiles read `a` along its rows.
        copy = scratch(m, k)?;
        product.a.copy_to(level, &mut copy, k);
        product.a = View::row_major(&copy, m, k);
    }
    // Decided for the whole, since a part that took the other way would round differently.
    if is_one_row(&product) {
        one_row(cpu, product);
        return Ok(());
    }
    let is_short = has_few_rows(&product);
    let b = product.b;
    if is_short && b.row_stride == 1 {
        return turned_over(cpu, product);
    }
    let is_unpacked = is_short && b.column_stride == 1 && b.row_stride >= n;
    // Parts as wide as a block cost no more packing, and a thread that is held up takes fewer.
    let most = if cpu.threads == 1 || is_unpacked {
        1
    } else {
        PARTS_EACH
    };
    let each = (n / BLOCK_COLUMNS / cpu.threads).clamp(1, most);
    let parts = split(product, cpu.threads * each, panel_width::<T>(level));
    cpu.for_each(parts.into_iter(), &|part| {
        BUFFER.with_borrow_mut(|buffer| {
            // A vector that straddles two cache lines takes two loads.
            let skip = buffer.as_ptr().align_offset(CACHE_LINE);
            let buffer = bytemuck::cast_slice_mut(&mut buffer[skip..]);
            if is_unpacked {
                few_rows(level, part, depth_for(m), buffer);
            } else {
                cache_blocks(level, part, buffer);
            }
        });
    });
    Ok(())
}

/// Computes the transpose of the result, `b.t() @ a.t()`. For a linear layer on a few rows, the
/// large factor is then on the left with contiguous rows, and only the small one is packed.
fn turned_over<T: Number>(cpu: Cpu, product: Product<T>) -> Result<()> {
    let [m, n, _] = product.sizes();
    let Product {
        a,
        b,
        mut c,
        accumulate,
    } = product;
    let mut turned = scratch(n, m)?;
    if accumulate {
        for (i, row) in c.iter().enumerate() {
            for (to, &from) in turned[i..].iter_mut().step_by(m).zip(&**row) {
                *to = from;
            }
        }
    }
    let transpose = Product {
        a: b.t(),
        b: a.t(),
        c: turned.chunks_mut(m).collect(),
        accumulate,
    };
    threaded(cpu, transpose)?;
    for (i, row) in c.iter_mut().enumerate() {
        for (to, &from) in row.iter_mut().zip(turned[i..].iter().step_by(m)) {
            *to = from;
        }
    }
    Ok(())
}

/// Returns room for a matrix.
fn scratch<T: Number>(rows: usize, columns: usize) -> Result<Vec<T>> {
    let mut room = Vec::new();
    ensure!(
        room.try_reserve_exact(rows.saturating_mul(columns)).is_ok(),
        OutOfMemory,
        "out of memory: a matrix product cannot make a working copy of [{rows}, {columns}].\n\
         Multiply a part of it at a time."
    );
    room.resize(rows * columns, T::ZERO);
    Ok(room)
}

/// Gives each thread some rows of `a`, which it copies for itself. The gradient of a layer's weights
/// is such a product.
fn in_bands<T: Number>(cpu: Cpu, mut rest: Product<T>) -> Result<()> {
    let mut bands = Vec::with_capacity(cpu.threads);
    for left in (2..=cpu.threads).rev() {
        let rows = rest.a.rows / left;
        let [band, below] = rest.split_rows(rows);
        bands.push(band);
        rest = below;
    }
    bands.push(rest);
    let failure = OnceLock::new();
    cpu.for_each(bands.into_iter(), &|band| {
        if let Err(error) = threaded(Cpu::new(cpu.level, 1), band) {
            failure.get_or_init(|| error);
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}

thread_local! {
    /// Room for a packed block of any type, kept so that no call waits for fresh pages.
    static BUFFER: RefCell<Vec<u64>> =
        RefCell::new(vec![0; BLOCK_DEPTH * BLOCK_COLUMNS + CACHE_LINE]);
}
