//! A device that has memory and no kernels, and operators that have only a kernel for the CPU.

use std::sync::Once;

use minitorch::backend::{Backend, DeviceInterface, DeviceMemory};
use minitorch::dispatch::{Call, Key, Outputs, Value};
use minitorch::library::Overload;
use minitorch::storage::Buffer;
use minitorch::{Device, Result, Tensor};

pub const TOY: Device = Device::PrivateUse1(0);

struct Toy;

impl DeviceInterface for Toy {
    fn allocate(&self, _index: usize, nbytes: usize) -> Result<Box<dyn DeviceMemory>> {
        Ok(Box::new(Buffer::new(nbytes)?))
    }
}

/// Returns a vector on the toy device.
pub fn on_toy(values: &[f32]) -> Result<Tensor> {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| Backend::new("toy", &Toy).register().unwrap());
    Tensor::from_slice(values, &[values.len()])?.to_device(TOY)
}

/// Defines an operator, and returns a function that calls it straight at the toy device's key.
pub fn cpu_only(
    schema: &str,
    kernel: fn(&Call) -> Result<Vec<Tensor>>,
) -> Result<impl Fn(&[Value]) -> Result<Outputs> + use<>> {
    let overload = Overload::define(schema)?;
    let kernel = move |call: &Call| kernel(call).map(Outputs::from_vec);
    overload.operator().register(Key::Cpu, kernel)?;
    Ok(move |args: &[Value]| overload.operator().dispatch(Key::PrivateUse1.into(), args))
}
