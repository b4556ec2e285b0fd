//! Running sums.

use bytemuck::Pod;

use crate::Result;
use crate::cpu::Cpu;
use crate::cpu::bytes::{elements, output};
use crate::cpu::threads::Items;
use crate::element::DType;
use crate::work::Scan;

/// How many neighbouring columns go down the rows together.
const COLUMNS: usize = 64;

/// Computes running sums. As in PyTorch, those of `float32` are kept in `float64`.
pub fn scan(work: Scan<&[u8], &mut [u8]>) -> Result<()> {
    work.check()?;
    match work.input.dtype {
        DType::F32 => scan_as(
            work,
            |total: f64, x: f32| total + f64::from(x),
            |sum| sum as f32,
        ),
        DType::F64 => scan_as(work, |total: f64, x: f64| total + x, |sum| sum),
        _ => scan_as(work, i64::wrapping_add, |sum| sum),
    }
}

fn scan_as<T: Pod + Send + Sync, Total: Copy + Default>(
    Scan { sizes, input, out }: Scan<&[u8], &mut [u8]>,
    add: impl Fn(Total, T) -> Total + Sync,
    round: impl Fn(Total) -> T + Sync,
) -> Result<()> {
    if sizes.contains(&0) {
        return Ok(());
    }
    let [outer, len, inner] = sizes;
    let slab_len = len * inner;
    let input = elements::<T>(input)?;
    let out = output::<T>(out, outer * slab_len)?;
    let items = Items {
        len: outer,
        step: slab_len,
        cost: slab_len,
    };
    Cpu::current().for_each_share(items, out, &|share, out| {
        let slabs = input[share.start * slab_len..].chunks(slab_len);
        for (slab, out) in slabs.zip(out.chunks_mut(slab_len)) {
            for first in (0..inner).step_by(COLUMNS) {
                let mut totals = [Total::default(); COLUMNS];
                for (row, out) in slab.chunks(inner).zip(out.chunks_mut(inner)) {
                    let columns = row[first..].iter().zip(&mut out[first..]);
                    for ((&x, out), total) in columns.zip(&mut totals) {
                        *total = add(*total, x);
                        *out = round(*total);
                    }
                }
            }
        }
    });
    Ok(())
}
