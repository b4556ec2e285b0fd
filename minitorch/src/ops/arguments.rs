//! What the methods accept where Python would take an `int`, a tuple or a number.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::dtype::Complex64;
use crate::{Result, Scalar, Tensor};

/// An integer argument, so that `-1` and a `usize` can both be passed without a cast.
pub trait Int: Copy {
    /// Converts, saturating: a number that does not fit is then refused as out of range.
    fn to_i64(self) -> i64;
}

impl Int for i32 {
    fn to_i64(self) -> i64 {
        self.into()
    }
}

impl Int for i64 {
    fn to_i64(self) -> i64 {
        self
    }
}

impl Int for usize {
    fn to_i64(self) -> i64 {
        self.try_into().unwrap_or(i64::MAX)
    }
}

/// A list of integers: `[2, -1]`, `other.sizes()`, or `()` for none.
pub trait IntList {
    /// Converts each.
    fn to_ints(self) -> SmallVec<[i64; 5]>;
}

impl<T: Int> IntList for &[T] {
    fn to_ints(self) -> SmallVec<[i64; 5]> {
        self.iter().map(|int| int.to_i64()).collect()
    }
}

impl<T: Int> IntList for &Vec<T> {
    fn to_ints(self) -> SmallVec<[i64; 5]> {
        self.as_slice().to_ints()
    }
}

impl<T: Int, const N: usize> IntList for [T; N] {
    fn to_ints(self) -> SmallVec<[i64; 5]> {
        self.as_slice().to_ints()
    }
}

impl IntList for () {
    fn to_ints(self) -> SmallVec<[i64; 5]> {
        SmallVec::new()
    }
}

/// A tensor, or a plain number that stands for one.
pub trait TensorOrNumber {
    /// Lends a tensor as it is, and [wraps](Tensor::wrapped_number) a number.
    fn to_tensor(&self) -> Result<Cow<'_, Tensor>>;
}

impl TensorOrNumber for Tensor {
    fn to_tensor(&self) -> Result<Cow<'_, Tensor>> {
        Ok(Cow::Borrowed(self))
    }
}

impl TensorOrNumber for &Tensor {
    fn to_tensor(&self) -> Result<Cow<'_, Tensor>> {
        Ok(Cow::Borrowed(self))
    }
}

/// The outcome of an earlier step, so that a formula needs one `?` at its end.
impl TensorOrNumber for Result<Tensor> {
    fn to_tensor(&self) -> Result<Cow<'_, Tensor>> {
        self.as_ref().map(Cow::Borrowed).map_err(Clone::clone)
    }
}

/// A number, or `None`.
pub trait OptionalScalar {
    /// Converts.
    fn to_optional(self) -> Option<Scalar>;
}

impl OptionalScalar for Option<Scalar> {
    fn to_optional(self) -> Option<Scalar> {
        self
    }
}

macro_rules! numbers {
    ($($type:ty),+) => {$(
        impl OptionalScalar for $type {
            fn to_optional(self) -> Option<Scalar> {
                Some(self.into())
            }
        }

        impl TensorOrNumber for $type {
            fn to_tensor(&self) -> Result<Cow<'_, Tensor>> {
                Tensor::wrapped_number(*self).map(Cow::Owned)
            }
        }
    )+};
}

numbers!(bool, i32, i64, f32, f64, Complex64, Scalar);
