use exercises::case;
use minitorch::DType::{BF16, F16, F32, F64, I64};
use minitorch::Device::{Cpu, Cuda};
use minitorch::autocast::Treatment::{self, Cast, FloatResult, Unchanged};
use minitorch::autocast::{AutocastGuard, treatment};
use minitorch::dispatch::Value;
use minitorch::{DType, Device, Result, Tensor, dispatcher, fake_mode};

const GPU: Device = Cuda(1);

/// Returns a tensor with no elements behind it, so that no GPU is needed.
fn fake(dtype: DType, device: Device) -> Tensor {
    fake_mode(|| Tensor::ones_with([2, 2], dtype, device)).unwrap()
}

fn treat(name: &str, args: &[Value]) -> Treatment {
    let operator = dispatcher().find(&format!("aten::{name}")).unwrap();
    treatment(operator.schema(), args)
}

#[test]
fn follows_the_lists_and_the_devices_setting() -> Result<()> {
    let [on_cpu, on_gpu] = [Cpu, GPU].map(|device| fake(F32, device));
    let [on_cpu, on_gpu] = [&on_cpu, &on_gpu].map(Value::Tensor);
    let _gpu = AutocastGuard::new(GPU, Some(F16))?;
    case!("mm on the CPU, with autocast on for the GPU alone")
        .advice("Each kind of device has its own setting.")
        .equal(Unchanged, treat("mm", &[on_cpu, on_cpu]));

    let _cpu = AutocastGuard::new(Cpu, Some(BF16))?;
    let rows: [(_, _, &[Value], _); 6] = [
        ("mm", "the CPU", &[on_cpu, on_cpu], Cast(BF16, Cpu)),
        ("mm", "a GPU", &[on_gpu, on_gpu], Cast(F16, GPU)),
        ("exp", "a GPU", &[on_gpu], Cast(F32, GPU)),
        ("exp", "the CPU", &[on_cpu], Unchanged),
        ("relu", "a GPU", &[on_gpu], Unchanged),
        (
            "mm",
            "the CPU and then a GPU",
            &[on_cpu, on_gpu],
            Cast(F16, GPU),
        ),
    ];
    for (name, devices, args, expected) in rows {
        case!("{name} on {devices}, with bfloat16 for the CPU and float16 for GPUs")
            .advice("The call's device is that of its first tensor that is not on the CPU.")
            .equal(expected, treat(name, args));
    }
    Ok(())
}

#[test]
fn the_widest_dtype_includes_autocasts_own() -> Result<()> {
    let _cpu = AutocastGuard::new(Cpu, Some(BF16))?;
    for (dtypes, expected) in [
        ([BF16, BF16], BF16),
        ([BF16, F32], F32),
        ([F16, F16], F32),
        ([F64, BF16], BF16),
    ] {
        let list = dtypes.map(|dtype| fake(dtype, Cpu));
        case!("cat of {dtypes:?}, under autocast to bfloat16")
            .advice("Start from autocast's dtype, and promote it with each castable tensor's.")
            .equal(
                Cast(expected, Cpu),
                treat("cat", &[Value::Tensors(&list), Value::Int(0)]),
            );
    }
    Ok(())
}

#[test]
fn asks_for_float32_only_if_the_caller_named_no_dtype() -> Result<()> {
    let _gpu = AutocastGuard::new(GPU, Some(BF16))?;
    for (dtype, named, expected) in [
        (BF16, None, FloatResult),
        (BF16, Some(F16), Unchanged),
        (I64, None, Unchanged),
        (F64, None, Unchanged),
    ] {
        let x = fake(dtype, GPU);
        let last = named.map_or(Value::None, Value::DType);
        case!("prod of {dtype} on a GPU, with dtype = {named:?}")
            .advice("The last argument must be `Value::None`, and a tensor must be castable.")
            .equal(expected, treat("prod", &[Value::Tensor(&x), last]));
    }
    Ok(())
}

#[test]
fn leaves_some_operators_to_their_parts() -> Result<()> {
    let _cpu = AutocastGuard::new(Cpu, Some(BF16))?;
    // The lists go by the name alone, so this stands for the library's own `inner`.
    let inner = dispatcher().define("sample::inner(Tensor self, Tensor other) -> Tensor")?;
    let x = fake(F32, Cpu);
    case!("inner on the CPU, whose policy is `Parts`").equal(
        Treatment::Parts,
        treatment(inner.schema(), &[Value::Tensor(&x); 2]),
    );
    Ok(())
}
