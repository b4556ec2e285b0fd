//! Fake tensors through the whole library. The operators' suite compares their shapes with PyTorch's.
#![cfg(feature = "nn")]

use minitorch::Device::{Cpu, Cuda};
use minitorch::dispatch::Value;
use minitorch::library::{Argument, Overload, Type};
use minitorch::{DType, Device, ErrorKind, Result, Tensor, dispatcher, fake_mode, no_grad};

/// As in PyTorch, the first two move elements between devices, and the others only read sizes.
const MAY_MIX_DEVICES: [&str; 6] = [
    "copy_",
    "type_as",
    "broadcast_tensors",
    "expand_as",
    "reshape_as",
    "view_as",
];

fn fake(sizes: &[usize], device: Device) -> Tensor {
    fake_mode(|| Tensor::empty_with(sizes, None, device, None)).unwrap()
}

#[test]
fn a_training_step_needs_neither_a_gpu_nor_memory() -> Result<()> {
    let weight = fake(&[1 << 20, 1 << 20], Cuda(7)).requires_grad_(true)?;
    let x = fake(&[3, 8, 1 << 20], Cpu).to_device(Cuda(7))?;
    let classes = fake(&[3], Cuda(7)).to_dtype(DType::I64)?;
    let loss = x
        .linear(&weight, None)?
        .relu_()?
        .select(1, -1)?
        .cross_entropy(&classes)?;
    loss.backward()?;
    let grad = weight.grad().unwrap();
    assert_eq!(
        (grad.is_fake(), grad.device(), grad.sizes()),
        (true, Cuda(7), weight.sizes())
    );
    no_grad(|| weight.sub_(grad.mul(0.1)?))?;
    assert_eq!(
        loss.to_device(Cpu)?.item::<f32>().unwrap_err().kind(),
        ErrorKind::NotImplemented
    );
    assert_eq!(fake(&[2], Cpu).to_string(), "FakeTensor(..., size=(2,))");
    Ok(())
}

#[test]
fn real_tensors_come_to_no_harm() -> Result<()> {
    let (real, fake) = (Tensor::ones([2])?, fake(&[2], Cpu));
    assert!(real.add(&fake)?.is_fake() && fake.copy_(&real)?.is_fake());
    assert!(real.copy_(&fake).is_err() && real.add_(&fake).is_err());
    assert!(fake.neg_out(&real).is_err() && fake_mode(|| real.fill_(0)).is_err());
    let loss = real.requires_grad_(true)?.sum()?;
    assert!(real.mul(&fake).is_err() && fake_mode(|| loss.backward()).is_err());
    assert_eq!(
        (real.to_vec::<f32>()?, real.grad().is_none()),
        (vec![1.0, 1.0], true)
    );

    assert!(std::panic::catch_unwind(|| fake_mode(|| panic!("on purpose"))).is_err());
    assert!(Tensor::ones([2])?.has_data());
    Ok(())
}

/// Returns a plausible value for an argument that is not a tensor.
fn guess(argument: &Argument) -> Value<'_> {
    match (&argument.default, &argument.kind.ty, &*argument.name) {
        (_, _, "device") => Value::Device(Cuda(3)),
        (Some(default), ..) => default.value(),
        (_, Type::Optional(_), _) => Value::None,
        (_, Type::List(..), _) => Value::Ints(&[2, 2]),
        (_, Type::Bool, _) => Value::Bool(false),
        (_, _, "end" | "high" | "steps") => Value::Int(5),
        _ => Value::Int(1),
    }
}

/// Calls an operator with tensors of `sizes` on `cuda:3`, but for number `stray`, on `cuda:4`.
fn call(overload: &Overload, sizes: &[usize], stray: usize) -> Result<(Vec<Tensor>, usize)> {
    let arguments = &overload.schema().arguments;
    let (mut count, mut lists) = (0, Vec::new());
    for Argument { name, kind, .. } in arguments {
        let dtype = match &**name {
            "index" | "indices" => DType::I64,
            "mask" | "condition" => DType::Bool,
            _ => DType::F32,
        };
        let len = match &*kind.ty.to_string() {
            "Tensor" | "Tensor?" => 1,
            "Tensor[]" => 2,
            _ => 0,
        };
        let on = |n| fake(sizes, Cuda(if n == stray { 4 } else { 3 })).to_dtype(dtype);
        lists.push((count..count + len).map(on).collect::<Result<Vec<_>>>()?);
        count += len;
    }
    let keywords = arguments
        .iter()
        .zip(&lists)
        .map(|(argument, tensors)| match &tensors[..] {
            [] => (&*argument.name, guess(argument)),
            [tensor] => (&*argument.name, Value::Tensor(tensor)),
            tensors => (&*argument.name, Value::Tensors(tensors)),
        });
    let call = || overload.call(&[], &keywords.collect::<Vec<_>>());
    Ok((
        if count == 0 { fake_mode(call) } else { call() }?.into_vec(),
        count,
    ))
}

#[test]
fn every_operator_keeps_the_device_and_refuses_two() -> Result<()> {
    let (mut tried, mut faults) = (0, Vec::new());
    let mut operators = dispatcher().operators();
    // The long tail's arguments cannot be guessed from their types.
    for entry in minitorch::ops::ENTRIES.iter().filter(|it| it.is_long_tail) {
        operators.retain(|operator| operator.schema().name() != entry.name);
    }
    for operator in &operators {
        let overload = Overload::find(operator.schema().name())?;
        let fits = |sizes| {
            call(&overload, sizes, usize::MAX)
                .ok()
                .map(|done| (sizes, done))
        };
        let shapes: [&[usize]; 4] = [&[2, 2], &[2], &[2, 2, 2], &[2, 2, 2, 2]];
        let Some((sizes, (outputs, count))) = shapes.into_iter().find_map(fits) else {
            continue;
        };
        tried += 1;
        // A `bool` result comes back as a real tensor, since it is known without any elements.
        let returns_tensors = !overload.schema().to_string().ends_with("-> bool");
        let has_stayed = |output: &Tensor| output.is_fake() && output.device() == Cuda(3);
        if returns_tensors && !outputs.iter().all(has_stayed) {
            faults.push(format!("{} gave {outputs:?}", overload.schema()));
        }
        let may_mix = MAY_MIX_DEVICES.contains(&&*overload.schema().name);
        for stray in (0..count).filter(|_| count > 1 && !may_mix) {
            match call(&overload, sizes, stray) {
                Err(error) if error.to_string().contains("cuda:4") => {}
                other => faults.push(format!("{}, tensor {stray}: {other:?}", overload.schema())),
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(
        tried * 4 > operators.len() * 3,
        "only {tried} operators were reached"
    );
    Ok(())
}
