//! Which dtype two dtypes meet in.

use super::{DType, Scalar};

/// A kind of number. Each holds those before it, and they compare in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    /// `bool`.
    Bool,
    /// Signed and unsigned integers.
    Integer,
    /// Real floating-point numbers.
    Float,
    /// Complex numbers.
    Complex,
}

/// Returns the kind of number that `dtype` holds.
///
/// `DType` is `#[non_exhaustive]`, so a `match` on it needs a `_` arm: let that one be the integers.
pub fn category(dtype: DType) -> Category {
    // exercise: dtypes/category
    match dtype {
        DType::Bool => Category::Bool,
        DType::F16 | DType::BF16 | DType::F32 | DType::F64 => Category::Float,
        DType::C64 | DType::C128 => Category::Complex,
        _ => Category::Integer,
    }
    // end exercise
}

/// Returns whether a result of dtype `from` may be written to a tensor of dtype `to`, as
/// `torch.can_cast` does.
///
/// Losing range or precision is allowed. Falling to a lower [`Category`] is not.
pub fn can_cast(from: DType, to: DType) -> bool {
    // exercise: dtypes/can-cast
    category(from) <= category(to)
    // end exercise
}

/// Returns the dtype in which `a` and `b` meet, as `torch.promote_types` does.
///
/// The higher category wins, however narrow its dtype, and within a category the larger
/// [size](DType::size). Three pairs, in either order, need a third dtype to hold them both:
/// `uint8` with `int8`, `float16` with `bfloat16`, and `float64` with `complex64`.
pub fn promote_types(a: DType, b: DType) -> DType {
    // exercise: dtypes/promote
    use DType::*;
    match (a, b) {
        (U8, I8) | (I8, U8) => I16,
        (F16, BF16) | (BF16, F16) => F32,
        (F64, C64) | (C64, F64) => C128,
        _ => std::cmp::max_by_key(a, b, |&dtype| (category(dtype), dtype.size())),
    }
    // end exercise
}

/// Returns the dtype that a tensor made from this Python number gets, as from `torch.tensor(value)`.
///
/// Only the kind of number counts, never its value. A `bool` stays one, an integer gets 64 bits, a
/// float gets 32, and so does each part of a complex number.
pub fn default_dtype(value: Scalar) -> DType {
    // exercise: dtypes/default-dtype
    match value {
        Scalar::Bool(_) => DType::Bool,
        Scalar::Int(_) => DType::I64,
        Scalar::Float(_) => DType::F32,
        Scalar::Complex(_) => DType::C64,
    }
    // end exercise
}
