//! What the solvers and the factorisations share.
//!
//! None of them has a kernel. Each goes through the columns, and works on the whole batch with a few
//! operators for each column. That serves every device, and is far slower than LAPACK.

use crate::layout::broadcast_sizes;
use crate::ops::long_tail::steps::{check_alike, contiguous_copy};
use crate::{DType, Result, Tensor, ensure};

/// Returns the numbers of rows and of columns of a batch of matrices.
pub(super) fn matrix_sizes(x: &Tensor) -> Result<(usize, usize)> {
    ensure!(
        x.dim() >= 2,
        Runtime,
        "got sizes {:?}.\nExpected a matrix, or a batch of them.",
        x.sizes()
    );
    ensure!(
        matches!(
            x.dtype(),
            DType::F32 | DType::F64 | DType::C64 | DType::C128
        ),
        Runtime,
        "it is not defined for {}.\nConvert to float32 or float64 with `to_dtype`.",
        x.dtype()
    );
    Ok((x.size(-2)?, x.size(-1)?))
}

/// Returns the number of rows of a batch of square matrices.
pub(super) fn side(x: &Tensor) -> Result<usize> {
    let (rows, columns) = matrix_sizes(x)?;
    ensure!(
        rows == columns,
        Runtime,
        "got sizes {:?}.\nExpected square matrices.",
        x.sizes()
    );
    Ok(rows)
}

pub(super) fn batch(x: &Tensor) -> &[usize] {
    &x.sizes()[..x.dim() - 2]
}

/// Checks the operands of `a @ x = b`, and expands both to one batch.
pub(super) fn system(a: &Tensor, b: &Tensor) -> Result<(Tensor, Tensor)> {
    check_alike(a, b)?;
    ensure!(
        side(a)? == matrix_sizes(b)?.0,
        Runtime,
        "matrices of sizes {:?} do not fit a right-hand side of sizes {:?}.\n\
         Expected one entry of the right-hand side for each equation.",
        a.sizes(),
        b.sizes()
    );
    let both = broadcast_sizes(batch(a), batch(b))?;
    let expanded = |x: &Tensor| x.expand(&[&both[..], &x.sizes()[x.dim() - 2..]].concat());
    Ok((expanded(a)?, expanded(b)?))
}

/// Returns a new matrix with ones on its diagonal for each matrix of `x`.
pub(super) fn identities(x: &Tensor, rows: usize, columns: usize) -> Result<Tensor> {
    let identity = Tensor::eye_rectangular_with(rows, columns, x.dtype(), x.device())?;
    contiguous_copy(&identity.expand(&[batch(x), &[rows, columns]].concat())?)
}

pub(super) fn diagonals(x: &Tensor) -> Result<Tensor> {
    x.diagonal_with(0, -2, -1)
}

/// Returns a view of each matrix from this row and this column on.
pub(super) fn corner(x: &Tensor, row: usize, column: usize) -> Result<Tensor> {
    x.slice(-2, row as i64, None)?
        .slice(-1, column as i64, None)
}

/// Returns a view of the first element of each matrix, as a matrix.
pub(super) fn first(x: &Tensor) -> Result<Tensor> {
    x.narrow(-2, 0, 1)?.narrow(-1, 0, 1)
}

/// Divides each element by its magnitude. A zero gives 1.
pub(super) fn phase(x: &Tensor) -> Result<Tensor> {
    (x / x.abs())?.masked_fill(&x.eq(0)?, 1)
}

/// Returns the first matrix of the flattened batch for which `status` is not 0, and that status.
pub(super) fn first_failure(status: &Tensor) -> Result<Option<(usize, i64)>> {
    if !status.has_data() {
        return Ok(None);
    }
    let all: Vec<i64> = status.to_dtype(DType::I64)?.to_vec()?;
    Ok(all.into_iter().enumerate().find(|&(_, code)| code != 0))
}
