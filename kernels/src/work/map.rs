//! Elementwise work: each output element is a function of the inputs at the same index.

use super::operand::checked_count;
use super::{MapOp, Memory, Strided};
use crate::element::{DType, Scalar};
use crate::{Result, ensure};

/// One input of a [`Map`].
#[derive(Clone, Copy, Debug)]
pub enum Input<'a, M> {
    /// Elements in memory that is not the output's.
    Strided(Strided<'a, M>),
    /// The output's own element, before it is overwritten: `self` in `self.add_(other)`.
    Output,
    /// The same number at every index.
    Scalar(Scalar),
}

/// `out[i] = op(inputs[0][i], ...)` for every index `i` below `sizes`.
#[derive(Debug)]
pub struct Map<'a, In, Out> {
    /// The function.
    pub op: MapOp,
    /// The [compute type](DType::compute_type). Inputs are converted to it as they are read, and
    /// results from it to the output's dtype as they are written.
    pub compute: DType,
    /// The sizes, **fastest-moving first**, as in PyTorch's `TensorIterator`. If empty, there is
    /// one element.
    pub sizes: &'a [usize],
    /// The inputs.
    pub inputs: &'a [Input<'a, In>],
    /// The output.
    pub out: Strided<'a, Out>,
}

impl<In: Memory, Out: Memory> Map<'_, In, Out> {
    /// Checks the number of inputs and every operand's bounds. Returns the number of elements.
    pub fn check(&self) -> Result<usize> {
        let op = self.op;
        let given = self.inputs.len();
        ensure!(
            given == op.arity(),
            Runtime,
            "{op:?} takes {} inputs, not {given}.",
            op.arity()
        );
        self.out.check(self.sizes)?;
        for input in self.inputs {
            if let Input::Strided(input) = input {
                input.check(self.sizes)?;
            }
        }
        checked_count(self.sizes)
    }
}
