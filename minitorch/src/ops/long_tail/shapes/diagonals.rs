//! Diagonals, and the positions in a triangle.

use super::repeats::runs;
use crate::layout::Dims;
use crate::ops::checks::distinct_dims;
use crate::ops::create::to_sizes;
use crate::ops::long_tail::steps::{contiguous_copy, count_to};
use crate::ops::{Operators, aten};
use crate::{DType, Device, Result, Scalar, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::diag, |(x, offset)| match x.dim() {
        1 => diag_embed(x, offset, [0, 1]),
        2 => contiguous_copy(&x.diagonal_with(offset, 0, 1)?),
        _ => bail!(
            Runtime,
            "got sizes {:?}.\nExpected a vector or a matrix; `diag_embed` and `diagonal` take batches.",
            x.sizes()
        ),
    });
    ops.compose(aten::diag_embed, |(x, offset, dim1, dim2)| {
        diag_embed(x, offset, [dim1, dim2])
    });
    ops.compose(aten::diagflat, |(x, offset)| {
        diag_embed(&x.flatten()?, offset, [0, 1])
    });
    ops.compose(aten::matrix_trace, |x| {
        ensure!(
            x.dim() == 2,
            Runtime,
            "got sizes {:?}.\nExpected one matrix; for a batch, sum its `diagonal`.",
            x.sizes()
        );
        x.diagonal()?.sum()
    });
    ops.compose(aten::fill_diagonal_, |(x, value, wrap)| {
        fill_diagonal(x, value, wrap)
    });

    ops.compose(aten::tril_indices, |(rows, cols, offset, dtype, device)| {
        let ends = edges([rows, cols], offset.saturating_add(1))?;
        positions(&ends.zeros_like()?, &ends, dtype, device)
    });
    ops.compose(aten::triu_indices, |(rows, cols, offset, dtype, device)| {
        let starts = edges([rows, cols], offset)?;
        positions(&starts, &(cols - &starts)?, dtype, device)
    });
}

fn diag_embed(x: &Tensor, offset: i64, dims: [i64; 2]) -> Result<Tensor> {
    let Some((&len, batch)) = x.sizes().split_last() else {
        bail!(
            Index,
            "a 0-d tensor has no last dimension.\nExpected a vector, or a batch of them."
        );
    };
    let side = len.saturating_add(offset.unsigned_abs() as usize);
    let mut new_dims = distinct_dims(&dims, x.dim() + 1)?;
    new_dims.sort_unstable();
    let mut sizes = Dims::from_slice(batch);
    for dim in new_dims {
        sizes.insert(dim, side);
    }
    let matrices = x.new_zeros(&sizes[..])?;
    matrices.diagonal_with(offset, dims[0], dims[1])?.copy_(x)?;
    Ok(matrices)
}

fn fill_diagonal(x: &Tensor, value: Scalar, wrap: bool) -> Result<Tensor> {
    let sizes = x.sizes();
    ensure!(
        x.dim() == 2 || (x.dim() > 2 && sizes.iter().all(|&size| size == sizes[0])),
        Runtime,
        "sizes {sizes:?} have no diagonal.\nExpected a matrix, or more dimensions of one size."
    );
    if wrap && sizes[0] > sizes[1] {
        let columns = count_to(sizes[0], x.device())?.remainder(sizes[1] as i64 + 1)?;
        let is_filled = columns.unsqueeze(1)?.eq(count_to(sizes[1], x.device()))?;
        return x.masked_fill_(&is_filled, value);
    }
    let mut diagonal = x.clone();
    while diagonal.dim() > 1 {
        diagonal = diagonal.diagonal()?;
    }
    diagonal.fill_(value)?;
    Ok(x.clone())
}

/// Returns, for each row, how many of its elements lie to the left of the diagonal `offset`.
fn edges([rows, columns]: [i64; 2], offset: i64) -> Result<Tensor> {
    let sizes = to_sizes(&[rows, columns])?;
    let edges = (count_to(sizes[0], Device::Cpu)? + offset.clamp(-rows, columns))?;
    edges.clamp_with(0, columns)
}

/// Lists the coordinates of one run of columns in each row.
fn positions(
    starts: &Tensor,
    lengths: &Tensor,
    dtype: Option<DType>,
    device: Option<Device>,
) -> Result<Tensor> {
    let (rows, columns) = runs(starts, lengths)?;
    let both = Tensor::stack(&[rows, columns])?.to_dtype(dtype.unwrap_or(DType::I64))?;
    both.to_device(device.unwrap_or_default())
}
