//! An elementwise operator.

use crate::ops::Operators;

/// Gives `aten::hypot` a kernel on every back end. Its derivative is in `autograd/derivatives`.
///
/// The operands broadcast and promote as those of `add` do, and the result's dtype must be a
/// floating-point one. No step may overflow or underflow where the result does not. An infinity
/// gives infinity, even beside NaN; any other NaN gives NaN.
pub(super) fn register(ops: &Operators) {
    // exercise: new-op/hypot
    use crate::dispatch::KeySet;
    use crate::dtype::{Category, category};
    use crate::iterator::result_type;
    use crate::ops::aten;
    use crate::{DType, ensure};

    ops.implement(aten::hypot, KeySet::BACKENDS, |(x, y)| {
        let dtype = result_type(&[x, y]).unwrap_or(DType::Bool);
        ensure!(
            category(dtype) == Category::Float,
            NotImplemented,
            "the operands are {} and {}.\nExpected floating-point ones; see `to_dtype`.",
            x.dtype(),
            y.dtype()
        );
        let x = x.to_dtype(dtype.compute_type())?.abs()?;
        let y = y.to_dtype(dtype.compute_type())?.abs()?;
        let long = x.maximum(&y)?;
        let short = x.minimum(&y)?;
        let ratio = (&short / &long)?.masked_fill_(&long.eq(0)?, 0)?;
        let square = (&ratio * &ratio)?;
        let stretch = (square + 1)?.sqrt()?;
        let result = (&long * stretch)?;
        let is_infinite = x.isinf()?.logical_or(&y.isinf()?)?;
        result.masked_fill_(&is_infinite, f64::INFINITY)?;
        result.to_dtype(dtype)
    });
    // end exercise
}
