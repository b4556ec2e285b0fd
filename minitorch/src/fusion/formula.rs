//! What an elementwise call does to one element.

use minitorch_kernels::work::MapOp;

use super::spec::ValueId;
use crate::ops::elementwise;
use crate::{DType, Scalar};

/// An elementwise call, with the checks done and the dtypes settled.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    /// The function of one element.
    pub op: MapOp,
    /// The dtype to which the operands are converted.
    pub common: DType,
    /// The function's arguments, in order.
    pub operands: Vec<Operand>,
}

/// An argument of a [`Formula`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    /// An element of a value of the graph.
    Value(ValueId),
    /// A constant.
    Number(Scalar),
}

impl Formula {
    /// Returns whether the call has a check to make on its elements, and so cannot be fused.
    ///
    /// An integer division must look for a zero among its divisors first, and a kernel cannot. A
    /// constant was looked at when the call was traced.
    pub fn can_fail(&self) -> bool {
        elementwise::is_integer_division(self.op, self.common) && self.operands[1].value().is_some()
    }
}

impl Operand {
    /// Returns the value, unless the operand is a constant.
    pub fn value(&self) -> Option<ValueId> {
        match *self {
            Self::Value(value) => Some(value),
            Self::Number(_) => None,
        }
    }
}
