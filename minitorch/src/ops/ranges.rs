//! Evenly spaced numbers. The host computes them for every device.

use super::create::to_sizes;
use super::{Operators, aten};
use crate::dtype::{
    Category, Complex64, Element, category, checked, default_dtype, with_element_type,
};
use crate::storage::{Buffer, would_have_data};
use crate::{DType, Device, Result, Scalar, Tensor, ensure};

pub fn register(ops: &Operators) {
    ops.compose(aten::arange, |(start, end, step, dtype, device)| {
        arange([start, end, step], dtype, device.unwrap_or_default())
    });
    ops.compose(aten::linspace, |(start, end, steps, dtype, device)| {
        let len = to_sizes(&[steps])?[0];
        linspace([start, end], len, dtype, device.unwrap_or_default())
    });
}

fn arange(bounds: [Scalar; 3], dtype: Option<DType>, device: Device) -> Result<Tensor> {
    let is_whole = |bound: &Scalar| category(default_dtype(*bound)) < Category::Float;
    let are_whole = bounds.iter().all(is_whole);
    let dtype = dtype.unwrap_or(if are_whole { DType::I64 } else { DType::F32 });
    check_spaceable(dtype, Category::Float)?;
    let [start, end, step] = bounds.map(Scalar::to::<f64>);
    let [first, last, stride] = bounds.map(|bound| i128::from(bound.to::<i64>()));
    let steps = (end - start) / step;
    // As in PyTorch, only `int64` drops the fractions of the bounds before it counts the steps.
    let counts_in_integers = dtype == DType::I64;
    ensure!(
        steps.is_finite() && steps >= 0.0 && !(counts_in_integers && stride == 0),
        Runtime,
        "steps of {step} do not lead from {start} to {end} in {dtype}.\n\
         Expected finite bounds, and a step that is not 0 and points at the end."
    );
    let len = if counts_in_integers {
        let distance = (last - first).unsigned_abs();
        distance.div_ceil(stride.unsigned_abs()) as usize
    } else {
        steps.ceil() as usize
    };
    if category(dtype) == Category::Integer {
        let element = |i: usize| Scalar::Int((first + i as i128 * stride) as i64);
        return tabulate(len, dtype, device, &element);
    }
    let element = |i: usize| Scalar::Float(start + i as f64 * step);
    tabulate(len, dtype, device, &element)
}

fn linspace(ends: [Scalar; 2], len: usize, dtype: Option<DType>, device: Device) -> Result<Tensor> {
    let is_complex = ends.iter().any(|end| matches!(end, Scalar::Complex(_)));
    let dtype = dtype.unwrap_or(if is_complex { DType::C64 } else { DType::F32 });
    let start = checked(ends[0], dtype)?;
    let end = checked(ends[1], dtype)?;
    if len <= 1 {
        return tabulate(len, dtype, device, &|_| start);
    }
    check_spaceable(dtype, Category::Complex)?;
    let start = start.to::<Complex64>();
    let end = end.to::<Complex64>();
    let step = (end - start) / (len - 1) as f64;
    // Each half counts from its own end, so that both ends are exact.
    tabulate(len, dtype, device, &|i| {
        if i < len / 2 {
            Scalar::Complex(start + step * i as f64)
        } else {
            Scalar::Complex(end - step * (len - 1 - i) as f64)
        }
    })
}

fn check_spaceable(dtype: DType, highest: Category) -> Result<()> {
    ensure!(
        (Category::Integer..=highest).contains(&category(dtype)),
        NotImplemented,
        "it is not defined for {dtype}.\nExpected an integer or floating-point dtype."
    );
    Ok(())
}

/// Returns the vector of `value(0)`, `value(1)` and so on.
fn tabulate(
    len: usize,
    dtype: DType,
    device: Device,
    value: &dyn Fn(usize) -> Scalar,
) -> Result<Tensor> {
    if !would_have_data(device) {
        return Tensor::empty_with([len], dtype, device, None);
    }
    let mut buffer = Buffer::new(len.saturating_mul(dtype.size()))?;
    with_element_type!(dtype, T => fill::<T>(buffer.bytes_mut(), value));
    if device == Device::Cpu {
        return Tensor::from_buffer(buffer, dtype, &[len]);
    }
    // These numbers never change, so unlike `to_device` this may be part of a CUDA graph.
    let vector = Tensor::empty_with([len], dtype, device, None)?;
    vector.storage().write(0, buffer.bytes())?;
    Ok(vector)
}

fn fill<T: Element>(bytes: &mut [u8], value: &dyn Fn(usize) -> Scalar) {
    for (i, element) in bytemuck::cast_slice_mut(bytes).iter_mut().enumerate() {
        *element = value(i).to::<T>().store();
    }
}
