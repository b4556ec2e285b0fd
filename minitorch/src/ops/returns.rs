//! An operator's results as Rust types, and as the tensors that the dispatcher carries.

use smallvec::smallvec;

use crate::dispatch::Outputs;
use crate::{Result, Scalar, Tensor};

/// What an operator can return.
pub trait Returns: Sized {
    fn into_outputs(self) -> Result<Outputs>;

    /// Returns `None` if `outputs` do not make a `Self`.
    fn from_outputs(outputs: Outputs) -> Option<Self>;
}

impl Returns for () {
    fn into_outputs(self) -> Result<Outputs> {
        Ok(Outputs::new())
    }

    fn from_outputs(outputs: Outputs) -> Option<Self> {
        outputs.is_empty().then_some(())
    }
}

impl Returns for Tensor {
    fn into_outputs(self) -> Result<Outputs> {
        Ok(smallvec![self])
    }

    fn from_outputs(mut outputs: Outputs) -> Option<Self> {
        outputs.pop()
    }
}

impl Returns for Vec<Tensor> {
    fn into_outputs(self) -> Result<Outputs> {
        Ok(self.into())
    }

    fn from_outputs(outputs: Outputs) -> Option<Self> {
        Some(outputs.into_vec())
    }
}

macro_rules! tuples {
    ($($length:literal: $tuple:ty),+) => {$(
        impl Returns for $tuple {
            fn into_outputs(self) -> Result<Outputs> {
                Ok(<[Tensor; $length]>::from(self).into_iter().collect())
            }

            fn from_outputs(outputs: Outputs) -> Option<Self> {
                if outputs.len() != $length {
                    return None;
                }
                let mut outputs = outputs.into_iter();
                let tensors = [(); $length].map(|()| outputs.next().expect("they were counted"));
                Some(tensors.into())
            }
        }
    )+};
}

tuples!(
    2: (Tensor, Tensor),
    3: (Tensor, Tensor, Tensor),
    4: (Tensor, Tensor, Tensor, Tensor),
    5: (Tensor, Tensor, Tensor, Tensor, Tensor)
);

/// A number travels as a wrapped number, which holds its value even in fake mode.
macro_rules! numbers {
    ($($number:ty),+) => {$(
        impl Returns for $number {
            fn into_outputs(self) -> Result<Outputs> {
                Ok(smallvec![Tensor::wrapped_number(self)?])
            }

            fn from_outputs(mut outputs: Outputs) -> Option<Self> {
                outputs.pop()?.item().ok()
            }
        }
    )+};
}

numbers!(bool, i64, f64);

impl Returns for Scalar {
    fn into_outputs(self) -> Result<Outputs> {
        Ok(smallvec![Tensor::wrapped_number(self)?])
    }

    fn from_outputs(mut outputs: Outputs) -> Option<Self> {
        outputs.pop()?.get(&[]).ok()
    }
}
