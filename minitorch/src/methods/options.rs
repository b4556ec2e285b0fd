//! Named options, which are Rust's stand-in for Python's keyword arguments.
//!
//! `NAME_options` takes an operator's required arguments, and returns one of these builders. The
//! builder has a method for each argument that has a default or may be `None`, and then `call`.
//!
//! ```
//! use minitorch::{DType, Device, Tensor};
//!
//! let x = Tensor::empty_options([2, 3])
//!     .dtype(DType::F64)
//!     .device(Device::Meta)
//!     .call()?;
//! assert_eq!(x.dtype(), DType::F64);
//! assert_eq!(x.slice_options(1).step(2).call()?.sizes(), [2, 2]);
//! # Ok::<(), minitorch::Error>(())
//! ```

#![allow(clippy::wrong_self_convention, reason = "the names are PyTorch's")]

use std::borrow::Cow;

use smallvec::SmallVec;

use super::call::call;
use crate::dispatch::Value;
use crate::ops::returns::Returns;
use crate::ops::{Int, IntList, OptionalScalar, TensorOrNumber};
use crate::{DType, Device, MemoryFormat, Result, Scalar, Tensor};

include!(concat!(env!("OUT_DIR"), "/options.rs"));

/// An argument that waits in a builder. It owns what a [`Value`] can only borrow.
#[derive(Debug)]
enum Held<'a> {
    Value(Value<'a>),
    /// An operand that may be a number or an earlier step's result. `call` reports its error.
    Tensor(Result<Tensor>),
    Ints(SmallVec<[i64; 5]>),
    #[allow(dead_code, reason = "the table decides whether it is used")]
    Bools(SmallVec<[bool; 4]>),
}

fn call_held<R: Returns>(index: usize, arguments: &[Held]) -> Result<R> {
    let mut values = SmallVec::<[Value; 16]>::new();
    for argument in arguments {
        values.push(match argument {
            Held::Value(value) => *value,
            Held::Tensor(Ok(tensor)) => Value::Tensor(tensor),
            Held::Tensor(Err(error)) => return Err(error.clone()),
            Held::Ints(numbers) => Value::Ints(numbers),
            Held::Bools(truths) => Value::Bools(truths),
        });
    }
    call(index, &values)
}
