use exercises::case;
use minitorch::{DType, Device, ErrorKind, Result, Scalar, Tensor};

use crate::has_cuda;

const VALUES: [f64; 3] = [-300.0, 0.5, 96.0];

fn values(dtype: DType, device: Device) -> Result<Tensor> {
    Tensor::from_slice(&VALUES, &[3])?
        .to_dtype(dtype)?
        .to_device(device)
}

fn check_refusals(device: Device) -> Result<()> {
    let too_large: [(DType, Scalar, Scalar); 5] = [
        (DType::F16, (-65507.0).into(), 65507.0.into()),
        (DType::F16, (-70000).into(), 70000.into()),
        (DType::BF16, (-3.4e38).into(), 3.4e38.into()),
        (DType::F32, (-1e39).into(), 1e39.into()),
        (DType::I16, (-40000).into(), 40000.into()),
    ];
    for (dtype, low, high) in too_large {
        let x = values(dtype, device)?;
        for (call, result) in [
            (format!("clamp(max={high})"), x.clamp_with(None, high)),
            (format!("clamp(min={low})"), x.clamp_with(low, None)),
            (format!("clamp_(min=0, max={high})"), x.clamp_with_(0, high)),
        ] {
            let case = case!("{call} of {dtype} on {device}").advice(
                "To which type is the bound converted here? See \"Trace the call\" in lab 4.",
            );
            case.equal(
                ErrorKind::Runtime,
                case.refused(result, &["overflow"]).kind(),
            );
        }
    }
    Ok(())
}

fn check_what_worked(device: Device) -> Result<()> {
    let infinity = f64::INFINITY;
    for (dtype, min, max) in [
        (DType::F16, -65504.0, 65504.0),
        (DType::F16, -infinity, infinity),
        (DType::F16, -2.0, 64.0),
        (DType::BF16, -1e7, 1e7),
        (DType::F32, -1e7, 3.4e38),
    ] {
        let case = case!("clamp(min={min}, max={max}) of {dtype} on {device}")
            .advice("This worked before your fix, and programs rely on it.");
        let x = values(dtype, device)?;
        let clamped = case.ok(x
            .clamp_with(min, None)
            .and_then(|x| x.clamp_with(None, max)));
        case.equal(dtype, clamped.dtype());
        if clamped.has_data() {
            let got = clamped.to_dtype(DType::F64)?.to_vec::<f64>()?;
            case.close(&VALUES.map(|value| value.clamp(min, max)), &got, 0.0);
        }
    }
    let case = case!("clamp(max=1e7) of int16 on {device}")
        .advice("A float bound makes the result a float32, and that is what must hold it.");
    case.equal(
        DType::F32,
        case.ok(values(DType::I16, device)?.clamp_with(None, 1e7))
            .dtype(),
    );
    Ok(())
}

#[test]
fn meta_refuses_what_the_cpu_refuses() -> Result<()> {
    [Device::Cpu, Device::Meta]
        .into_iter()
        .try_for_each(check_refusals)
}

#[test]
fn bounds_that_fit_still_work() -> Result<()> {
    [Device::Cpu, Device::Meta]
        .into_iter()
        .try_for_each(check_what_worked)
}

#[test]
fn cuda_agrees() -> Result<()> {
    if !has_cuda() {
        return Ok(());
    }
    check_refusals(Device::Cuda(0))?;
    check_what_worked(Device::Cuda(0))
}
