//! Random numbers, drawn as PyTorch's CPU generator draws them, so that a seed means the same.

mod generator;
mod state;
mod twister;

use std::f64::consts::TAU;
use std::ops::Range;

pub use generator::Generator;
use state::State;

use super::bytes::output;
use super::simd::Float;
use crate::element::{DType, Scalar};
use crate::work::{Distribution, Random};
use crate::{Result, bail, ensure};

/// From this length on, PyTorch makes normal numbers in groups of this many.
const GROUP: usize = 16;

/// Restarts the default generator, as `torch.manual_seed` does.
pub fn manual_seed(seed: u64) {
    Generator::shared().manual_seed(seed);
}

/// Fills an output with random numbers.
pub fn random(work: Random<&mut [u8]>) -> Result<()> {
    work.check()?;
    let Random {
        distribution,
        len,
        out,
    } = work;
    match out.dtype {
        DType::F32 => Generator::current()
            .lock()
            .fill::<f32>(distribution, output(out, len)?),
        DType::F64 => Generator::current()
            .lock()
            .fill::<f64>(distribution, output(out, len)?),
        other => bail!(
            NotImplemented,
            "random numbers are float32 or float64, not {other}."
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
    out.iter_mut()
        .zip(0..)
        .for_each(|(slot, number)| *slot = number);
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

impl State {
    fn fill<T: Float>(&mut self, distribution: Distribution, out: &mut [T]) -> Result<()> {
        match distribution {
            Distribution::Uniform { low, high } => self.uniform(low, high, out),
            Distribution::Normal { mean, std } => self.normal(mean, std, out),
        }
    }

    /// Returns a number in `[0, 1)` with as many random bits as a `T` holds.
    fn unit<T: Float>(&mut self) -> f64 {
        let (bits, digits) = if T::DTYPE == DType::F32 {
            (self.bits.next_u32().into(), f32::MANTISSA_DIGITS)
        } else {
            (self.bits.next_u64(), f64::MANTISSA_DIGITS)
        };
        let count = 1_u64 << digits;
        (bits % count) as f64 / count as f64
    }

    fn uniform<T: Float>(&mut self, low: f64, high: f64, out: &mut [T]) -> Result<()> {
        let start = widen(narrow::<T>(low));
        let width = widen(narrow::<T>(high) - narrow(low));
        ensure!(
            low <= high && width.is_finite(),
            Runtime,
            "cannot draw uniformly from [{low:?}, {high:?}).\n\
             Expected low <= high, and a distance between them that {} can hold.",
            T::DTYPE
        );
        out.fill_with(|| narrow(self.unit::<T>().mul_add(width, start)));
        Ok(())
    }

    fn normal<T: Float>(&mut self, mean: f64, std: f64, out: &mut [T]) -> Result<()> {
        ensure!(
            std >= 0.0,
            Runtime,
            "expected a standard deviation of at least 0, not {std:?}."
        );
        let scale = |standard: f64| narrow(standard * std + mean);
        if out.len() < GROUP {
            out.fill_with(|| scale(self.one_normal()));
            return Ok(());
        }
        let transform = |group: &mut [T]| {
            let (first, second) = group.split_at_mut(GROUP / 2);
            for (a, b) in first.iter_mut().zip(second) {
                let (cosine, sine) = box_muller(widen(*a), widen(*b));
                (*a, *b) = (scale(cosine), scale(sine));
            }
        };
        self.uniform(0.0, 1.0, out)?;
        out.chunks_exact_mut(GROUP).for_each(transform);
        if !out.len().is_multiple_of(GROUP) {
            // The leftover is covered by drawing the last whole group's worth afresh.
            let start = out.len() - GROUP;
            self.uniform(0.0, 1.0, &mut out[start..])?;
            transform(&mut out[start..]);
        }
        Ok(())
    }

    fn one_normal(&mut self) -> f64 {
        self.spare.take().unwrap_or_else(|| {
            let angle = self.unit::<f64>();
            let (cosine, sine) = box_muller(self.unit::<f64>(), angle);
            self.spare = Some(sine);
            cosine
        })
    }
}

/// Turns two uniform numbers in `[0, 1)` into two independent standard normal ones.
fn box_muller(radius: f64, angle: f64) -> (f64, f64) {
    let radius = (-2.0 * (1.0 - radius).ln()).sqrt();
    let (sine, cosine) = (TAU * angle).sin_cos();
    (radius * cosine, radius * sine)
}

fn narrow<T: Float>(value: f64) -> T {
    Scalar::Float(value).to()
}

fn widen<T: Float>(value: T) -> f64 {
    value.to_scalar().to()
}
