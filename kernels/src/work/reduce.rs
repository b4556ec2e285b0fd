//! Work along one dimension: reductions and softmax.

use super::{Dense, Memory};
use crate::element::DType;
use crate::{Result, ensure};

/// A way to turn many elements into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReduceOp {
    /// The sum; 0 for no elements.
    Sum,
    /// The largest element, or NaN if there is one.
    Max,
    /// The `int64` position of the first NaN or, without one, of the first largest element.
    ArgMax,
    /// The product; 1 for no elements.
    Prod,
    /// The smallest element, or NaN if there is one.
    Min,
    /// The `int64` position of the first NaN or, without one, of the first smallest element.
    ArgMin,
}

impl ReduceOp {
    /// Returns whether no elements at all have an answer too.
    pub fn has_identity(self) -> bool {
        matches!(self, Self::Sum | Self::Prod)
    }

    /// Returns whether the answer is a position.
    pub fn finds_position(self) -> bool {
        matches!(self, Self::ArgMax | Self::ArgMin)
    }
}

/// Reduces the middle dimension of `[outer, len, inner]`, leaving `[outer, inner]`.
#[derive(Debug)]
pub struct Reduce<In, Out> {
    /// The reduction.
    pub op: ReduceOp,
    /// The size of what comes before the reduced dimension.
    pub outer: usize,
    /// How many elements go into each result.
    pub len: usize,
    /// The size of what comes after the reduced dimension.
    pub inner: usize,
    /// The input, of a [compute type](DType::compute_type) or, on a GPU, a half.
    pub input: Dense<In>,
    /// The output, of the input's compute type unless it holds positions.
    pub out: Dense<Out>,
}

impl<In: Memory, Out: Memory> Reduce<In, Out> {
    /// Checks both operands' dtypes and bounds, and that the reduction has an answer.
    pub fn check(&self) -> Result<()> {
        self.check_as(self.input.dtype.compute_type())
    }

    pub(crate) fn check_as(&self, stored: DType) -> Result<()> {
        let op = self.op;
        ensure!(
            self.len > 0 || op.has_identity(),
            Index,
            "{op:?} of no elements has no answer."
        );
        self.input
            .check(stored, &[self.outer, self.len, self.inner])?;
        let result = if op.finds_position() {
            DType::I64
        } else {
            stored.compute_type()
        };
        self.out.check(result, &[self.outer, self.inner])
    }
}

/// The softmax of each row of `[rows, len]`. A row that holds a NaN or `inf`, or nothing but
/// `-inf`, becomes all NaN.
#[derive(Debug)]
pub struct Softmax<In, Out> {
    /// Whether to give the logarithm of the softmax.
    pub log: bool,
    /// The number of rows.
    pub rows: usize,
    /// The length of a row.
    pub len: usize,
    /// The input: `float32` or `float64`.
    pub input: Dense<In>,
    /// The output, of the input's dtype.
    pub out: Dense<Out>,
}

impl<In: Memory, Out: Memory> Softmax<In, Out> {
    /// Checks both operands' dtypes and bounds.
    pub fn check(&self) -> Result<()> {
        let dtype = self.input.dtype.compute_type();
        self.input.check(dtype, &[self.rows, self.len])?;
        self.out.check(dtype, &[self.rows, self.len])
    }
}
