//! Products with a vector.

use crate::dispatch::KeySet;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.implement(aten::dot, KeySet::BACKENDS, |(a, b)| {
        check_ranks(a, b, 1, "two vectors")?;
        a.matmul(b)
    });
    ops.implement(aten::mv, KeySet::BACKENDS, |(matrix, vector)| {
        check_ranks(matrix, vector, 2, "a matrix and a vector")?;
        matrix.matmul(vector)
    });
    ops.compose(aten::outer, |(a, b)| {
        check_ranks(a, b, 1, "two vectors")?;
        a.unsqueeze(1)? * b
    });
}

fn check_ranks(left: &Tensor, vector: &Tensor, left_rank: usize, expected: &str) -> Result<()> {
    ensure!(
        left.dim() == left_rank && vector.dim() == 1,
        Runtime,
        "cannot multiply {:?} by {:?}.\nExpected {expected}; `matmul` takes other ranks.",
        left.sizes(),
        vector.sizes()
    );
    Ok(())
}
