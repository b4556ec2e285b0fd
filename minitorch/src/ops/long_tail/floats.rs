//! What the mathematical operators share: the dtype to compute in, and checks on elements.

use minitorch_kernels::RangeCheck;

use crate::dtype::{Category, category};
use crate::iterator::Promotion;
use crate::{DType, Error, ErrorKind, Result, Tensor, ensure};

/// Computes an elementwise function of real floats. Integers count as `float32`, and half precision
/// is computed in that too, so that only the result is rounded.
pub(super) fn in_float<const N: usize>(
    operands: [&Tensor; N],
    formula: impl FnOnce([&Tensor; N]) -> Result<Tensor>,
) -> Result<Tensor> {
    let (dtype, _) = Promotion::ToFloat.dtypes(&operands)?;
    check_real(dtype)?;
    let mut wide = Vec::new();
    for x in operands {
        wide.push(converted(x, dtype.compute_type())?);
    }
    formula(std::array::from_fn(|i| &wide[i]))?.to_dtype(dtype)
}

/// Like `to_dtype`, but a plain number becomes an ordinary tensor, whose dtype counts in promotion.
pub(super) fn converted(x: &Tensor, dtype: DType) -> Result<Tensor> {
    if x.is_wrapped_number() {
        return x.to_copy_options().dtype(dtype).call();
    }
    x.to_dtype(dtype)
}

pub(super) fn check_real(dtype: DType) -> Result<()> {
    ensure!(
        category(dtype) != Category::Complex,
        NotImplemented,
        "it is not defined for {dtype}.\nApply it to `real`, `imag` or `abs` of the tensor."
    );
    Ok(())
}

/// Returns `value` where `mask` holds, and `x` elsewhere. Unlike `masked_fill`, it keeps the order
/// of the elements in memory, as an elementwise operator should.
pub(super) fn replaced(x: &Tensor, mask: &Tensor, value: f64) -> Result<Tensor> {
    x.r#where(&mask.logical_not()?, value)
}

/// Fails with `message` unless `mask` holds everywhere. On a GPU this waits for the answer.
pub(super) fn require(mask: &Tensor, message: &'static str) -> Result<()> {
    let no_failures = RangeCheck {
        allowed: 0..1,
        exception: None,
        error: Box::new(move |_| Error::new(ErrorKind::Runtime, message)),
    };
    let failures = mask.logical_not()?.sum()?;
    if !failures.has_data() {
        Ok(())
    } else if failures.is_deferred() {
        failures.check_later(no_failures)
    } else {
        no_failures.apply(&[failures.item()?])
    }
}
