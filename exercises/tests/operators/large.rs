//! More elements than a 32-bit index reaches.

use exercises::{case, skip};
use minitorch::{DType, Device, Result, Tensor};

use crate::gpu;

/// Even, and a multiple of no block's size.
const LEN: i64 = (1 << 31) + 2_000_006;
const PEAK: i64 = LEN - 3;

#[test]
#[ignore = "it needs a GPU with 40 GB of memory"]
fn elementwise_copy_sum_and_argmax() -> Result<()> {
    if !gpu::ready() {
        return Ok(());
    }
    if crate::is_simulated() {
        skip("the simulator would take hours");
        return Ok(());
    }
    for dtype in [DType::U8, DType::F32] {
        let case = |what: &str| case!("{what} of {LEN} elements of {dtype}");
        let around_peak = |x: &Tensor| {
            x.narrow(0, PEAK - 1, 4)?
                .to_dtype(DType::I64)?
                .to_vec::<i64>()
        };
        let x = Tensor::zeros_with([LEN], dtype, Device::Cuda(0))?;
        // Few enough ones that `float32` counts them exactly.
        x.slice_with(0, None, None, 1000)?.fill_(1)?;
        x.select(0, PEAK)?.fill_(7)?;
        let total = (LEN + 999) / 1000 + 7;
        case("sum").equal(total, x.sum()?.item()?);
        case("argmax").equal(PEAK, x.argmax(None)?.item()?);

        let y = x.add(&x)?.add_(3)?;
        case("add").equal(vec![3, 17, 3, 3], around_peak(&y)?);
        case("a converting copy").equal(vec![3, 17, 3, 3], around_peak(&y.to_dtype(DType::F16)?)?);
        drop(y);

        // The peak is in the second half, so it moves to an odd place.
        let interleaved = x.view([2, LEN / 2])?.t()?.contiguous()?;
        let moved = 2 * (PEAK - LEN / 2) + 1;
        case("argmax of a transposed copy").equal(moved, interleaved.argmax(None)?.item()?);
        case("sums of its columns").equal(total, interleaved.sum_dims([0])?.sum()?.item()?);
    }
    Ok(())
}
