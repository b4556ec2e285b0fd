//! Sorting, by turning every element into an integer that compares as it should.

use crate::cpu::Cpu;
use crate::cpu::bytes::{elements, output};
use crate::cpu::threads::Items;
use crate::element::DType;
use crate::work::ArgSort;
use crate::{Result, ensure};

/// About how many cheap elements of work it costs to sort one.
const COST: usize = 32;

/// Finds the positions that sort each row.
pub fn argsort(work: ArgSort<&[u8], &mut [u8]>) -> Result<()> {
    work.check()?;
    let ArgSort {
        descending,
        rows,
        len,
        input,
        out,
    } = work;
    let out = output::<i64>(out, rows * len)?;
    if out.is_empty() {
        return Ok(());
    }
    // The keys wait where their positions will go.
    match input.dtype {
        DType::F32 => fill(out, elements(input)?, |x: f32| float_key(x.into())),
        DType::F64 => fill(out, elements(input)?, float_key),
        _ => fill(out, elements(input)?, |x: i64| x),
    }
    let mut pairs = Vec::new();
    ensure!(
        pairs.try_reserve_exact(out.len()).is_ok(),
        OutOfMemory,
        "out of memory: no room to sort {rows} rows of {len}.\nSort fewer elements at a time."
    );
    // The position breaks ties, which makes any sort stable.
    for keys in out.chunks(len) {
        let keys = keys.iter().map(|&key| if descending { !key } else { key });
        pairs.extend(keys.zip(0..));
    }
    let items = Items {
        len: rows,
        step: len,
        cost: len * COST,
    };
    Cpu::current().for_each_share(items, &mut pairs, &|_, pairs| {
        pairs.chunks_mut(len).for_each(<[_]>::sort_unstable);
    });
    fill(out, &pairs, |(_, position)| position);
    Ok(())
}

fn fill<T: Copy>(out: &mut [i64], values: &[T], convert: impl Fn(T) -> i64) {
    for (out, &value) in out.iter_mut().zip(values) {
        *out = convert(value);
    }
}

/// A float's bits rise with its magnitude. Both zeros get one key, and so does every NaN.
fn float_key(x: f64) -> i64 {
    let magnitude = x.abs().to_bits() as i64;
    match x {
        _ if x.is_nan() => i64::MAX,
        ..0.0 => -magnitude,
        _ => magnitude,
    }
}
