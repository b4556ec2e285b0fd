//! Gaussian elimination, for systems of equations, inverses and determinants.

use super::matrices::{
    batch, corner, diagonals, first, first_failure, identities, phase, side, system,
};
use crate::dispatch::KeySet;
use crate::dtype::{Category, category};
use crate::ops::long_tail::steps::contiguous_copy;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    register_solvers(ops);
    ops.implement(aten::linalg_det, KeySet::BACKENDS, |a| {
        let echelon = Echelon::of_square(a)?;
        product(echelon.sign, &diagonals(&echelon.upper)?)
    });
    ops.implement(aten::linalg_slogdet, KeySet::BACKENDS, slogdet);
    ops.compose(aten::det, Tensor::linalg_det);
    ops.compose(aten::slogdet, Tensor::linalg_slogdet);
    ops.compose(aten::logdet, |a| {
        let (sign, magnitude) = Tensor::linalg_slogdet(a)?;
        if category(a.dtype()) == Category::Complex {
            return sign.log() + magnitude;
        }
        magnitude.masked_fill(&sign.lt(0)?, f64::NAN)
    });
}

fn register_solvers(ops: &Operators) {
    ops.implement(aten::solve_unchecked, KeySet::BACKENDS, |(a, b)| {
        let echelon = Echelon::new(a, b)?;
        let is_singular = diagonals(&echelon.upper)?.eq(0)?.any_dims([-1])?;
        let x = substitute(&echelon.upper, &echelon.right, true, false)?;
        Ok((x, is_singular))
    });
    ops.implement(aten::solve_triangular, KeySet::BACKENDS, |args| {
        let (a, b, upper, left, is_unit) = args;
        if left {
            return substitute(a, b, upper, is_unit);
        }
        let a = a.matrix_transpose()?;
        substitute(&a, &b.matrix_transpose()?, !upper, is_unit)?.matrix_transpose()
    });
    ops.compose(aten::linalg_solve, |(a, b, left)| solve(a, b, left));
    ops.compose(aten::linalg_inv, inverse);
    ops.compose(aten::inverse, inverse);
    ops.compose(aten::linalg_matrix_power, |(a, n)| matrix_power(a, n));
    ops.compose(aten::matrix_power, |(a, n)| matrix_power(a, n));
}

/// The system `a @ x = b` after elimination, as `upper @ x = right`.
struct Echelon {
    /// Only its upper triangle has a meaning.
    upper: Tensor,
    right: Tensor,
    /// 1 after an even number of row swaps, and otherwise -1.
    sign: Tensor,
}

impl Echelon {
    fn of_square(a: &Tensor) -> Result<Self> {
        Self::new(a, &identities(a, side(a)?, 0)?)
    }

    fn new(a: &Tensor, b: &Tensor) -> Result<Self> {
        let (a, b) = system(a, b)?;
        let size = side(&a)?;
        let mut sign = a.new_ones(batch(&a))?;
        let both = Tensor::cat_with(&[a, b], -1)?;
        for step in 0..size {
            let rest = corner(&both, step, step)?;
            // *Partial pivoting* keeps every factor at most 1, so rounding errors stay small.
            let magnitudes = rest.narrow(-1, 0, 1)?.abs()?;
            let pivot_at = magnitudes.argmax_options().dim(-2).keepdim(true).call()?;
            let pivot_row = swap_with_top(&rest, &pivot_at)?;
            sign = sign.r#where(&pivot_at.view(sign.sizes())?.eq(0)?, -&sign)?;

            // Below a pivot of 0 there are only zeros, and nothing is left to do.
            let pivot = first(&pivot_row)?;
            let below = corner(&rest, 1, 0)?;
            let factors = (below.narrow(-1, 0, 1)? / pivot.masked_fill(&pivot.eq(0)?, 1))?;
            below.sub_(factors * pivot_row)?;
        }
        Ok(Self {
            upper: both.narrow(-1, 0, size)?,
            right: corner(&both, 0, size)?,
            sign,
        })
    }
}

/// Swaps the first row of each matrix with the row that `at` names. Returns the new first row.
fn swap_with_top(matrices: &Tensor, at: &Tensor) -> Result<Tensor> {
    let top = matrices.narrow(-2, 0, 1)?;
    let index = at.expand(top.sizes())?;
    let chosen = matrices.gather(-2, &index)?;
    matrices.scatter_(-2, &index, &top.deep_clone()?)?;
    top.copy_(&chosen)?;
    Ok(chosen)
}

/// Solves `a @ x = b` for a triangular `a`, one unknown at a time.
pub(super) fn substitute(a: &Tensor, b: &Tensor, upper: bool, is_unit: bool) -> Result<Tensor> {
    let (a, b) = system(a, b)?;
    let size = side(&a)?;
    let x = contiguous_copy(&b)?;
    for step in 0..size {
        let row = if upper { size - 1 - step } else { step };
        let column = a.narrow(-1, row, 1)?;
        let mut known = x.narrow(-2, row, 1)?.deep_clone()?;
        if !is_unit {
            known = (known / column.narrow(-2, row, 1))?;
            x.narrow(-2, row, 1)?.copy_(&known)?;
        }
        let start = if upper { 0 } else { row + 1 };
        let unsolved = |x: &Tensor| x.narrow(-2, start, size - 1 - step);
        unsolved(&x)?.sub_(unsolved(&column)? * known)?;
    }
    Ok(x)
}

fn solve_or_fail(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let (x, is_singular) = a.solve_unchecked(b)?;
    if let Some((matrix, _)) = first_failure(&is_singular)? {
        bail!(
            Runtime,
            "matrix {matrix} of the batch is singular.\nExpected matrices that have an inverse."
        );
    }
    Ok(x)
}

fn solve(a: &Tensor, b: &Tensor, left: bool) -> Result<Tensor> {
    side(a)?;
    let holds_vectors = b.dim() == 1 || b.sizes() == &a.sizes()[..a.dim() - 1];
    match (left, holds_vectors) {
        (true, true) => solve_or_fail(a, &b.unsqueeze(-1)?)?.squeeze_dim(-1),
        (true, false) => solve_or_fail(a, b),
        (false, false) => {
            solve_or_fail(&a.matrix_transpose()?, &b.matrix_transpose()?)?.matrix_transpose()
        }
        (false, true) => bail!(
            Runtime,
            "`B` has sizes {:?}, so it holds vectors, but `left` is false.\n\
             Make each vector a row with `unsqueeze(-2)`.",
            b.sizes()
        ),
    }
}

fn inverse(a: &Tensor) -> Result<Tensor> {
    let size = side(a)?;
    solve_or_fail(a, &identities(a, size, size)?)
}

/// Squares repeatedly, and multiplies the squares that the binary digits of `n` choose.
fn matrix_power(a: &Tensor, n: i64) -> Result<Tensor> {
    ensure!(
        a.dim() >= 2 && a.size(-2)? == a.size(-1)?,
        Runtime,
        "got sizes {:?}.\nExpected square matrices.",
        a.sizes()
    );
    if n == 0 {
        let size = a.size(-1)?;
        // Through the copy, `a` gets a gradient of zeros.
        return contiguous_copy(a)?.copy_(&identities(a, size, size)?);
    }
    let mut square = if n < 0 {
        inverse(a)?
    } else {
        contiguous_copy(a)?
    };
    let mut digits = n.unsigned_abs();
    while digits.is_multiple_of(2) {
        square = square.matmul(&square)?;
        digits /= 2;
    }
    let mut power = square.clone();
    while digits > 1 {
        square = square.matmul(&square)?;
        digits /= 2;
        if digits % 2 == 1 {
            power = power.matmul(&square)?;
        }
    }
    Ok(power)
}

fn slogdet(a: &Tensor) -> Result<(Tensor, Tensor)> {
    let echelon = Echelon::of_square(a)?;
    let pivots = diagonals(&echelon.upper)?;
    let signs = (phase(&pivots)? * pivots.ne(0))?;
    let sign = product(echelon.sign, &signs)?;
    Ok((sign, pivots.abs()?.log()?.sum_dims([-1])?))
}

/// Multiplies `sign` by the `factors` along their last dimension. `prod` takes no complex numbers.
fn product(sign: Tensor, factors: &Tensor) -> Result<Tensor> {
    let mut product = sign;
    for factor in factors.unbind_with(-1)? {
        product = (product * factor)?;
    }
    Ok(product)
}
