use exercises::case;
use minitorch::DType::{F32, F64, I64};
use minitorch::Device::{Cpu, Cuda, Meta};
use minitorch::{Result, fake_mode};

use super::distances::empty_result;
use super::fake_on;

#[test]
fn shapes_the_result() -> Result<()> {
    for device in [Meta, Cpu, Cuda(3)] {
        for [n, m, d] in [[2, 5, 3], [0, 4, 3], [3, 2, 0], [1_000_000, 999_999, 7]] {
            let case = case!("[{n}, {d}] and [{m}, {d}] on {device}, with no elements")
                .advice("Make the result with `Tensor::empty_with`, on the inputs' device.");
            let (a, b) = (
                fake_on(device, &[d, n], F32).t()?,
                fake_on(device, &[m, d], F32),
            );
            let result = case.ok(fake_mode(|| empty_result(&a, &b, 0.5)));
            case.equal(
                (&[n, m][..], F32, device),
                (result.sizes(), result.dtype(), result.device()),
            );
            case.require(
                result.is_contiguous(),
                "a contiguous result",
                format!("{:?}", result.layout()),
            );
        }
    }
    Ok(())
}

#[test]
fn refuses_all_that_the_real_kernel_could_not_do() {
    let matrix = |dtype, device| fake_on(device, &[2, 3], dtype);
    let good = matrix(F32, Cuda(0));
    for (bad, shown) in [
        (fake_on(Cuda(0), &[47], F32), "47"),
        (fake_on(Cuda(0), &[2, 3, 47], F32), "47"),
        (fake_on(Cuda(0), &[2, 47], F32), "47"),
        (matrix(F64, Cuda(0)), "64"),
        (matrix(I64, Cuda(0)), "64"),
        (matrix(F32, Cuda(47)), "47"),
    ] {
        for (a, b) in [(&bad, &good), (&good, &bad)] {
            case!("{a} and {b}")
                .advice("Check both tensors' sizes, dtypes and devices, and show what you found: the sizes, not their number.")
                .refused(fake_mode(|| empty_result(a, b, 2.0)), &[shown]);
        }
    }
    let double = matrix(F64, Cuda(0));
    case!("two float64 tensors")
        .refused(fake_mode(|| empty_result(&double, &double, 2.0)), &["64"]);
    for p in [-47.0, 0.0, f64::NAN] {
        case!("p = {p}")
            .advice("Require what is right: every comparison with NaN is false.")
            .refused(
                fake_mode(|| empty_result(&good, &good, p)),
                &[&p.to_string()],
            );
    }
}
