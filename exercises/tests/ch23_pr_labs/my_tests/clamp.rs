//! Lab 4: your regression test.

use minitorch::{Result, Tensor};

/// `clamp(x, min, max)` is `x.clamp_with(min, max)`, in one version of the library.
pub type Clamp = fn(&Tensor, Option<f64>, Option<f64>) -> Result<Tensor>;

/// Panics or returns an error, unless `clamp` does all that lab 4's report expects.
///
/// `Device::Meta` needs no GPU.
pub fn test_clamp(clamp: Clamp) -> Result<()> {
    // exercise: pr-labs/clamp-test
    use minitorch::{DType, Device};
    for device in [Device::Cpu, Device::Meta] {
        let x = Tensor::zeros_with([3], DType::F16, device)?;
        for (min, max) in [(None, Some(65507.0)), (Some(-65507.0), None)] {
            let error = clamp(&x, min, max).expect_err("float16 cannot hold the bound");
            assert!(
                error.to_string().contains("overflow"),
                "on {device}: {error}"
            );
        }
        clamp(&x, Some(-65504.0), Some(65504.0))?;
        clamp(&x, Some(f64::NEG_INFINITY), Some(f64::INFINITY))?;
    }
    Ok(())
    // end exercise
}
