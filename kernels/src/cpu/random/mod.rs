//! Random numbers, drawn as PyTorch's CPU generator draws them, so that a seed means the same.

mod floats;
mod generator;
#[cfg(feature = "long-tail")]
pub mod samplers;
mod state;
mod twister;

use std::ops::Range;

use floats::{GROUP, Method, fill};
pub use generator::Generator;

use super::bytes::output;
use crate::element::{DType, bf16, f16};
use crate::work::Random;
use crate::{Result, bail, ensure};

/// Restarts the default generator, as `torch.manual_seed` does.
pub fn manual_seed(seed: u64) {
    Generator::shared().manual_seed(seed);
}

/// Fills an output with the random numbers that PyTorch gives a contiguous tensor.
pub fn random(work: Random<&mut [u8]>) -> Result<()> {
    let method = if work.len < GROUP {
        Method::OneByOne
    } else {
        Method::InGroups
    };
    draw(work, method)
}

/// Fills an output with the random numbers that PyTorch gives a tensor that is not contiguous.
pub fn random_one_by_one(work: Random<&mut [u8]>) -> Result<()> {
    draw(work, Method::OneByOne)
}

fn draw(work: Random<&mut [u8]>, method: Method) -> Result<()> {
    work.check()?;
    let Random {
        distribution,
        len,
        out,
    } = work;
    let generator = Generator::current();
    let state = &mut generator.lock();
    match out.dtype {
        DType::F16 => fill::<f16>(state, distribution, method, output(out, len)?),
        DType::BF16 => fill::<bf16>(state, distribution, method, output(out, len)?),
        DType::F32 => fill::<f32>(state, distribution, method, output(out, len)?),
        DType::F64 => fill::<f64>(state, distribution, method, output(out, len)?),
        other => bail!(
            NotImplemented,
            "cannot draw {other} numbers.\nExpected a floating-point dtype."
        ),
    }
}

/// Fills `out` with the numbers below its length, in random order.
pub fn randperm(out: &mut [i64]) -> Result<()> {
    // Beyond this, the remainder of 32 random bits is noticeably uneven, and PyTorch changes method.
    const LIMIT: usize = u32::MAX as usize / 20;
    let len = out.len();
    ensure!(
        len < LIMIT,
        Value,
        "cannot shuffle {len} numbers. Expected fewer than {LIMIT}."
    );
    for (slot, number) in out.iter_mut().zip(0..) {
        *slot = number;
    }
    let generator = Generator::current();
    let bits = &mut generator.lock().bits;
    for i in 0..len.saturating_sub(1) {
        out.swap(i, i + bits.next_u32() as usize % (len - i));
    }
    Ok(())
}

/// Fills `out` with whole numbers drawn uniformly from `range`.
pub fn randint(range: Range<i64>, out: &mut [i64]) -> Result<()> {
    ensure!(
        !range.is_empty(),
        Runtime,
        "cannot draw from {range:?}. Expected low < high."
    );
    let count = range.end.abs_diff(range.start);
    let generator = Generator::current();
    let bits = &mut generator.lock().bits;
    // From 2^28 on PyTorch takes 64 bits, to keep the remainder nearly even.
    let mut next = || {
        if count < 1 << 28 {
            bits.next_u32().into()
        } else {
            bits.next_u64()
        }
    };
    out.fill_with(|| range.start.wrapping_add_unsigned(next() % count));
    Ok(())
}
