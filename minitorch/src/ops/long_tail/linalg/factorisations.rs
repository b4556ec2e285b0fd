//! The Cholesky and the QR factorisation.

use super::elimination::substitute;
use super::matrices::{batch, corner, first, first_failure, identities, matrix_sizes, side};
use crate::dispatch::KeySet;
use crate::ops::long_tail::steps::contiguous_copy;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, bail};

pub(super) fn register(ops: &Operators) {
    ops.implement(aten::cholesky_ex, KeySet::BACKENDS, |(a, upper, check)| {
        side(a)?;
        let (lower, info) = cholesky(&adjoint_if(upper, a)?)?;
        if check && let Some((matrix, size)) = first_failure(&info)? {
            bail!(
                Runtime,
                "matrix {matrix} of the batch is not positive definite, in its first {size} rows.\n\
                 If rounding is the cause, add a small number to the diagonal."
            );
        }
        Ok((contiguous_copy(&adjoint_if(upper, &lower)?)?, info))
    });
    ops.compose(aten::linalg_cholesky, |(a, upper)| {
        let options = a.cholesky_ex_options().upper(upper).check_errors(true);
        Ok(options.call()?.0)
    });
    ops.implement(
        aten::cholesky_solve,
        KeySet::BACKENDS,
        |(b, factor, upper)| {
            let lower = adjoint_if(upper, factor)?;
            let halfway = substitute(&lower, b, false, false)?;
            substitute(&lower.adjoint()?, &halfway, true, false)
        },
    );
    ops.implement(aten::linalg_qr, KeySet::BACKENDS, |(a, mode)| qr(a, mode));
}

fn adjoint_if(condition: bool, x: &Tensor) -> Result<Tensor> {
    if condition {
        return x.adjoint();
    }
    Ok(x.clone())
}

/// Reads only the lower triangle. Each step finishes one column, and takes its outer product off
/// the rest.
fn cholesky(a: &Tensor) -> Result<(Tensor, Tensor)> {
    let work = a.tril()?;
    let info = Tensor::zeros_with(batch(a), DType::I32, a.device())?;
    for step in 0..side(a)? {
        let rest = corner(&work, step, step)?;
        let pivot = first(&rest)?.real()?;
        let has_failed = pivot.gt(0)?.logical_not()?.view(info.sizes())?;
        info.masked_fill_(&has_failed.logical_and(&info.eq(0)?)?, step as i64 + 1)?;

        let column = rest.narrow(-1, 0, 1)?;
        column.div_(pivot.sqrt())?;
        let below = corner(&column, 1, 0)?;
        corner(&rest, 1, 1)?.sub_(&below * below.adjoint())?;
    }
    Ok((work.tril()?, info))
}

fn qr(a: &Tensor, mode: &str) -> Result<(Tensor, Tensor)> {
    let (rows, columns) = matrix_sizes(a)?;
    let steps = rows.min(columns);
    let inner = match mode {
        "reduced" | "r" => steps,
        "complete" => rows,
        _ => bail!(
            Runtime,
            "`mode` is {mode:?}.\nExpected \"reduced\", \"complete\" or \"r\"."
        ),
    };
    let work = contiguous_copy(a)?;
    let mut reflections = Vec::new();
    for step in 0..steps {
        let rest = corner(&work, step, step)?;
        let (vector, scale) = householder(&rest.narrow(-1, 0, 1)?)?;
        reflect(&rest, &vector, &scale.conj()?)?;
        reflections.push((vector, scale));
    }
    let r = work.narrow(-2, 0, inner)?.triu()?;
    if mode == "r" {
        return Ok((a.new_empty([0])?, r));
    }
    let q = identities(a, rows, inner)?;
    for (step, (vector, scale)) in reflections.iter().enumerate().rev() {
        reflect(&corner(&q, step, step)?, vector, scale)?;
    }
    Ok((q, r))
}

/// Returns the `v` and `s` of the *Householder reflection* `I - s v vᴴ`, whose adjoint leaves only a
/// real first element in `column`. The signs are LAPACK's, so that the factors are PyTorch's.
fn householder(column: &Tensor) -> Result<(Tensor, Tensor)> {
    let head = first(column)?;
    let length = column.norm_options().dim([-2]).keepdim(true).call()?;
    // The new head has the other sign, so that the difference of the two does not cancel.
    let new_head = length.r#where(&head.real()?.lt(0)?, -&length)?;
    let is_tail_zero = corner(column, 1, 0)?.eq(0)?.all_dims_with([-2], true)?;
    let is_done = is_tail_zero.logical_and(&head.eq(head.real())?)?;

    let difference = (&head - &new_head)?;
    let vector = (column / difference.masked_fill(&is_done, 1))?;
    first(&vector)?.fill_(1)?;
    let scale = (-difference / new_head)?.masked_fill(&is_done, 0)?;
    Ok((vector, scale))
}

fn reflect(x: &Tensor, vector: &Tensor, scale: &Tensor) -> Result<Tensor> {
    x.sub_((vector * scale)? * vector.adjoint()?.matmul(x))
}
