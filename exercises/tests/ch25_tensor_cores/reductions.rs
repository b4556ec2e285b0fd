//! The library's reductions of halves, and of columns in vectors.

use exercises::{case, random_f64};
use minitorch::DType::{BF16, F16, F32, F64};
use minitorch::{Device, Result, Tensor};

use crate::support::ready;

#[test]
fn halves_and_wide_columns_agree_with_float64() -> Result<()> {
    if !ready() {
        return Ok(());
    }
    // Wide columns in one pass and in two, narrow ones, and rows.
    let shapes = [
        ([2, 70, 1000], F32),
        ([1, 2100, 32], BF16),
        ([2, 9, 5], F16),
        ([3, 600, 1], F16),
    ];
    for (sizes, dtype) in shapes {
        let values = random_f64(25, sizes.iter().product());
        let x = Tensor::from_slice(&values, &sizes)?.to_dtype(dtype)?;
        let (exact, x) = (x.to_dtype(F64)?, x.to_device(Device::Cuda(0))?);
        let case = case!("the middle of {sizes:?} in {dtype}");
        let sums = x.sum_dims_with([1], false, F32)?.to_vec::<f32>()?;
        case.close(&exact.sum_dims([1])?.to_vec::<f64>()?, &sums, 1e-4);
        if dtype == BF16 {
            let [expected, got] = [exact, x].map(|x| x.argmax_with(1, false)?.to_vec::<i64>());
            case.equal(expected?, got?);
        }
    }
    Ok(())
}
