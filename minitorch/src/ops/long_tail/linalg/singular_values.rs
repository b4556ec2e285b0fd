//! Singular values, by the *one-sided Jacobi* method: pairs of columns are rotated until all are
//! orthogonal, and their lengths are then the singular values.

use super::matrices::{batch, diagonals, identities, matrix_sizes, phase};
use crate::dispatch::KeySet;
use crate::dtype::promote_types;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, bail, ensure};

/// A sweep rotates each pair once. The method converges quadratically, and seldom needs 15.
const MOST_SWEEPS: usize = 60;

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::linalg_svdvals, |(a, driver)| {
        if let Some(driver) = driver {
            bail!(
                Runtime,
                "minitorch lacks the driver {driver:?}.\nLeave it out."
            );
        }
        Ok(a.singular_values()?.0)
    });
    ops.implement(aten::singular_values, KeySet::BACKENDS, |a| {
        let (rows, columns) = matrix_sizes(a)?;
        if rows >= columns {
            return decompose(a);
        }
        let (values, left, right) = decompose(&a.adjoint()?)?;
        Ok((values, right, left))
    });
}

/// Takes matrices that have at least as many rows as columns.
fn decompose(a: &Tensor) -> Result<(Tensor, Tensor, Tensor)> {
    let wide = a.to_dtype(promote_types(a.dtype(), DType::F64))?;
    let columns = a.size(-1)?;
    if a.numel() == 0 || !a.has_data() {
        let values = a.real()?.new_empty(&[batch(a), &[columns]].concat())?;
        return Ok((values, a.empty_like()?, identities(a, columns, columns)?));
    }
    ensure!(
        a.isfinite()?.all()?.item::<bool>()?,
        Runtime,
        "the matrix holds an infinity or a NaN.\nExpected finite elements."
    );
    // With no element above 1, no square overflows.
    let largest = wide.abs()?.amax_with([-2, -1], true)?;
    let scale = largest.masked_fill(&largest.eq(0)?, 1)?;
    let scaled = (wide / &scale)?;
    let rotation = orthogonalising_rotation(&scaled)?;

    let rotated = scaled.matmul(&rotation)?;
    let lengths = rotated.norm_options().dim([-2]).keepdim(true).call()?;
    let (lengths, order) = lengths.sort_options().descending(true).call()?;
    let sorted = |x: &Tensor| x.gather(-1, &order.expand(x.sizes())?);
    // Unlike a division by the lengths, this finds a direction for a column of zeros too.
    let (q, r) = Tensor::linalg_qr(&sorted(&rotated)?)?;
    let left = (q * phase(&diagonals(&r)?)?.unsqueeze(-2))?;
    let values = (lengths * scale)?.squeeze_dim(-2)?;
    Ok((
        values.to_dtype(a.real()?.dtype())?,
        left.to_dtype(a.dtype())?,
        sorted(&rotation)?.to_dtype(a.dtype())?,
    ))
}

/// Returns a unitary matrix whose product with `a` has orthogonal columns.
fn orthogonalising_rotation(a: &Tensor) -> Result<Tensor> {
    let (rows, columns) = matrix_sizes(a)?;
    // The identity below `a` records the rotations. A column of zeros makes the count even.
    let stacked = Tensor::cat_with(&[a.clone(), identities(a, columns, columns)?], -2)?;
    let mut work = stacked.constant_pad_nd([0, columns % 2])?;
    let count = work.size(-1)?;
    let next_round = Tensor::from_slice(&round_robin(count), &[count])?.to_device(a.device())?;
    for _ in 0..MOST_SWEEPS {
        let mut has_rotated = Tensor::zeros_with((), DType::Bool, a.device())?;
        for _ in 1..count {
            has_rotated = has_rotated.logical_or(&rotate_pairs(&work, rows)?)?;
            work = work.index_select(-1, &next_round)?;
        }
        if !has_rotated.item::<bool>()? {
            return work.narrow(-2, rows, columns)?.narrow(-1, 0, columns);
        }
    }
    bail!(
        Runtime,
        "the singular values did not converge in {MOST_SWEEPS} sweeps.\nThis is a bug in minitorch."
    )
}

/// Returns the order of the columns for the next round. Column `i` of the first half meets column
/// `i` of the second. After `count - 1` rounds all pairs have met, and the first order is back.
fn round_robin(count: usize) -> Vec<i64> {
    let half = count / 2;
    let ring: Vec<usize> = (1..half).chain((half..count).rev()).collect();
    let mut order = vec![0; count];
    for (place, &column) in ring.iter().enumerate() {
        order[ring[(place + 1) % ring.len()]] = column as i64;
    }
    order
}

/// Makes each pair of columns orthogonal in its first `rows` rows. Returns whether any was not.
fn rotate_pairs(work: &Tensor, rows: usize) -> Result<Tensor> {
    let half = work.size(-1)? / 2;
    let p = work.narrow(-1, 0, half)?;
    let q = work.narrow(-1, half, half)?;
    let dot = |x: &Tensor, y: &Tensor| {
        let products = (x.narrow(-2, 0, rows)?.conj()? * y.narrow(-2, 0, rows))?;
        products.sum_dims_options([-2]).keepdim(true).call()
    };
    let pp = dot(&p, &p)?.real()?;
    let qq = dot(&q, &q)?.real()?;
    let pq = dot(&p, &q)?;
    let tolerance = f64::EPSILON * (rows as f64).sqrt() * 4.0;
    let noise = (((&pp * &qq)?.sqrt()? + tolerance)? * tolerance)?;
    let is_needed = pq.abs()?.gt(noise)?;
    let pq = pq.r#where(&is_needed, 0)?;

    // Of the two angles that would do, this is the smaller one.
    let cotangent = ((qq - pp) / (pq.abs()? * 2)?)?;
    let root = (cotangent.square()? + 1)?.sqrt()?;
    let tangent = (phase(&cotangent)? / (cotangent.abs()? + root))?.r#where(&is_needed, 0)?;
    let cosine = (tangent.square()? + 1)?.rsqrt()?;
    let sine = (tangent * &cosine)?;
    let aligned = (&q * phase(&pq)?.conj())?;
    q.copy_(&((&sine * &p)? + &cosine * &aligned)?)?;
    p.copy_(&((cosine * &p)? - sine * aligned)?)?;
    is_needed.any()
}
