use exercises::case;
use minitorch::{DType, Device, ErrorKind, Result, Scalar, Tensor};

use crate::has_cuda;

/// Returns `where(mask, number, tensor)` and `where(!mask, tensor, number)`, which are the same.
fn both_ways(number: &Tensor, dtype: DType, device: Device) -> Result<[Result<Tensor>; 2]> {
    let mask = |first: bool| Tensor::from_slice(&[first, !first], &[2])?.to_device(device);
    let tensor = Tensor::from_slice(&[3.0, -5.0], &[2])?
        .to_dtype(dtype)?
        .to_device(device)?;
    Ok([
        number.r#where(&mask(true)?, &tensor),
        tensor.r#where(&mask(false)?, number),
    ])
}

fn check_refusals(device: Device) -> Result<()> {
    let too_large: [(DType, Scalar); 6] = [
        (DType::F16, 1e7.into()),
        (DType::F16, (-65507.0).into()),
        (DType::F16, 70000.into()),
        (DType::BF16, 3.4e38.into()),
        (DType::F32, 1e39.into()),
        (DType::I16, 40000.into()),
    ];
    for (dtype, number) in too_large {
        let results = both_ways(&Tensor::wrapped_number(number)?, dtype, device)?;
        for (side, result) in ["first", "second"].into_iter().zip(results) {
            let case = case!("{number} as the {side} choice, beside {dtype} on {device}")
                .advice("What does `full` do with this number? See \"Trace the call\" in lab 6.");
            case.equal(
                ErrorKind::Runtime,
                case.refused(result, &["overflow"]).kind(),
            );
        }
    }
    Ok(())
}

#[test]
fn refuses_a_number_that_overflows() -> Result<()> {
    [Device::Cpu, Device::Meta]
        .into_iter()
        .try_for_each(check_refusals)
}

#[test]
fn numbers_that_fit_still_work() -> Result<()> {
    for (dtype, number, expected) in [
        (DType::F16, -65504.0, -65504.0),
        (DType::F16, f64::NEG_INFINITY, f64::NEG_INFINITY),
        (DType::F16, f64::NAN, f64::NAN),
        (DType::F16, 2049.0, 2048.0),
        (DType::F16, 1e-10, 0.0),
        (DType::BF16, 1048576.0, 1048576.0),
    ] {
        let case = case!("{number} beside {dtype}").advice(
            "This worked before your fix. Rounding is no overflow, and nor is an infinity.",
        );
        for result in both_ways(&Tensor::wrapped_number(number)?, dtype, Device::Cpu)? {
            let got = case.ok(result).to_dtype(DType::F64)?.to_vec::<f64>()?;
            case.close(&[expected, -5.0], &got, 0.0);
        }
    }
    Ok(())
}

#[test]
fn a_cast_still_gives_infinity() -> Result<()> {
    let case = case!("1e7 in a 0-d tensor, cast to float16").advice(
        "Casts follow IEEE 754. Change `where`, and not the code that it shares with them.",
    );
    let cast = case.ok(Tensor::from_slice(&[1e7], &[])?.to_dtype(DType::F16));
    case.equal(f64::INFINITY, cast.get(&[])?.to::<f64>());
    Ok(())
}

#[test]
fn cuda_agrees() -> Result<()> {
    if has_cuda() {
        check_refusals(Device::Cuda(0))
    } else {
        Ok(())
    }
}
