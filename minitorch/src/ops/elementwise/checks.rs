//! What elementwise operators ask of their arguments. No device has checks of its own.

use minitorch_kernels::RangeCheck;
use minitorch_kernels::work::MapOp;

use crate::dtype::{Category, category, checked, default_dtype, round_to};
use crate::iterator::Promotion::Common;
use crate::iterator::TensorIterator;
use crate::{DType, Error, ErrorKind, Result, Scalar, Tensor, bail, ensure};

/// Refuses a dtype for which no kernel has the function.
pub(super) fn supported(op: MapOp, dtype: DType) -> Result<()> {
    if op.takes(dtype) {
        return Ok(());
    }
    let advice = match category(dtype) {
        Category::Complex => "Apply it to `real`, `imag` or `abs` of the tensor.",
        _ if op.takes(DType::F32) => "Convert to a floating-point dtype with `to_dtype`.",
        _ => "Convert to an integer dtype with `to_dtype`.",
    };
    bail!(NotImplemented, "it is not defined for {dtype}.\n{advice}")
}

/// Returns whether `op` fails for a divisor of 0 in `dtype`, which has no infinity to give.
pub fn is_integer_division(op: MapOp, dtype: DType) -> bool {
    #[cfg(feature = "long-tail")]
    if op == MapOp::Special(minitorch_kernels::work::Special::Fmod) {
        return category(dtype) == Category::Integer;
    }
    matches!(op, MapOp::FloorDiv | MapOp::TruncDiv | MapOp::Remainder)
        && category(dtype) == Category::Integer
}

/// Refuses an integer division by zero, before anything is written.
///
/// A kernel on a GPU cannot fail, so this looks first, and waits for the device to answer.
pub(super) fn divisor(op: MapOp, iter: &TensorIterator) -> Result<()> {
    let dtype = iter.common_dtype;
    let output = &iter.output;
    if !is_integer_division(op, dtype) || output.numel() == 0 {
        return Ok(());
    }
    let divisor = iter.inputs[1];
    let error = move |_| {
        let message = format!(
            "ZeroDivisionError: a divisor is 0 as {dtype}, and integers have no infinity.\n\
             Replace the zeros with `masked_fill`, or convert to a floating-point dtype."
        );
        Error::new(ErrorKind::Runtime, message)
    };
    let no_zeros = RangeCheck {
        allowed: 0..1,
        exception: None,
        error: Box::new(error),
    };
    let zeros = || divisor.to_dtype(dtype)?.logical_not();
    if !divisor.has_data() {
        Ok(())
    } else if divisor.is_deferred() {
        zeros()?
            .to_dtype(DType::I64)?
            .contiguous()?
            .check_later(no_zeros)
    } else if divisor.dim() == 0 {
        let is_zero = !round_to(divisor.get(&[])?, dtype).to::<bool>();
        no_zeros.apply(&[i64::from(is_zero)])
    } else {
        no_zeros.apply(&[zeros()?.sum()?.item()?])
    }
}

pub(super) fn not_bool(x: &Tensor) -> Result<&Tensor> {
    ensure!(
        x.dtype() != DType::Bool,
        Runtime,
        "it is not defined for bool.\nConvert with `to_dtype`, or invert a mask with `logical_not`."
    );
    Ok(x)
}

pub(super) fn same_dtype(x: &Tensor, other: &Tensor, name: &str) -> Result<()> {
    let expected = x.dtype();
    let got = other.dtype();
    ensure!(
        got == expected,
        Runtime,
        "`{name}` is {got}.\nExpected {expected}, like `self`. Convert it with `to_dtype`."
    );
    Ok(())
}

/// Refuses an `alpha` that the result's dtype would silently cut short.
pub(super) fn fitting_alpha(alpha: Scalar, inputs: &[&Tensor]) -> Result<Scalar> {
    if alpha == Scalar::Int(1) {
        return Ok(alpha);
    }
    let (dtype, _) = Common.dtypes(inputs)?;
    let fits = match category(default_dtype(alpha)) {
        Category::Bool => dtype == DType::Bool,
        Category::Integer => true,
        kind => kind <= category(dtype),
    };
    ensure!(
        fits,
        Runtime,
        "alpha is {alpha}, which does not suit a {dtype} result.\n\
         Multiply the operand with `mul`, which promotes."
    );
    let stored = checked(alpha, dtype)?;
    Ok(if dtype == DType::Bool { stored } else { alpha })
}

/// Refuses a factor that overflows. Half-precision kernels keep theirs as a `float32`.
pub(super) fn fitting_factor(factor: Scalar, inputs: &[&Tensor]) -> Result<Scalar> {
    let (dtype, _) = Common.dtypes(inputs)?;
    if category(dtype) == Category::Float {
        checked(factor, dtype.compute_type())?;
    } else {
        checked(factor, dtype)?;
    }
    Ok(factor)
}

/// Returns the plain number that a caller passed, if `x` stands for one.
pub(super) fn number(x: &Tensor) -> Result<Option<Scalar>> {
    if !x.is_wrapped_number() {
        return Ok(None);
    }
    Ok(Some(x.get(&[])?))
}
