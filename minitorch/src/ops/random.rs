//! Operators that draw random numbers.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use minitorch_kernels::cpu;
use minitorch_kernels::work::Distribution;

use super::create::to_sizes;
use super::{Operators, aten, checks};
use crate::dispatch::Key;
use crate::dtype::{Category, category, round_to};
use crate::layout::Layout;
use crate::storage::{Buffer, would_have_data};
use crate::{DType, Device, Result, Tensor, bail, ensure};

/// A device's part: fill a contiguous `float32` or `float64` tensor.
pub type RandomKernel = fn(Distribution, &Tensor) -> Result<()>;

pub fn register(ops: &Operators, key: Key, kernel: RandomKernel) {
    register_for_any_layout(ops, key, move |distribution, x| {
        draw_widened(kernel, distribution, x)
    });
}

/// Like `register`, for a `kernel` that fills any floating-point tensor, with any strides.
pub fn register_for_any_layout(
    ops: &Operators,
    key: Key,
    kernel: impl Fn(Distribution, &Tensor) -> Result<()> + Copy + Send + Sync + 'static,
) {
    ops.implement(aten::uniform_, key, move |(x, low, high)| {
        checks::uniform_bounds(low, high)?;
        kernel(Distribution::Uniform { low, high }, &real_numbers(x)?)?;
        Ok(x.clone())
    });
    ops.implement(aten::normal_, key, move |(x, mean, mut std)| {
        ensure!(std >= 0.0, Runtime, "std is {std}.\nExpected 0 or more.");
        if category(x.dtype()) == Category::Complex {
            // The two parts share the variance.
            std /= SQRT_2;
        }
        kernel(Distribution::Normal { mean, std }, &real_numbers(x)?)?;
        Ok(x.clone())
    });
}

/// The CPU draws whole numbers for every device.
pub fn register_composites(ops: &Operators) {
    ops.compose(aten::randperm, |(n, dtype, device)| {
        if let Some(dtype @ (DType::Bool | DType::C64 | DType::C128)) = dtype {
            bail!(
                NotImplemented,
                "it is not defined for {dtype}.\nExpected a dtype such as int64."
            );
        }
        integers(&[n], 0..n, dtype, device, &cpu::randperm)
    });
    ops.compose(aten::randint, |(low, high, size, dtype, device)| {
        ensure!(
            low < high,
            Runtime,
            "cannot draw from {low} up to {high}.\nExpected low < high."
        );
        integers(size, low..high, dtype, device, &|out| {
            cpu::randint(low..high, out)
        })
    });
}

/// Returns a tensor of what `fill` writes: numbers within `range`.
fn integers(
    size: &[i64],
    range: Range<i64>,
    dtype: Option<DType>,
    device: Option<Device>,
    fill: &dyn Fn(&mut [i64]) -> Result<()>,
) -> Result<Tensor> {
    let dtype = dtype.unwrap_or(DType::I64);
    let device = device.unwrap_or_default();
    let layout = Layout::contiguous(&to_sizes(size)?)?;
    // Floats thin out away from 0: if they hold the two outermost numbers, they hold those between.
    let mut outermost = range.clone().take(2).chain(range.clone().rev().take(2));
    ensure!(
        category(dtype) != Category::Complex
            && outermost.all(|n| round_to(n.into(), dtype).to::<i64>() == n),
        Runtime,
        "cannot draw the whole numbers {range:?} as {dtype}.\n\
         Expected a real dtype that holds each of them exactly, such as int64."
    );
    if !would_have_data(device) {
        return Tensor::allocate(layout, dtype, device);
    }
    let mut buffer = Buffer::new(layout.numel().saturating_mul(size_of::<i64>()))?;
    let numbers = bytemuck::cast_slice_mut(buffer.bytes_mut());
    if device == Device::Cpu {
        fill(numbers)?;
    } else {
        generator_seeded_by(device)?.serve(|| fill(numbers))?;
    }
    Tensor::from_buffer(buffer, DType::I64, layout.sizes())?
        .to_dtype(dtype)?
        .to_device(device)
}

/// Returns a CPU generator whose seed `device` draws. What it gives then follows from the device's
/// random state, and leaves the CPU's alone.
pub(super) fn generator_seeded_by(device: Device) -> Result<cpu::Generator> {
    let mut seed = 0;
    for fraction in Tensor::rand_with([2], DType::F32, device)?.to_vec::<f32>()? {
        seed = (seed << 16) | (fraction * 65536.0) as u64;
    }
    Ok(cpu::Generator::new(seed))
}

/// Returns `x` or, if it is complex, a view of its parts.
fn real_numbers(x: &Tensor) -> Result<Tensor> {
    match category(x.dtype()) {
        Category::Float => Ok(x.clone()),
        Category::Complex => x.view_as_real(),
        _ => bail!(
            NotImplemented,
            "cannot draw {} numbers.\nExpected a floating-point dtype.",
            x.dtype()
        ),
    }
}

/// Fills `x`, through a contiguous tensor of its compute type if it is not one itself.
fn draw_widened(kernel: RandomKernel, distribution: Distribution, x: &Tensor) -> Result<()> {
    let dtype = x.dtype();
    if x.is_contiguous() && dtype == dtype.compute_type() {
        return kernel(distribution, x);
    }
    let wide = Tensor::empty_with(x.sizes(), dtype.compute_type(), x.device(), None)?;
    kernel(distribution, &wide)?;
    let drawn = wide.to_dtype(dtype)?;
    if let Distribution::Uniform { low, high } = distribution {
        // Rounding to half precision may have reached the bound that is left out.
        drawn.masked_fill_(&drawn.eq(round_to(high.into(), dtype))?, low)?;
    }
    x.copy_(&drawn)?;
    Ok(())
}
