//! The derivatives of solvers, determinants and factorisations. They hold for complex matrices.

use crate::autograd::derivatives::derive::derive_as_is;
use crate::autograd::recorder::Recorder;
use crate::dtype::{Category, Complex64, category};
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    register_solvers(ops);
    register_determinants(ops);
    derive_as_is(ops, aten::cholesky_ex, |node, (a, upper, _)| {
        node.input(a, [&node.result()], move |grad, [factor]| {
            if upper {
                return through_cholesky(&grad.adjoint()?, &factor.adjoint()?);
            }
            through_cholesky(grad, factor)
        });
    });
    derive_as_is(ops, aten::linalg_qr, |node, (a, mode)| qr(node, a, mode));
    derive_as_is(ops, aten::singular_values, |node, a| {
        let vectors = [&node.result_at(1), &node.result_at(2)];
        node.input(a, vectors, |grad, [left, right]| {
            (left * grad.unsqueeze(-2))?.matmul(&right.adjoint()?)
        });
    });
}

/// For `a @ x = b`, the gradient of `b` solves the adjoint system, and that of `a` is `-grad_b @ xᴴ`.
fn register_solvers(ops: &Operators) {
    derive_as_is(ops, aten::solve_unchecked, |node, (a, b)| {
        node.input(a, [a, &node.result()], |grad, [a, x]| {
            solve_adjoint(a, grad)?.matmul(&x.adjoint()?)?.neg()
        });
        node.input(b, [a], |grad, [a]| solve_adjoint(a, grad));
    });
    derive_as_is(ops, aten::solve_triangular, |node, args| {
        let (a, b, upper, left, is_unit) = args;
        let of_b = move |grad: &Tensor, a: &Tensor| {
            a.adjoint()?
                .solve_triangular_with(grad, !upper, left, is_unit)
        };
        node.input(a, [a, &node.result()], move |grad, [a, x]| {
            let whole = if left {
                of_b(grad, a)?.matmul(&x.adjoint()?)?
            } else {
                x.adjoint()?.matmul(&of_b(grad, a)?)?
            };
            // The elements that were not read get none.
            if upper {
                return whole.triu_with(i64::from(is_unit))?.neg();
            }
            whole.tril_with(-i64::from(is_unit))?.neg()
        });
        node.input(b, [a], move |grad, [a]| of_b(grad, a));
    });
    derive_as_is(ops, aten::cholesky_solve, |node, (b, factor, upper)| {
        node.input(b, [factor], move |grad, [factor]| {
            grad.cholesky_solve_with(factor, upper)
        });
        node.input(
            factor,
            [factor, &node.result()],
            move |grad, [factor, x]| {
                let half = grad
                    .cholesky_solve_with(factor, upper)?
                    .matmul(&x.adjoint()?)?;
                let symmetric = (&half + half.adjoint())?;
                if upper {
                    return factor.matmul(&symmetric)?.neg();
                }
                symmetric.matmul(factor)?.neg()
            },
        );
    });
}

fn register_determinants(ops: &Operators) {
    derive_as_is(ops, aten::linalg_det, |node, a| {
        node.input(a, [a, &node.result()], |grad, [a, determinant]| {
            // As in PyTorch, a singular matrix gets zeros. The identity stands in for it.
            let is_singular = for_each_matrix(&determinant.eq(0)?)?;
            let invertible = identity_like(a)?.r#where(&is_singular, a)?;
            inverse_adjoint(&invertible)? * for_each_matrix(&(grad * determinant.conj())?)
        });
    });
    derive_as_is(ops, aten::linalg_slogdet, |node, a| {
        let saved_a = node.save(a);
        let sign = node.save(&node.result());
        node.inputs([Some(a)], move |grads, saved, _| {
            let sign = saved.get(sign)?;
            let mut factor = or_zeros(&grads[1], &sign)?;
            // A real sign moves in steps, but a complex one turns.
            if let Some(grad) = &grads[0]
                && category(sign.dtype()) == Category::Complex
            {
                factor = (factor + (grad * sign.conj())?.imag()? * Complex64::I)?;
            }
            let inverse = inverse_adjoint(&saved.get(saved_a)?)?;
            Ok([Some((inverse * for_each_matrix(&factor))?)])
        });
    });
}

fn for_each_matrix(numbers: &Tensor) -> Result<Tensor> {
    numbers.unsqueeze(-1)?.unsqueeze(-1)
}

fn or_zeros(grad: &Option<Tensor>, result: &Tensor) -> Result<Tensor> {
    grad.clone().map_or_else(|| result.zeros_like(), Ok)
}

fn solve_adjoint(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    Ok(a.adjoint()?.solve_unchecked(b)?.0)
}

fn inverse_adjoint(a: &Tensor) -> Result<Tensor> {
    solve_adjoint(a, &identity_like(a)?)
}

fn identity_like(a: &Tensor) -> Result<Tensor> {
    Tensor::eye_with(a.size(-1)?, a.dtype(), a.device())
}

/// Returns `x @ inverse(lower)`.
fn over_lower(x: &Tensor, lower: &Tensor) -> Result<Tensor> {
    lower.solve_triangular_options(x, false).left(false).call()
}

/// Returns the Hermitian matrix that has the lower triangle of `x`.
fn mirrored(x: &Tensor) -> Result<Tensor> {
    let below = x.tril_with(-1)?;
    let diagonal = x.diagonal_with(0, -2, -1)?.real()?.diag_embed()?;
    &below + below.adjoint() + diagonal
}

/// As in PyTorch, the gradient is Hermitian, although only one triangle was read.
fn through_cholesky(grad: &Tensor, lower: &Tensor) -> Result<Tensor> {
    let upper = lower.adjoint()?;
    let middle = (mirrored(&upper.matmul(grad)?)? / 2)?;
    over_lower(&upper.solve_triangular(&middle, true)?, lower)
}

fn qr(node: &mut Recorder, a: &Tensor, mode: &str) {
    let has_q = mode != "r";
    let q = node.save(&node.result_at(0));
    let r = node.save(&node.result_at(1));
    node.inputs([Some(a)], move |grads, saved, _| {
        let q = saved.get(q)?;
        let r = saved.get(r)?;
        ensure!(
            has_q && r.size(-2)? <= r.size(-1)?,
            Runtime,
            "the QR factorisation has no derivative in this mode.\nUse the mode \"reduced\"."
        );
        let grad_q = or_zeros(&grads[0], &q)?;
        let grad_r = or_zeros(&grads[1], &r)?;
        Ok([Some(through_qr([&grad_q, &grad_r], &q, &r)?)])
    });
}

/// Only the first columns of a wide matrix are factorised. The rest of `r` is `qᴴ` times the others.
fn through_qr([grad_q, grad_r]: [&Tensor; 2], q: &Tensor, r: &Tensor) -> Result<Tensor> {
    let size = r.size(-2)?;
    let square = |x: &Tensor| x.narrow(-1, 0, size);
    let rest = |x: &Tensor| x.slice(-1, size as i64, None);
    let other_columns = q.matmul(&rest(r)?)?;
    let grad_q = (grad_q + other_columns.matmul(&rest(grad_r)?.adjoint()?))?;

    let of_r = square(r)?.matmul(&square(grad_r)?.adjoint()?)?;
    let middle = mirrored(&(of_r - grad_q.adjoint()?.matmul(q))?)?;
    let first = over_lower(&(grad_q + q.matmul(&middle))?, &square(r)?.adjoint()?)?;
    Tensor::cat_with(&[first, q.matmul(&rest(grad_r)?)?], -1)
}
