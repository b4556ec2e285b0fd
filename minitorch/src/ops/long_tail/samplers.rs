//! Random numbers that the host draws for every device, as it does those of `randint`.

use std::ops::RangeInclusive;

use minitorch_kernels::cpu::samplers;

use super::floats::require;
use super::random::fill_in_memory_order;
use crate::dispatch::KeySet;
use crate::dtype::{Category, category, finfo, iinfo};
use crate::layout::broadcast_sizes;
use crate::ops::layers::operands::{check_floating, check_matches};
use crate::ops::random::generator_seeded_by;
use crate::ops::{Operators, aten};
use crate::storage::Buffer;
use crate::{DType, Device, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    let all = KeySet::BACKENDS;
    ops.implement(aten::random_, all, |x| {
        let is_wide = matches!(x.dtype(), DType::I64 | DType::F64);
        fill_with_whole_numbers(x, 0..=*exact_range(x.dtype())?.end(), is_wide)
    });
    ops.implement(aten::random_between_, all, |(x, from, to)| {
        random_between(x, from, to)
    });
    ops.compose(aten::random_below_, |(x, to)| x.random_between_(0, to));
    ops.compose(aten::randint_like, |(x, high, dtype, device, format)| {
        let out = x.empty_like_with(dtype, device, format)?;
        out.random_between_(0, high)
    });
    ops.compose(
        aten::randint_like_between,
        |(x, low, high, dtype, device, format)| {
            let out = x.empty_like_with(dtype, device, format)?;
            out.random_between_(low, high)
        },
    );

    ops.implement(aten::poisson, all, |rates| {
        check_floating(rates.dtype())?;
        require(
            &rates.ge(0)?,
            "a rate is negative or NaN.\nExpected 0 or more.",
        )?;
        draw(rates, samplers::poisson)?.to_dtype(rates.dtype())
    });
    ops.implement(aten::binomial, all, |(counts, p)| binomial(counts, p));
    // A result of 0 would have an infinite logarithm, so these two round up to a positive number.
    ops.implement(aten::standard_gamma, all, |shapes| {
        check_floating(shapes.dtype())?;
        let least = finfo(shapes.dtype())?.smallest_normal;
        let drawn = draw(shapes, samplers::gamma)?;
        drawn.clamp_min(least)?.to_dtype(shapes.dtype())
    });
    ops.implement(aten::sample_dirichlet, all, |shapes| {
        check_floating(shapes.dtype())?;
        let limits = finfo(shapes.dtype())?;
        let drawn = draw(shapes, samplers::gamma)?.clamp_min(f64::MIN_POSITIVE)?;
        let fractions = (&drawn / drawn.sum_dims_options([-1]).keepdim(true).call())?;
        let inside = fractions.clamp_with(limits.smallest_normal, 1.0 - limits.eps / 2.0)?;
        inside.to_dtype(shapes.dtype())
    });
}

/// Returns the whole numbers that `dtype` holds without a gap.
fn exact_range(dtype: DType) -> Result<RangeInclusive<i64>> {
    match category(dtype) {
        Category::Bool => Ok(0..=1),
        Category::Integer => iinfo(dtype).map(|limits| limits.min..=limits.max),
        Category::Float => {
            let most = (2.0 / finfo(dtype)?.eps) as i64;
            Ok(-most..=most)
        }
        Category::Complex => bail!(
            Runtime,
            "cannot draw whole numbers as {dtype}.\nExpected a real dtype."
        ),
    }
}

fn random_between(x: &Tensor, first: i64, end: Option<i64>) -> Result<Tensor> {
    let exact = exact_range(x.dtype())?;
    if let Some(end) = end {
        ensure!(
            first < end,
            Runtime,
            "cannot draw from {first} up to {end}.\nExpected the lower bound first."
        );
    }
    let last = end.map_or(*exact.end(), |end| end - 1);
    ensure!(
        exact.contains(&first) && exact.contains(&last),
        Runtime,
        "cannot draw the whole numbers from {first} to {last} as {}, which holds {exact:?}.\n\
         Expected a dtype that holds each of them exactly, such as int64.",
        x.dtype()
    );
    // From 2^28 numbers on PyTorch takes 64 bits, to keep the remainder nearly even.
    let is_wide = last.abs_diff(first) >= (1 << 28) - 1;
    fill_with_whole_numbers(x, first..=last, is_wide)
}

fn fill_with_whole_numbers(
    x: &Tensor,
    range: RangeInclusive<i64>,
    is_wide: bool,
) -> Result<Tensor> {
    if !x.has_data() {
        return Ok(x.clone());
    }
    let mut buffer = Buffer::new(x.numel().saturating_mul(size_of::<i64>()))?;
    let numbers = bytemuck::cast_slice_mut(buffer.bytes_mut());
    on_behalf_of(x.device(), || {
        samplers::whole_numbers(range, is_wide, numbers)
    })?;
    fill_in_memory_order(x, &Tensor::from_buffer(buffer, DType::I64, &[x.numel()])?)
}

fn binomial(counts: &Tensor, p: &Tensor) -> Result<Tensor> {
    ensure!(
        category(counts.dtype()) == Category::Float && category(p.dtype()) == Category::Float,
        Value,
        "`count` is {} and `prob` is {}.\nExpected floating-point dtypes; see `to_dtype`.",
        counts.dtype(),
        p.dtype()
    );
    check_matches("probability", p, counts)?;
    let sizes = broadcast_sizes(counts.sizes(), p.sizes())?;
    if !counts.has_data() {
        return counts.new_empty(&sizes[..]);
    }
    let p = p.to_dtype(DType::F64)?.expand(&sizes[..])?.to_vec()?;
    let drawn = draw(&counts.expand(&sizes[..])?, |counts| {
        samplers::binomial(counts, &p)
    })?;
    drawn.to_dtype(counts.dtype())
}

/// Returns, as `float64`, the numbers with which `sampler` replaces a copy of the `parameters`.
fn draw(parameters: &Tensor, sampler: impl FnOnce(&mut [f64])) -> Result<Tensor> {
    let device = parameters.device();
    if !parameters.has_data() {
        return Tensor::empty_with(parameters.sizes(), DType::F64, device, None);
    }
    let mut numbers = parameters.to_dtype(DType::F64)?.to_vec()?;
    on_behalf_of(device, || sampler(&mut numbers))?;
    Tensor::from_slice(&numbers, parameters.sizes())?.to_device(device)
}

/// Runs `body`, whose random numbers then follow from the random state of `device`.
fn on_behalf_of(device: Device, body: impl FnOnce()) -> Result<()> {
    if device == Device::Cpu {
        body();
    } else {
        generator_seeded_by(device)?.serve(body);
    }
    Ok(())
}
