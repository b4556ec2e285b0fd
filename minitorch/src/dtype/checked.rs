//! The conversion of an operator's scalar argument, which refuses what the dtype cannot hold.

use super::{Category, DType, IntegerInfo, Scalar, category, finfo, iinfo, round_to};
use crate::{Error, ErrorKind, Result};

/// Returns `value` as `dtype` stores it, or an error if it is out of that dtype's range, as
/// PyTorch's `checked_convert` does.
///
/// Losing precision is no error: 2.7 becomes 2 in an integer dtype. A real dtype refuses a number
/// with an imaginary part, except `bool`, which takes anything.
pub fn checked(value: Scalar, dtype: DType) -> Result<Scalar> {
    if fits(value, dtype)? {
        Ok(round_to(value, dtype))
    } else {
        Err(overflow(value, dtype)?)
    }
}

/// Returns whether `value` is in the range of an integer dtype. Any imaginary part is ignored.
///
/// A `Bool` always is. An `Int` must lie between the limits, except that an unsigned dtype also
/// takes negative ones down to `-max`, which wrap. Any other number must lie between the limits
/// *before* its fraction is dropped, with no exception for unsigned dtypes. NaN is in no range.
fn fits_integer(value: Scalar, dtype: DType) -> Result<bool> {
    let IntegerInfo { min, max } = iinfo(dtype)?;
    // exercise: casting/integer-range
    Ok(match value {
        Scalar::Int(value) if min == 0 => (-max..=max).contains(&value),
        Scalar::Int(value) => (min..=max).contains(&value),
        _ => {
            let value = value.to::<f64>();
            // `i64::MAX as f64` rounds up to 2^63, which does not fit.
            (min as f64..=max as f64).contains(&value) && value < -(i64::MIN as f64)
        }
    })
    // end exercise
}

/// Returns whether `value` is in the range of any dtype.
///
/// `bool` takes everything. No other real dtype takes an imaginary part other than 0. Integer
/// dtypes follow [`fits_integer`]. A floating-point dtype takes NaN, the infinities, and whatever
/// lies between the limits that [`finfo`] gives, before rounding. A complex dtype asks that of
/// both parts.
fn fits(value: Scalar, dtype: DType) -> Result<bool> {
    // exercise: casting/checked
    let parts = value.to::<super::Complex64>();
    Ok(match category(dtype) {
        Category::Bool => true,
        Category::Integer | Category::Float if parts.im != 0.0 => false,
        Category::Integer => fits_integer(value, dtype)?,
        Category::Float | Category::Complex => {
            let max = finfo(dtype)?.max;
            [parts.re, parts.im]
                .iter()
                .all(|part| !part.is_finite() || part.abs() <= max)
        }
    })
    // end exercise
}

#[cold]
fn overflow(value: Scalar, dtype: DType) -> Result<Error> {
    let (min, max) = match category(dtype) {
        Category::Integer => iinfo(dtype).map(|info| (info.min.into(), info.max.into()))?,
        _ => finfo(dtype).map(|info| (Scalar::Float(info.min), Scalar::Float(info.max)))?,
    };
    let numbers = if category(dtype) == Category::Complex {
        "parts"
    } else {
        "real numbers"
    };
    let message = format!(
        "the value {value} cannot be converted to {dtype} without overflow.\n\
         Expected {numbers} from {min} to {max}. Pass a value in that range, or convert the \
         tensor to a dtype that holds this one."
    );
    Ok(Error::new(ErrorKind::Runtime, message))
}
