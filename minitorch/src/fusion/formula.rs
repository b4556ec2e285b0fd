//! What an elementwise call does to one element.

use minitorch_kernels::work::MapOp;

use super::spec::ValueId;
use crate::ops::elementwise;
use crate::{DType, Scalar};

/// An elementwise call, with the checks done and the dtypes settled.
pub(super) struct Formula {
    pub op: MapOp,
    /// The dtype to which the operands are converted.
    pub common: DType,
    pub operands: Vec<Operand>,
}

pub(super) enum Operand {
    Value(ValueId),
    Number(Scalar),
}

impl Formula {
    /// An integer division must look for a zero among its divisors first, and a kernel cannot. A
    /// constant was looked at when the call was traced.
    pub fn can_fail(&self) -> bool {
        elementwise::is_integer_division(self.op, self.common) && self.operands[1].value().is_some()
    }
}

impl Operand {
    pub fn value(&self) -> Option<ValueId> {
        match *self {
            Self::Value(value) => Some(value),
            Self::Number(_) => None,
        }
    }
}
