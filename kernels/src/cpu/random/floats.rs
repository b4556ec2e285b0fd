//! From random bits to uniform and normal numbers, as in PyTorch's `DistributionTemplates.h`.

use std::f64::consts::TAU;

use super::state::State;
use crate::element::{DType, Element, Scalar};
use crate::work::Distribution;
use crate::{Result, ensure};

/// How many normal numbers are made together.
pub const GROUP: usize = 16;

/// How normal numbers are made. One seed gives different numbers by the two methods.
#[derive(Clone, Copy)]
pub enum Method {
    /// From uniform numbers of the output's dtype. It needs at least one whole [`GROUP`].
    InGroups,
    /// From uniform numbers of `float64`.
    OneByOne,
}

pub fn fill<T: Element>(
    state: &mut State,
    distribution: Distribution,
    method: Method,
    out: &mut [T],
) -> Result<()> {
    match distribution {
        Distribution::Uniform { low, high } => uniform(state, low, high, out),
        Distribution::Normal { mean, std } => {
            ensure!(
                std >= 0.0,
                Runtime,
                "the standard deviation is {std:?}.\nExpected at least 0."
            );
            match method {
                Method::InGroups => normal_in_groups(state, mean, std, out),
                Method::OneByOne => out.fill_with(|| narrow(one_normal(state) * std + mean)),
            }
            Ok(())
        }
    }
}

/// Returns a number in `[0, 1)` with as many random bits as a `T` holds.
pub(super) fn unit<T: Element>(state: &mut State) -> f64 {
    let (bits, digits) = match T::DTYPE {
        DType::F64 => (state.bits.next_u64(), f64::MANTISSA_DIGITS),
        DType::F32 => (state.bits.next_u32().into(), f32::MANTISSA_DIGITS),
        DType::F16 => (state.bits.next_u32().into(), half::f16::MANTISSA_DIGITS),
        _ => (state.bits.next_u32().into(), half::bf16::MANTISSA_DIGITS),
    };
    let count = 1_u64 << digits;
    (bits % count) as f64 / count as f64
}

fn uniform<T: Element>(state: &mut State, low: f64, high: f64, out: &mut [T]) -> Result<()> {
    let start = round::<T>(low);
    let width = round::<T>(round::<T>(high) - start);
    ensure!(
        low <= high && width.is_finite(),
        Runtime,
        "cannot draw uniformly from [{low:?}, {high:?}).\n\
         Expected low <= high, and a distance between them that {} can hold.",
        T::DTYPE
    );
    out.fill_with(|| narrow(unit::<T>(state).mul_add(width, start)));
    Ok(())
}

fn normal_in_groups<T: Element>(state: &mut State, mean: f64, std: f64, out: &mut [T]) {
    out.fill_with(|| narrow(unit::<T>(state)));
    for group in out.chunks_exact_mut(GROUP) {
        transform_group(mean, std, group);
    }
    if !out.len().is_multiple_of(GROUP) {
        // The leftover is covered by drawing the last whole group's worth afresh.
        let start = out.len() - GROUP;
        out[start..].fill_with(|| narrow(unit::<T>(state)));
        transform_group(mean, std, &mut out[start..]);
    }
}

/// The Box-Muller transform: each pair of uniform numbers becomes two independent normal ones.
fn transform_group<T: Element>(mean: f64, std: f64, group: &mut [T]) {
    // With halves PyTorch rounds every step, and that changes about half of the results.
    let is_half = T::DTYPE != T::DTYPE.compute_type();
    let step = |value: f64| if is_half { round::<T>(value) } else { value };
    let mean = step(mean);
    let std = step(std);
    let (first, second) = group.split_at_mut(GROUP / 2);
    for (a, b) in first.iter_mut().zip(second) {
        let logarithm = step((1.0 - widen(*a)).ln());
        let radius = step(step(-2.0 * logarithm).sqrt());
        let (sine, cosine) = step(TAU * widen(*b)).sin_cos();
        *a = narrow(step(step(radius * step(cosine)) * std) + mean);
        *b = narrow(step(step(radius * step(sine)) * std) + mean);
    }
}

/// The same transform, for one pair. The second number is kept for the next call.
pub(super) fn one_normal(state: &mut State) -> f64 {
    if let Some(spare) = state.spare.take() {
        return spare;
    }
    let (sine, cosine) = (TAU * unit::<f64>(state)).sin_cos();
    let radius = (-2.0 * (-unit::<f64>(state)).ln_1p()).sqrt();
    state.spare = Some(radius * sine);
    radius * cosine
}

fn narrow<T: Element>(value: f64) -> T {
    Scalar::Float(value).to()
}

fn widen<T: Element>(value: T) -> f64 {
    value.to_scalar().to()
}

fn round<T: Element>(value: f64) -> f64 {
    widen(narrow::<T>(value))
}
