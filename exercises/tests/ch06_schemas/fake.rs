use std::sync::{Arc, Mutex};

use exercises::case;
use minitorch::dispatch::{Key, Outputs, Value};
use minitorch::storage::is_fake_mode;
use minitorch::{DType, Device, Result, Tensor, dispatcher, fake_mode};

use super::fake_on;

#[test]
fn a_view_of_a_fake_tensor_is_fake() {
    for device in [Device::Cpu, Device::Cuda(5)] {
        let case = case!("the transpose of a fake [2, 3] on {device}");
        let y = case.ok(fake_on(device, &[2, 3], DType::F32).t());
        case.equal(
            (true, device, &[1, 3][..]),
            (y.is_fake(), y.device(), y.strides()),
        );
    }
}

#[test]
fn what_a_kernel_allocates_is_fake() {
    for device in [Device::Cpu, Device::Cuda(5)] {
        let case = case!("`empty_like` of a fake tensor on {device}, outside fake mode")
            .advice("The kernel allocates on the tensor's device, so it must run in fake mode.");
        let y = case.ok(fake_on(device, &[2, 3], DType::I8).empty_like());
        case.equal(
            (true, device, DType::I8),
            (y.is_fake(), y.device(), y.dtype()),
        );
        case.require(
            !is_fake_mode(),
            "fake mode to end with the call",
            "it is still on",
        );
    }
}

#[test]
fn the_call_passes_autograd_and_ends_at_meta() -> Result<()> {
    let probe = dispatcher().define("test::probe(Tensor[] xs) -> ()")?;
    let visits = Arc::new(Mutex::new(Vec::new()));
    for key in [Key::Cpu, Key::Cuda, Key::Meta, Key::Autograd] {
        let visits = visits.clone();
        probe.register(key, move |call| {
            visits
                .lock()
                .unwrap()
                .push((key, call.keys.iter().filter(|k| k.is_backend()).collect()));
            if key.is_backend() {
                Ok(Outputs::new())
            } else {
                call.redispatch()
            }
        })?;
    }
    let both = [Device::Cpu, Device::Cuda(0)].map(|device| fake_on(device, &[2], DType::F32));
    let case =
        case!("the kernels that run for fake tensors, each with the backends among its keys")
            .advice("Swap the backends for `Meta`, and keep the other keys below `Fake`.");
    case.ok(probe.call(&[Value::Tensors(&both)]));
    let expected = vec![
        (Key::Autograd, vec![Key::Meta]),
        (Key::Meta, vec![Key::Meta]),
    ];
    case.equal(expected, visits.lock().unwrap().clone());
    Ok(())
}

#[test]
fn a_real_tensor_is_never_written() -> Result<()> {
    let write = dispatcher().define("test::write_(Tensor from, Tensor(a!) to) -> ()")?;
    write.register(Key::Meta, |_| Ok(Outputs::new()))?;
    let (real, fake) = (
        Tensor::from_slice(&[1_f32], &[1])?,
        fake_on(Device::Cpu, &[1], DType::F32),
    );
    case!("a write from a real tensor to a fake one")
        .ok(write.call(&[(&real).into(), (&fake).into()]));
    let case = case!("a write to a real tensor").advice("Call `check_real_inputs` first.");
    case.refused(write.call(&[(&fake).into(), (&real).into()]), &["`to`"]);
    case.refused(
        fake_mode(|| write.call(&[(&real).into(), (&real).into()])),
        &["`to`"],
    );
    Ok(())
}
