//! A table with a learnt row for each word.

use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::embedding, |(table, indices, padding)| {
        embedding(table, indices, padding)
    });
}

fn embedding(table: &Tensor, indices: &Tensor, padding: i64) -> Result<Tensor> {
    ensure!(
        table.dim() == 2,
        Runtime,
        "the table has sizes {:?}.\nExpected [rows, width].",
        table.sizes()
    );
    let rows = look_up(table, indices)?;
    if padding < 0 || !rows.requires_grad() {
        return Ok(rows);
    }
    let is_padding = indices.to_dtype(DType::I64)?.eq(padding)?.unsqueeze(-1)?;
    rows.detach()?.r#where(&is_padding, &rows)
}

/// Replaces each index with its row of `table`, which is `[rows, width]`.
///
/// `indices` has any sizes and strides, and the result has those sizes and then `width`. An index
/// that is negative or too large is an error. A row that is used twice gets both gradients. The
/// work does not grow with the number of rows.
fn look_up(table: &Tensor, indices: &Tensor) -> Result<Tensor> {
    // exercise: gpt/embedding
    let rows = table.index_select(0, &indices.flatten()?)?;
    rows.view(&[indices.sizes(), &table.sizes()[1..]].concat())
    // end exercise
}
