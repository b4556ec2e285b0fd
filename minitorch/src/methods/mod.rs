//! The way in: the methods of `Tensor` that the build script writes for each operator.
//!
//! Kernels call these methods too, and that is the only way from a lower layer back up to the
//! registry. It corresponds to PyTorch's `Dispatcher::singleton()`.

#![allow(clippy::too_many_arguments, reason = "the arguments are PyTorch's")]

mod call;
pub mod options;

use call::call;

use crate::dispatch::Value;
use crate::ops::{Int, IntList, OptionalScalar, TensorOrNumber};
use crate::{DType, Device, MemoryFormat, Result, Scalar, Tensor};

include!(concat!(env!("OUT_DIR"), "/methods.rs"));
