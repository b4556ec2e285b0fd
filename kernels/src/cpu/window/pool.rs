//! Max pooling, and the way back.

use std::ops::Range;

use crate::Result;
use crate::cpu::Cpu;
use crate::cpu::bytes::{elements, output};
use crate::cpu::simd::Number;
use crate::cpu::threads::{GRAIN, Items, share_len};
use crate::element::DType;
use crate::work::{MaxPool, Slide, Unpool};

/// Finds each window's largest element, and where it is.
pub fn max_pool(work: MaxPool<&[u8], &mut [u8]>) -> Result<()> {
    work.check()?;
    match work.input.dtype {
        _ if work.windows.planes == 0 => Ok(()),
        DType::F32 => max_pool_as::<f32>(work),
        DType::F64 => max_pool_as::<f64>(work),
        _ => max_pool_as::<i64>(work),
    }
}

fn max_pool_as<T: Number>(work: MaxPool<&[u8], &mut [u8]>) -> Result<()> {
    let MaxPool {
        windows,
        input,
        indices,
        out,
    } = work;
    let planes = windows.planes;
    let [down, across] = windows.slides;
    let image_len = windows.image_len();
    let pooled_len = windows.pooled_len();
    let input = elements::<T>(input)?;
    let out = output(out, planes * pooled_len)?;
    let indices = output(indices, planes * pooled_len)?;
    let reaches = |slide: Slide| Vec::from_iter((0..slide.count).map(|it| slide.reach(it)));
    let rows = reaches(down);
    let columns = reaches(across);

    let cpu = Cpu::current();
    let share = share_len(planes, GRAIN.div_ceil(image_len), cpu.threads);
    let outputs = out
        .chunks_mut(share * pooled_len)
        .zip(indices.chunks_mut(share * pooled_len));
    let tasks = input.chunks(share * image_len).zip(outputs);
    cpu.for_each(tasks, &|(images, (out, indices))| {
        let mut results = out.iter_mut().zip(indices);
        for image in images.chunks(image_len) {
            for rows in &rows {
                for (columns, (value, index)) in columns.iter().zip(&mut results) {
                    (*value, *index) = largest(image, [down, across], rows, columns);
                }
            }
        }
    });
    Ok(())
}

#[inline(always)]
fn largest<T: Number>(
    image: &[T],
    [down, across]: [Slide; 2],
    rows: &Range<usize>,
    columns: &Range<usize>,
) -> (T, i64) {
    let mut best = T::LOWEST;
    let mut index = rows.start * across.size + columns.start;
    let mut row = rows.start;
    while row < rows.end {
        let mut at = row * across.size + columns.start;
        let end = row * across.size + columns.end;
        while at < end {
            let x = image[at];
            let wins = (x > best) | x.partial_cmp(&x).is_none();
            // Which element wins is a coin toss, so a branch would be mispredicted.
            index = std::hint::select_unpredictable(wins, at, index);
            best = image[index];
            at += across.dilation;
        }
        row += down.dilation;
    }
    (best, index as i64)
}

/// Adds each window's number to the element that it chose.
pub fn unpool(work: Unpool<&[u8], &mut [u8]>) -> Result<()> {
    work.check()?;
    match work.input.dtype {
        _ if work.windows.planes == 0 => Ok(()),
        DType::F32 => unpool_as(work, |a: f32, b| a + b),
        DType::F64 => unpool_as(work, |a: f64, b| a + b),
        _ => unpool_as(work, i64::wrapping_add),
    }
}

fn unpool_as<T: Number>(
    work: Unpool<&[u8], &mut [u8]>,
    add: impl Fn(T, T) -> T + Sync,
) -> Result<()> {
    let Unpool {
        windows,
        input,
        indices,
        out,
    } = work;
    let planes = windows.planes;
    let image_len = windows.image_len();
    let pooled_len = windows.pooled_len();
    let input = elements::<T>(input)?;
    let indices = elements::<i64>(indices)?;
    let items = Items {
        len: planes,
        step: image_len,
        cost: image_len,
    };
    Cpu::current().for_each_share(items, output(out, planes * image_len)?, &|share, out| {
        for (plane, image) in share.zip(out.chunks_mut(image_len)) {
            image.fill(T::ZERO);
            let windows = plane * pooled_len..(plane + 1) * pooled_len;
            for (&x, &index) in input[windows.clone()].iter().zip(&indices[windows]) {
                if let Some(sum) = image.get_mut(index as usize) {
                    *sum = add(*sum, x);
                }
            }
        }
    });
    Ok(())
}
