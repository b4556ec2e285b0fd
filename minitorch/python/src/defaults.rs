//! The default dtype and the default device.
//!
//! The library has neither: where nothing says otherwise, it makes `float32` on the CPU. So while
//! a program has other defaults, we change its calls until they say what it means.

use std::cell::RefCell;
use std::sync::RwLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use minitorch::dispatch::{Operator, Value};
use minitorch::dtype::{Category, category};
use minitorch::library::FunctionSchema;
use minitorch::{DType, Device, Result, Tensor, fake_mode};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::Object;
use crate::call::Argument;
use crate::device::PyDevice;
use crate::dtype::{from_dtype, to_dtype};
use crate::errors::guarded;

static DTYPE: RwLock<DType> = RwLock::new(DType::F32);
/// Until a program first sets a default, its calls pay only for reading this flag.
static WERE_SET: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// The default device, and then that of each `with device` block that this thread is in.
    static DEVICES: RefCell<Vec<PyDevice>> = RefCell::new(vec![Device::Cpu.into()]);
}

fn dtype() -> DType {
    *DTYPE.read().expect("no writer panics")
}

fn device() -> PyDevice {
    DEVICES.with_borrow(|devices| devices[devices.len() - 1])
}

pub fn enter(device: PyDevice) {
    WERE_SET.store(true, Relaxed);
    DEVICES.with_borrow_mut(|devices| devices.push(device));
}

pub fn leave() {
    DEVICES.with_borrow_mut(|devices| devices.truncate((devices.len() - 1).max(1)));
}

/// Returns the dtype to use where the library would choose `inferred` for want of a better one.
pub fn in_place_of(inferred: DType) -> DType {
    match (inferred, dtype()) {
        (DType::F32, default) => default,
        (DType::C64, DType::F64) => DType::C128,
        _ => inferred,
    }
}

fn is_inexact(x: &Tensor) -> bool {
    category(x.dtype()) >= Category::Float
}

/// Returns the left operand of `+`, `<` or the like, converted if it computes in the default dtype.
pub fn promoted(x: Tensor, other: &Tensor, divides: bool) -> Result<Tensor> {
    let is_inferred = if is_inexact(other) {
        other.is_wrapped_number()
    } else {
        divides
    };
    if is_inexact(&x) || !is_inferred || dtype() == DType::F32 {
        return Ok(x);
    }
    x.to_dtype(dtype())
}

/// Makes the `inputs` of a built-in operator that returns new tensors follow the defaults.
pub fn apply(
    operator: &Operator,
    schema: &FunctionSchema,
    inputs: &mut [Argument],
) -> PyResult<()> {
    let place = |name: &str| schema.arguments.iter().position(|it| it.name == name);
    let is_none = |argument: &Argument| matches!(argument, Argument::Plain(Value::None));
    // An operator such as `zeros_like` follows its input instead.
    let device_place = place("device").filter(|_| place("input").is_none());
    if let Some(place) = device_place.filter(|&place| is_none(&inputs[place])) {
        inputs[place] = Argument::Plain(device().resolve()?.into());
    }
    if dtype() == DType::F32 || place("dtype").is_some_and(|place| !is_none(&inputs[place])) {
        return Ok(());
    }

    let values: Vec<Value> = inputs.iter().map(Argument::value).collect();
    let inexact: Vec<&Tensor> = values
        .iter()
        .flat_map(|it| it.tensors())
        .filter(|x| is_inexact(x))
        .collect();
    if device_place.is_none() && inexact.iter().any(|x| !x.is_wrapped_number()) {
        return Ok(());
    }
    // With no floating-point tensor to follow, a result in `float32` can only be the default.
    let results = guarded(|| Ok(fake_mode(|| operator.call(&values)).unwrap_or_default()))?;
    let inferred = results
        .iter()
        .map(Tensor::dtype)
        .find(|&it| in_place_of(it) != it);
    // A comparison with a float is computed in the default dtype too.
    let has_float = !inexact.is_empty();
    match (inferred, place("dtype")) {
        (Some(inferred), Some(place)) => {
            inputs[place] = Argument::Plain(in_place_of(inferred).into())
        }
        (_, None) if inferred.is_some() || has_float => {
            guarded(|| convert_operands(schema, inputs))?
        }
        _ => {}
    }
    Ok(())
}

/// Converts the operands that are tensors of integers, or if there are none, the plain numbers.
fn convert_operands(schema: &FunctionSchema, inputs: &mut [Argument]) -> Result<()> {
    let mut device = Device::Cpu;
    let mut operands = Vec::new();
    for (declared, input) in schema.arguments.iter().zip(inputs) {
        match input {
            Argument::Tensor(x) if declared.name == "condition" => device = x.device(),
            Argument::Tensor(x) => operands.push(x),
            _ => {}
        }
    }
    let are_numbers = operands.iter().all(|x| x.is_wrapped_number());
    for x in operands {
        if are_numbers {
            let is_complex = category(x.dtype()) == Category::Complex;
            let dtype = in_place_of(if is_complex { DType::C64 } else { DType::F32 });
            *x = Tensor::full_with((), x.get(&[])?, dtype, device)?;
        } else if !x.is_wrapped_number() {
            *x = x.to_dtype(dtype())?;
        }
    }
    Ok(())
}

/// Returns whether [`apply`] could change anything.
pub fn are_changed() -> bool {
    WERE_SET.load(Relaxed) && (dtype() != DType::F32 || device() != Device::Cpu.into())
}

/// Returns the dtype of a Python float, and of a division of integers.
#[pyfunction]
fn get_default_dtype(py: Python) -> PyResult<Object> {
    from_dtype(py, dtype())
}

/// Sets that dtype for every thread.
#[pyfunction]
fn set_default_dtype(d: &Object) -> PyResult<()> {
    let Some(dtype) = to_dtype(d).filter(|&it| category(it) == Category::Float) else {
        return Err(PyTypeError::new_err(format!(
            "set_default_dtype: got {d}.\nExpected a floating-point dtype."
        )));
    };
    WERE_SET.store(true, Relaxed);
    *DTYPE.write().expect("no writer panics") = dtype;
    Ok(())
}

/// Returns the device on which this thread makes a tensor, if a call names none.
#[pyfunction]
fn get_default_device() -> PyResult<PyDevice> {
    device().resolve().map(PyDevice::from)
}

/// Sets that device. `None` stands for the CPU.
#[pyfunction]
fn set_default_device(device: &Object) -> PyResult<()> {
    let device = if device.is_none() {
        Device::Cpu.into()
    } else {
        PyDevice::new(device, None)?
    };
    WERE_SET.store(true, Relaxed);
    DEVICES.with_borrow_mut(|devices| devices[0] = device);
    Ok(())
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(
        module,
        get_default_dtype,
        set_default_dtype,
        get_default_device,
        set_default_device
    );
    Ok(())
}
