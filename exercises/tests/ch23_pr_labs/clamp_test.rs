use minitorch::{DType, Device, Result, Scalar, Tensor, ensure};

use crate::my_tests::clamp::{Clamp, test_clamp};
use crate::regression::Versions;

pub const LIBRARY: Clamp =
    |x, min, max| x.clamp_with(min.map(Scalar::Float), max.map(Scalar::Float));

/// Clamps by other operators, and lets `full` judge those of the bounds that are `watched`.
fn imitate(x: &Tensor, min: Option<f64>, max: Option<f64>, watched: [bool; 2]) -> Result<Tensor> {
    ensure!(
        min.or(max).is_some(),
        Runtime,
        "clamp: both bounds are missing."
    );
    let mut result = x.clone();
    let sides = [
        (min, Tensor::maximum as fn(&Tensor, &Tensor) -> _),
        (max, Tensor::minimum),
    ];
    for ((bound, limit), is_watched) in sides.into_iter().zip(watched) {
        let Some(bound) = bound else { continue };
        result = limit(&result, &Tensor::wrapped_number(bound)?)?;
        if is_watched || x.device() == Device::Cpu {
            Tensor::full_with([2], bound, result.dtype(), None)?;
        }
    }
    Ok(result)
}

#[test]
fn fails_before_the_fix_and_passes_after() -> Result<()> {
    let x = Tensor::zeros_with([1], DType::F16, Device::Meta)?;
    let versions = Versions::<Clamp> {
        unfixed_library: LIBRARY(&x, None, Some(65507.0)).is_ok().then_some(LIBRARY),
        as_reported: |x, min, max| imitate(x, min, max, [false, false]),
        fixed: |x, min, max| imitate(x, min, max, [true, true]),
        wrong_fixes: &[
            ("checks one of the two bounds", |x, min, max| {
                imitate(x, min, max, [false, true])
            }),
            ("checks one of the two bounds", |x, min, max| {
                imitate(x, min, max, [true, false])
            }),
            ("refuses a bound that used to work", |x, min, max| {
                let is_infinite = min.into_iter().chain(max).any(f64::is_infinite);
                ensure!(
                    !is_infinite,
                    Runtime,
                    "clamp: an infinite bound is an overflow."
                );
                imitate(x, min, max, [true, true])
            }),
        ],
    };
    versions.judge(module_path!(), test_clamp);
    Ok(())
}
