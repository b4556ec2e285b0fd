//! Operators of your own: one with a kernel for each of two backends, and a composite one.

use std::sync::Arc;

use minitorch::dispatch::*;
use minitorch::layout::Layout;
use minitorch::{DType, Device, Result, Tensor};

/// Defines the operator `hunt::divide`, which takes the tensors `x` and `by` and returns a tensor.
///
/// `x` is `float32` with any layout, and `by` is a 0-d `float32` tensor: you need not check that.
/// The result is a new contiguous `float32` tensor of `x`'s sizes. The kernel for `Cpu` fills it
/// with each element of `x` divided by `by`. The kernel for `Meta` only allocates it, on the meta
/// device. No other key has a kernel.
pub fn define_divide(dispatcher: &Dispatcher) -> Result<Arc<Operator>> {
    // exercise: dispatcher/own-kernels
    let divide = dispatcher.define("hunt::divide(Tensor x, Tensor by) -> Tensor")?;
    divide.register(Key::Cpu, |call| {
        let x: &Tensor = call.arg(0)?;
        let by: &Tensor = call.arg(1)?;
        let divisor: f32 = by.item()?;
        let mut values: Vec<f32> = x.to_vec()?;
        for value in &mut values {
            *value /= divisor;
        }
        Ok(vec![Tensor::from_slice(&values, x.sizes())?].into())
    })?;
    divide.register(Key::Meta, |call| {
        let x: &Tensor = call.arg(0)?;
        let layout = Layout::contiguous(x.sizes())?;
        Ok(vec![Tensor::allocate(layout, DType::F32, Device::Meta)?].into())
    })?;
    Ok(divide)
    // end exercise
}

/// Defines the operator `hunt::normalize`, which takes a tensor `x` and returns `divide(x, sum(x))`.
///
/// It has one composite kernel, for every backend and `Autograd`, which calls the two given
/// operators. A back end can still register a kernel of its own later.
pub fn define_normalize(
    dispatcher: &Dispatcher,
    sum: Arc<Operator>,
    divide: Arc<Operator>,
) -> Result<Arc<Operator>> {
    // exercise: dispatcher/own-composite
    let normalize = dispatcher.define("hunt::normalize(Tensor x) -> Tensor")?;
    normalize.register_composite(KeySet::COMPOSITE, move |call| {
        let x = Value::Tensor(call.arg(0)?);
        let total = sum.call(&[x])?;
        divide.call(&[x, Value::Tensor(&total[0])])
    })?;
    Ok(normalize)
    // end exercise
}
