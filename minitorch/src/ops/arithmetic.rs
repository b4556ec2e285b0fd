//! Rust's arithmetic operators on tensors.
//!
//! Either operand may be a tensor, a reference to one, a number or the `Result` of an earlier step,
//! as long as one of the two is a tensor or a reference. Rust allows no operator between two
//! `Result`s, or between a `Result` and a number, so one of those needs a `?`.

use std::ops;

use super::TensorOrNumber;
use crate::{Result, Tensor};

/// Implements an operator for `$left` with a tensor, or a reference to one, on its right.
macro_rules! before_tensor {
    ($trait:ident, $method:ident, $left:ty) => {
        impl ops::$trait<&Tensor> for $left {
            type Output = Result<Tensor>;

            fn $method(self, right: &Tensor) -> Result<Tensor> {
                Tensor::$method(&*self.to_tensor()?, right)
            }
        }

        impl ops::$trait<Tensor> for $left {
            type Output = Result<Tensor>;

            fn $method(self, right: Tensor) -> Result<Tensor> {
                ops::$trait::$method(self, &right)
            }
        }
    };
}

macro_rules! binary_operator {
    ($trait:ident, $method:ident) => {
        impl<Right: TensorOrNumber> ops::$trait<Right> for &Tensor {
            type Output = Result<Tensor>;

            fn $method(self, right: Right) -> Result<Tensor> {
                Tensor::$method(self, right)
            }
        }

        impl<Right: TensorOrNumber> ops::$trait<Right> for Tensor {
            type Output = Result<Tensor>;

            fn $method(self, right: Right) -> Result<Tensor> {
                Tensor::$method(&self, right)
            }
        }

        before_tensor!($trait, $method, Result<Tensor>);
        // One type of each kind, so that Rust can infer the type of a literal such as `2`.
        before_tensor!($trait, $method, f64);
        before_tensor!($trait, $method, i64);
    };
}

binary_operator!(Add, add);
binary_operator!(Sub, sub);
binary_operator!(Mul, mul);
binary_operator!(Div, div);

impl ops::Neg for &Tensor {
    type Output = Result<Tensor>;

    fn neg(self) -> Result<Tensor> {
        Tensor::neg(self)
    }
}

impl ops::Neg for Tensor {
    type Output = Result<Tensor>;

    fn neg(self) -> Result<Tensor> {
        Tensor::neg(&self)
    }
}
