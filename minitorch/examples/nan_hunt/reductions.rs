//! Two provided operators, each of which turns a `float32` tensor into a 0-d `float32` tensor.

use std::sync::Arc;

use minitorch::dispatch::{Dispatcher, Key, Operator};
use minitorch::layout::Layout;
use minitorch::{DType, Device, Result, Tensor};

/// Defines `hunt::sum`, which adds up the elements.
pub fn define_sum(dispatcher: &Dispatcher) -> Result<Arc<Operator>> {
    define_sum_of(dispatcher, "hunt::sum(Tensor x) -> Tensor", |value| value)
}

/// Defines `hunt::count_nans`, which counts the elements that are NaN.
pub fn define_count_nans(dispatcher: &Dispatcher) -> Result<Arc<Operator>> {
    let schema = "hunt::count_nans(Tensor x) -> Tensor";
    define_sum_of(dispatcher, schema, |value| f32::from(value.is_nan()))
}

fn define_sum_of(
    dispatcher: &Dispatcher,
    schema: &str,
    term: fn(f32) -> f32,
) -> Result<Arc<Operator>> {
    let operator = dispatcher.define(schema)?;
    operator.register(Key::Cpu, move |call| {
        let x: &Tensor = call.arg(0)?;
        let total: f32 = x.to_vec()?.into_iter().map(term).sum();
        Ok(vec![Tensor::from_slice(&[total], &[])?].into())
    })?;
    operator.register(Key::Meta, |_| {
        let total = Tensor::allocate(Layout::contiguous(&[])?, DType::F32, Device::Meta)?;
        Ok(vec![total].into())
    })?;
    Ok(operator)
}
