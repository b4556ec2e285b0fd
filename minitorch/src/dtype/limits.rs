//! The range and the precision of each dtype.

use super::DType;
use crate::{Result, bail};

/// What a floating-point dtype can hold, as `torch.finfo` reports it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FloatInfo {
    /// The distance from 1 to the next larger number.
    pub eps: f64,
    /// The largest finite number.
    pub max: f64,
    /// The most negative finite number. It is not the one nearest to zero.
    pub min: f64,
    /// The smallest positive number that has full precision.
    pub smallest_normal: f64,
}

/// What an integer dtype can hold, as `torch.iinfo` reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IntegerInfo {
    /// The smallest number.
    pub min: i64,
    /// The largest number.
    pub max: i64,
}

/// Returns the limits of a floating-point dtype, or of each part of a complex one.
pub fn finfo(dtype: DType) -> Result<FloatInfo> {
    Ok(match dtype {
        DType::F16 => format_info(5, 10),
        DType::BF16 => format_info(8, 7),
        DType::F32 | DType::C64 => format_info(8, 23),
        DType::F64 | DType::C128 => format_info(11, 52),
        _ => {
            bail!(
                Type,
                "finfo needs a floating-point or complex dtype, not {dtype}. Try `iinfo`."
            )
        }
    })
}

/// Returns the limits of the IEEE 754 format that stores this many bits of exponent and of
/// fraction, beside its sign bit. Every field is exact.
///
/// The format is no wider than `f64`, and may be `f64` itself, so no step may overflow that.
fn format_info(exponent_bits: i32, fraction_bits: i32) -> FloatInfo {
    // exercise: floats/finfo
    let bias = (1 << (exponent_bits - 1)) - 1;
    let eps = power_of_two(-fraction_bits);
    let max = (2.0 - eps) * power_of_two(bias);
    FloatInfo {
        eps,
        max,
        min: -max,
        smallest_normal: power_of_two(1 - bias),
    }
    // end exercise
}

/// Returns 2 to the power `exponent`: exactly from -1022 to 1023, 0 below and infinity above.
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023).clamp(0, 2047) as u64) << 52)
}

/// Returns the limits of an integer dtype.
pub fn iinfo(dtype: DType) -> Result<IntegerInfo> {
    let (min, max) = match dtype {
        DType::U8 => (0, u8::MAX.into()),
        DType::I8 => (i8::MIN.into(), i8::MAX.into()),
        DType::I16 => (i16::MIN.into(), i16::MAX.into()),
        DType::I32 => (i32::MIN.into(), i32::MAX.into()),
        DType::I64 => (i64::MIN, i64::MAX),
        _ => bail!(
            Type,
            "iinfo needs an integer dtype, not {dtype}. For floats, use `finfo`."
        ),
    };
    Ok(IntegerInfo { min, max })
}
