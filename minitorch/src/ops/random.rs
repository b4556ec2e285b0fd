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
    ops.implement(aten::uniform_, key, move |(x, low, high)| {
        checks::uniform_bounds(low, high)?;
        draw(kernel, Distribution::Uniform { low, high }, x)
    });
    ops.implement(aten::normal_, key, move |(x, mean, std)| {
        ensure!(std >= 0.0, Runtime, "std is {std}.\nExpected 0 or more.");
        draw(kernel, Distribution::Normal { mean, std }, x)
    });
}

/// The CPU draws whole numbers for every device.
pub fn register_composites(ops: &Operators) {
    ops.compose(aten::randperm, move |(n, dtype, device)| {
        if let Some(dtype @ (DType::Bool | DType::C64 | DType::C128)) = dtype {
            bail!(
                NotImplemented,
                "it is not defined for {dtype}.\nExpected a dtype such as int64."
            );
        }
        integers(&[n], 0..n, dtype, device, &cpu::randperm)
    });
    ops.compose(aten::randint, move |(low, high, size, dtype, device)| {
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
    let (dtype, device) = (dtype.unwrap_or(DType::I64), device.unwrap_or_default());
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
    fill(bytemuck::cast_slice_mut(buffer.bytes_mut()))?;
    Tensor::from_buffer(buffer, DType::I64, layout.sizes())?
        .to_dtype(dtype)?
        .to_device(device)
}

fn draw(kernel: RandomKernel, distribution: Distribution, x: &Tensor) -> Result<Tensor> {
    let dtype = x.dtype();
    if category(dtype) == Category::Complex {
        // The two parts share a normal number's variance.
        let of_parts = match distribution {
            Distribution::Normal { mean, std } => Distribution::Normal {
                mean,
                std: std / SQRT_2,
            },
            uniform => uniform,
        };
        draw(kernel, of_parts, &x.view_as_real()?)?;
        return Ok(x.clone());
    }
    ensure!(
        category(dtype) == Category::Float,
        NotImplemented,
        "cannot draw {dtype} numbers.\nExpected a floating-point dtype."
    );
    if x.is_contiguous() && dtype == dtype.compute_type() {
        kernel(distribution, x)?;
        return Ok(x.clone());
    }
    let drawn = Tensor::empty_with(x.sizes(), dtype.compute_type(), x.device(), None)?;
    let drawn = draw(kernel, distribution, &drawn)?.to_dtype(dtype)?;
    if let Distribution::Uniform { low, high } = distribution {
        // Rounding to half precision may have reached the bound that is left out.
        drawn.masked_fill_(&drawn.eq(round_to(high.into(), dtype))?, low)?;
    }
    x.copy_(&drawn)
}
