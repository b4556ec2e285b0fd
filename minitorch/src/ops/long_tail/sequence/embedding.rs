//! The options of `embedding` that no chapter needs.

use crate::dispatch::KeySet;
use crate::ops::layers::operands::check_floating;
use crate::ops::long_tail::steps::widened;
use crate::ops::table::Signature;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::embedding_in_full, |args| embedding(args));
    ops.implement(aten::_embedding_by_frequency, KeySet::BACKENDS, |args| {
        let (table, indices, _) = args;
        table.embedding(indices)
    });
    ops.compose(aten::embedding_dense_backward, |args| backward(args));
    ops.compose(aten::embedding_renorm_, |(table, indices, limit, order)| {
        check_floating(table.dtype())?;
        let indices = to_vector(indices)?;
        let rows = widened(&table.embedding(&indices)?)?;
        let norms = rows.norm_with(order, [1], true, None)?;
        let factors = (limit / (&norms + 1e-7)?)?.r#where(&norms.gt(limit)?, 1)?;
        // A row that is named twice is written twice, with the same elements.
        table.index_copy_(0, &indices, &(rows * factors)?.to_dtype(table.dtype())?)
    });
}

pub(super) fn embedding(args: <aten::embedding_in_full as Signature>::Args<'_>) -> Result<Tensor> {
    let (table, indices, padding, by_frequency, sparse) = args;
    ensure!(
        !(sparse && table.would_be_recorded()),
        NotImplemented,
        "minitorch lacks sparse tensors, so the table cannot have a sparse gradient.\n\
         Leave `sparse` out."
    );
    if by_frequency {
        return table._embedding_by_frequency(indices, padding);
    }
    table.embedding_with(indices, padding)
}

/// Returns the indices as a vector of `int64`.
pub(super) fn to_vector(indices: &Tensor) -> Result<Tensor> {
    ensure!(
        matches!(indices.dtype(), DType::I32 | DType::I64),
        Runtime,
        "got {} positions.\nExpected int32 or int64; see `to_dtype`.",
        indices.dtype()
    );
    indices.flatten()?.to_dtype(DType::I64)
}

/// Returns how often each number below `limit` occurs in a vector.
pub(super) fn occurrences(indices: &Tensor, limit: usize) -> Result<Tensor> {
    let counts = indices.new_zeros([limit])?;
    counts.scatter_add_(0, indices, &indices.ones_like()?)
}

fn backward(args: <aten::embedding_dense_backward as Signature>::Args<'_>) -> Result<Tensor> {
    let (grad, indices, row_count, padding, by_frequency) = args;
    let indices = to_vector(indices)?;
    let width = grad.size(-1)?;
    let mut rows = widened(grad)?.reshape([indices.numel(), width])?;
    if padding >= 0 {
        rows = rows.r#where(&indices.ne(padding)?.unsqueeze(1)?, 0)?;
    }
    let mut sums = rows.new_zeros([row_count, width as i64])?;
    sums.index_add_(0, &indices, &rows)?;
    if by_frequency {
        let uses = occurrences(&indices, sums.size(0)?)?;
        sums = (sums / uses.clamp_min(1)?.unsqueeze(1))?;
    }
    sums.to_dtype(grad.dtype())
}
