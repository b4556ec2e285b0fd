//! From images to columns and back. What one tap sees of one row of windows is a run of a row of
//! the image, so both ways go run by run.

use crate::cpu::Cpu;
use crate::cpu::bytes::{elements, output};
use crate::cpu::simd::{Level, Number, Simd, Vector};
use crate::cpu::threads::Items;
use crate::element::DType;
use crate::work::{Slide, Unfold};
use crate::{Result, with_simd};

/// Copies images into columns, or sums columns into images.
pub fn unfold(work: Unfold<&[u8], &mut [u8]>) -> Result<()> {
    work.check()?;
    match work.input.dtype {
        _ if work.windows.planes == 0 => Ok(()),
        DType::F32 => unfold_as(work, |a: f32, b| a + b),
        DType::F64 => unfold_as(work, |a: f64, b| a + b),
        _ => unfold_as(work, i64::wrapping_add),
    }
}

fn unfold_as<T: Number>(work: Unfold<&[u8], &mut [u8]>, add: fn(T, T) -> T) -> Result<()> {
    let Unfold {
        windows,
        fold,
        input,
        out,
    } = work;
    let image_len: usize = windows.images()[1..].iter().product();
    let columns_len: usize = windows.columns()[1..].iter().product();
    let (from, to) = if fold {
        (columns_len, image_len)
    } else {
        (image_len, columns_len)
    };
    let input = elements::<T>(input)?;
    let out = output::<T>(out, windows.planes * to)?;
    let level = Level::current();
    let taps = taps(windows.slides);
    let items = Items {
        len: windows.planes,
        step: to,
        cost: columns_len,
    };
    Cpu::current().for_each_share(items, out, &|share, out| {
        for (plane, out) in input[share.start * from..].chunks(from).zip(out.chunks_mut(to)) {
            out.fill(T::ZERO);
            with_simd!(level, simd => move_plane(simd, &taps, windows.slides, (fold, add), plane, out));
        }
    });
    Ok(())
}

/// The rectangle of windows that have an element under one tap.
struct Tap {
    rows: usize,
    len: usize,
    /// Where its first corner is, in the image and in the columns.
    element: usize,
    column: usize,
}

fn taps([down, across]: [Slide; 2]) -> Vec<Tap> {
    let tap = |number: usize| {
        let (rows, top) = down.windows_with(number / across.kernel);
        let (run, left) = across.windows_with(number % across.kernel);
        (!rows.is_empty() && !run.is_empty()).then(|| Tap {
            rows: rows.len(),
            len: run.len(),
            element: top * across.size + left,
            column: (number * down.count + rows.start) * across.count + run.start,
        })
    };
    (0..down.kernel * across.kernel).filter_map(tap).collect()
}

#[inline(always)]
fn move_plane<T: Number, S: Simd>(
    simd: S,
    taps: &[Tap],
    [down, across]: [Slide; 2],
    (fold, add): (bool, fn(T, T) -> T),
    input: &[T],
    out: &mut [T],
) {
    for tap in taps {
        let len = tap.len;
        for row in 0..tap.rows {
            let element = tap.element + row * down.stride * across.size;
            let column = tap.column + row * across.count;
            match (fold, across.stride) {
                (false, 1) => {
                    move_run::<T, S, false>(simd, &input[element..], &mut out[column..][..len]);
                }
                (true, 1) => {
                    move_run::<T, S, true>(simd, &input[column..], &mut out[element..][..len]);
                }
                (false, step) => {
                    for i in 0..len {
                        out[column + i] = input[element + i * step];
                    }
                }
                (true, step) => {
                    let sums = out[element..].iter_mut().step_by(step);
                    for (sum, &x) in sums.zip(&input[column..][..len]) {
                        *sum = add(*sum, x);
                    }
                }
            }
        }
    }
}

/// Runs are a vector or two long, which a call to `memcpy` would not repay.
#[inline(always)]
fn move_run<T: Number, S: Simd, const ADD: bool>(simd: S, from: &[T], to: &mut [T]) {
    let lanes = Vector::<T, S>::LANES;
    for (from, to) in from[..to.len()].chunks(lanes).zip(to.chunks_mut(lanes)) {
        let x = Vector::load_partial(simd, from, T::ZERO);
        let total = if ADD {
            x + Vector::load_partial(simd, to, T::ZERO)
        } else {
            x
        };
        total.store_partial(to);
    }
}
