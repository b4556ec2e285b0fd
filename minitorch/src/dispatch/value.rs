//! Arguments of any type, so that one kernel signature serves every operator.

use std::any::Any;

use crate::schema::{Constant, Literal};
use crate::{DType, Device, Error, ErrorKind, MemoryFormat, Result, Scalar, Tensor};

/// One argument of a call: PyTorch's `IValue`. It only borrows, so a call allocates nothing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Value<'a> {
    /// An optional argument that was left out.
    None,
    /// `Tensor`.
    Tensor(&'a Tensor),
    /// `Tensor[]`.
    Tensors(&'a [Tensor]),
    /// `Scalar`.
    Scalar(Scalar),
    /// `int` or `SymInt`.
    Int(i64),
    /// `int[]` or `SymInt[]`.
    Ints(&'a [i64]),
    /// `float`.
    Float(f64),
    /// `float[]`.
    Floats(&'a [f64]),
    /// `bool`.
    Bool(bool),
    /// `bool[3]`, such as a backward operator's `output_mask`.
    Bools(&'a [bool]),
    /// `str`.
    Str(&'a str),
    /// `ScalarType`.
    DType(DType),
    /// `Device`.
    Device(Device),
    /// `MemoryFormat`.
    MemoryFormat(MemoryFormat),
    /// `Capsule`: an object that only the operator's kernels understand.
    Capsule(&'a (dyn Any + Send + Sync)),
}

impl<'a> Value<'a> {
    /// Returns the tensors in this argument: one, a list of them, or none.
    pub fn tensors(self) -> &'a [Tensor] {
        match self {
            Value::Tensor(tensor) => std::slice::from_ref(tensor),
            Value::Tensors(tensors) => tensors,
            _ => &[],
        }
    }
}

impl Literal {
    /// Returns the literal as an argument of a call.
    pub fn value(&self) -> Value<'_> {
        match self {
            Self::None => Value::None,
            Self::Bool(truth) => Value::Bool(*truth),
            Self::Int(number) => Value::Int(*number),
            Self::Float(number) => Value::Float(*number),
            Self::Str(text) => Value::Str(text),
            Self::Ints(numbers) => Value::Ints(numbers),
            Self::Constant(constant) => Value::from(*constant),
        }
    }
}

impl From<Constant> for Value<'_> {
    fn from(constant: Constant) -> Self {
        match constant {
            Constant::Long => Value::DType(DType::I64),
            Constant::Float => Value::DType(DType::F32),
            Constant::ContiguousFormat => Value::MemoryFormat(MemoryFormat::Contiguous),
        }
    }
}

/// A Rust type that a [`Value`] can hold.
pub trait FromValue<'a>: Sized {
    /// Returns the value's content, if it is of this type.
    fn from_value(value: Value<'a>) -> Option<Self>;
}

macro_rules! values {
    ($($variant:ident: $type:ty),+) => {$(
        impl<'a> From<$type> for Value<'a> {
            fn from(content: $type) -> Self {
                Value::$variant(content)
            }
        }

        impl<'a> FromValue<'a> for $type {
            fn from_value(value: Value<'a>) -> Option<Self> {
                if let Value::$variant(content) = value { Some(content) } else { None }
            }
        }
    )+};
}

values!(
    Tensor: &'a Tensor, Tensors: &'a [Tensor], Scalar: Scalar, Int: i64, Ints: &'a [i64], Float: f64,
    Bool: bool, Bools: &'a [bool], Str: &'a str, DType: DType, Device: Device, MemoryFormat: MemoryFormat,
    Floats: &'a [f64], Capsule: &'a (dyn Any + Send + Sync)
);

impl<const N: usize> FromValue<'_> for [bool; N] {
    fn from_value(value: Value) -> Option<Self> {
        <&[bool]>::from_value(value)?.try_into().ok()
    }
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(content: Option<T>) -> Self {
        content.map_or(Value::None, T::into)
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Option<T> {
    fn from_value(value: Value<'a>) -> Option<Self> {
        if let Value::None = value {
            Some(None)
        } else {
            T::from_value(value).map(Some)
        }
    }
}

/// Returns argument number `position` as a `T`, which [`FromValue`] takes out of its [`Value`].
///
/// If there is no such argument, or it holds another type, the error is
/// `wrong_argument::<T>(args, position)`.
pub fn argument<'a, T: FromValue<'a>>(args: &[Value<'a>], position: usize) -> Result<T> {
    // exercise: dispatcher/unbox
    let Some(&value) = args.get(position) else {
        return Err(wrong_argument::<T>(args, position));
    };
    T::from_value(value).ok_or_else(|| wrong_argument::<T>(args, position))
    // end exercise
}

fn wrong_argument<T>(args: &[Value], position: usize) -> Error {
    let expected = std::any::type_name::<T>();
    let got = match args.get(position) {
        Some(value) => format!("{value:?}"),
        None => "missing".to_owned(),
    };
    let message = format!("argument {position} is {got}.\nExpected {expected}.");
    Error::new(ErrorKind::Type, message)
}
