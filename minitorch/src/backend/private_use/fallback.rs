//! The CPU fallback: copy a call's tensors to the CPU, compute there, and copy the results back.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::stand_ins::StandIns;
use crate::dispatch::{Call, FromValue, Kernel, Key, KeySet, Outputs, Value, excluding};
use crate::{Device, ErrorKind, Result, ScopeGuard, Tensor, ensure, fake_mode};

/// The keys that act on a call. They have done so before it falls back, and must not do so again.
const HAVE_ACTED: KeySet = KeySet::of(Key::Autograd)
    .with(Key::Autocast)
    .with(Key::Capture);

thread_local! {
    /// What the innermost `count_fallbacks` has counted so far.
    static COUNTS: RefCell<Option<BTreeMap<String, usize>>> = const { RefCell::new(None) };
}

/// Runs `body`, and returns its result with the operators that fell back to the CPU on this thread:
/// each one's full name, and how many times it did.
///
/// A count inside another keeps its calls to itself.
pub fn count_fallbacks<T>(body: impl FnOnce() -> T) -> (T, BTreeMap<String, usize>) {
    let outer = COUNTS.replace(Some(BTreeMap::new()));
    let _resume_outer = ScopeGuard::new(|| COUNTS.set(outer));
    let result = body();
    (result, COUNTS.take().unwrap_or_default())
}

/// Runs `kernel` or, if that does not implement this call, the fallback.
pub fn or_cpu_fallback(kernel: &Kernel, call: &Call) -> Result<Outputs> {
    match kernel(call) {
        Err(error) if error.kind() == ErrorKind::NotImplemented => cpu_fallback(call),
        outcome => outcome,
    }
}

/// Serves any operator that the CPU serves: PyTorch's `at::native::cpu_fallback`.
pub fn cpu_fallback(call: &Call) -> Result<Outputs> {
    let device = device_of(call);
    check_devices(call, device)?;
    let outputs = run_on_cpu(call, device)?;
    COUNTS.with_borrow_mut(|counts| {
        if let Some(counts) = counts {
            let name = call.operator.schema().name();
            *counts.entry(name.to_owned()).or_default() += 1;
        }
    });
    Ok(outputs)
}

/// Runs a call whose kernel is missing on `device`, on the CPU instead.
///
/// The operator is [called](crate::dispatch::Operator::call) again, with the keys `HAVE_ACTED`
/// excluded. Each tensor among its arguments is replaced by its stand-in from [`StandIns`], and an
/// argument that is `device` itself by the CPU. Then [`StandIns::finish`] takes the results to the
/// [`requested_device`] if there is one, and otherwise to `device`.
fn run_on_cpu(call: &Call, device: Device) -> Result<Outputs> {
    // exercise: new-op/fallback
    let stand_ins = StandIns::new(device, call.tensors())?;
    let tensors = replace_tensors(call, |x| Ok(stand_ins.of(x)))?;
    let mut args = with_tensors(call, &tensors);
    for arg in &mut args {
        if Device::from_value(*arg) == Some(device) {
            *arg = Device::Cpu.into();
        }
    }
    let on_cpu = excluding(HAVE_ACTED, || call.operator.call(&args))?;

    let destination = requested_device(call).unwrap_or(device);
    stand_ins.finish(on_cpu, destination)
    // end exercise
}

/// Returns the device that has no kernel: that of a tensor or, for a factory, the one asked for.
fn device_of(call: &Call) -> Device {
    let mut devices = call.tensors().map(Tensor::device);
    let of_tensor = devices.find(|&device| Key::backend(device) == call.key);
    of_tensor.or(requested_device(call)).unwrap_or_default()
}

/// Returns the argument that names a device, as that of `empty` does.
fn requested_device(call: &Call) -> Option<Device> {
    call.args.iter().find_map(|&arg| Device::from_value(arg))
}

/// Refuses the mixtures of devices that a kernel would. On the CPU they could not be seen.
fn check_devices(call: &Call, device: Device) -> Result<()> {
    let mut is_mixed = false;
    for x in call.tensors() {
        ensure!(
            x.device() == device || x.device() == Device::Cpu,
            Runtime,
            "one tensor is on {device}, and another on {}.\nMove one with `to_device`.",
            x.device()
        );
        is_mixed |= x.device() == Device::Cpu && !x.is_wrapped_number();
    }
    if !is_mixed {
        return Ok(());
    }
    // Some operands may stay on the CPU, such as an index or a 0-d tensor. The operator's Meta
    // kernel knows which, unless it has none or needs the elements.
    let fakes = replace_tensors(call, |x| {
        if x.is_wrapped_number() {
            Ok(x.clone())
        } else {
            x.to_fake()
        }
    })?;
    let args = with_tensors(call, &fakes);
    let unseen = HAVE_ACTED.with(Key::Tracer).with(Key::Profiler);
    match excluding(unseen, || {
        fake_mode(|| call.operator.dispatch(Key::Meta.into(), &args))
    }) {
        Err(error) if error.kind() != ErrorKind::NotImplemented => Err(error),
        _ => Ok(()),
    }
}

/// Returns, for each argument, the replacements of the tensors in it.
fn replace_tensors(
    call: &Call,
    replace: impl Fn(&Tensor) -> Result<Tensor>,
) -> Result<Vec<Vec<Tensor>>> {
    let mut replacements = Vec::new();
    for arg in call.args {
        replacements.push(arg.tensors().iter().map(&replace).collect::<Result<_>>()?);
    }
    Ok(replacements)
}

/// Returns the call's arguments with the tensors from [`replace_tensors`].
fn with_tensors<'a>(call: &Call<'a>, replacements: &'a [Vec<Tensor>]) -> Vec<Value<'a>> {
    let replaced = |(&arg, tensors): (&Value<'a>, &'a Vec<Tensor>)| match arg {
        Value::Tensor(_) => Value::Tensor(&tensors[0]),
        Value::Tensors(_) => Value::Tensors(tensors),
        other => other,
    };
    call.args.iter().zip(replacements).map(replaced).collect()
}
