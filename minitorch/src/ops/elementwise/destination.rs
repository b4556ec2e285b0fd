//! The last step of every elementwise operator: from a function and its inputs to a device's kernel.

use minitorch_kernels::work::MapOp;

use super::checks;
use crate::iterator::{Promotion, TensorIterator};
use crate::{Result, Tensor, ensure};

/// A device's part: apply a function along an iterator's loops.
pub type MapKernel = fn(MapOp, &TensorIterator) -> Result<()>;

/// Where a result goes: into `out`, or into a new tensor.
pub struct Destination<'a> {
    pub kernel: MapKernel,
    pub out: Option<&'a Tensor>,
}

impl Destination<'_> {
    /// Applies `op` to `inputs`, which meet in the dtype that `promotion` chooses.
    pub fn map(&self, op: MapOp, promotion: Promotion, inputs: &[&Tensor]) -> Result<Tensor> {
        let iter = TensorIterator::new(inputs, self.out, promotion)?;
        let common = iter.common_dtype;
        checks::supported(op, common)?;
        let is_widened = promotion != Promotion::ToBool && iter.output.dtype() != common;
        if is_widened && common.compute_type() != common {
            // The result must wrap or round in its own dtype before it is widened to the output's.
            let result = Destination { out: None, ..*self }.map(op, promotion, inputs)?;
            return iter.output.copy_(&result);
        }
        checks::divisor(op, &iter)?;
        (self.kernel)(op, &iter)?;
        Ok(iter.output)
    }

    /// Like `map`, for the operators that in PyTorch convert nothing on the way to `out`.
    pub fn map_exactly(
        &self,
        op: MapOp,
        promotion: Promotion,
        inputs: &[&Tensor],
    ) -> Result<Tensor> {
        if let Some(out) = self.out {
            let (_, expected) = promotion.dtypes(inputs)?;
            let got = out.dtype();
            ensure!(
                got == expected,
                Runtime,
                "the result is {expected}, but the output is {got}.\n\
                 This operator does not convert: use the form that returns a new tensor."
            );
        }
        self.map(op, promotion, inputs)
    }
}
