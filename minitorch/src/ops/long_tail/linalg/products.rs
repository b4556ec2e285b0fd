//! Products of two tensors, and of a chain of matrices.

use crate::dtype::{Category, category};
use crate::layout::{Dims, wrap_dim};
use crate::ops::checks::{alike, distinct_dims, inner_sizes};
use crate::ops::long_tail::steps::widened;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::tensordot, |(a, b, a_dims, b_dims)| {
        tensordot(a, b, a_dims, b_dims)
    });
    ops.compose(aten::inner, |(a, b)| inner(a, b));
    ops.compose(aten::vdot, |(a, b)| a.conj()?.dot(b));
    ops.compose(aten::linalg_vecdot, |(a, b, dim)| vecdot(a, b, dim));
    ops.compose(aten::kron, |(a, b)| kron(a, b));
    ops.compose(aten::linalg_cross, |(a, b, dim)| cross(a, b, dim));
    ops.compose(aten::cross, |(a, b, dim)| {
        let first_of_three = a.sizes().iter().position(|&size| size == 3);
        cross(a, b, dim.unwrap_or(first_of_three.unwrap_or(0) as i64))
    });
    ops.compose(aten::linalg_multi_dot, multi_dot);
}

fn tensordot(a: &Tensor, b: &Tensor, a_dims: &[i64], b_dims: &[i64]) -> Result<Tensor> {
    alike(a, b)?;
    let a_summed = distinct_dims(a_dims, a.dim())?;
    let b_summed = distinct_dims(b_dims, b.dim())?;
    let is_pair = |(&left, &right): (&usize, &usize)| {
        let sizes = a.sizes().get(left).zip(b.sizes().get(right));
        sizes.is_some_and(|(&m, &n)| m == n || m == 1 || n == 1)
    };
    ensure!(
        a_summed.len() == b_summed.len() && a_summed.iter().zip(&b_summed).all(is_pair),
        Runtime,
        "cannot pair dimensions {a_dims:?} of {:?} with dimensions {b_dims:?} of {:?}.\n\
         Expected as many of each, and in each pair equal sizes or a 1.",
        a.sizes(),
        b.sizes()
    );
    let mut a = a.clone();
    let mut b = b.clone();
    for (&left, &right) in a_summed.iter().zip(&b_summed) {
        // A size of 1 broadcasts, so the other operand can be summed first.
        if a.sizes()[left] != b.sizes()[right] {
            a = a.sum_dims_with([left], true, a.dtype())?;
            b = b.sum_dims_with([right], true, b.dtype())?;
        }
    }
    let (rows, a_kept) = as_matrix(&a, &a_summed)?;
    let (columns, b_kept) = as_matrix(&b, &b_summed)?;
    if a_kept.is_empty() && b_kept.is_empty() {
        return rows.flatten()?.dot(&columns.flatten()?);
    }
    let product = rows.mm(&columns.t()?)?;
    product.view(&[a_kept, b_kept].concat())
}

/// Merges the `summed` dimensions into columns, and the others into rows. Returns those others'
/// sizes too.
fn as_matrix(x: &Tensor, summed: &[usize]) -> Result<(Tensor, Vec<usize>)> {
    let mut order: Dims = (0..x.dim()).filter(|dim| !summed.contains(dim)).collect();
    order.extend_from_slice(summed);
    let moved = x.permute(&order[..])?;
    let (kept, inner) = moved.sizes().split_at(x.dim() - summed.len());
    let matrix = moved.reshape([kept.iter().product::<usize>(), inner.iter().product()])?;
    Ok((matrix, kept.to_vec()))
}

fn inner(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    if a.dim() == 0 || b.dim() == 0 {
        return a * b;
    }
    ensure!(
        a.size(-1)? == b.size(-1)?,
        Runtime,
        "cannot multiply {:?} by {:?}.\nExpected the last sizes to be equal.",
        a.sizes(),
        b.sizes()
    );
    a.tensordot(b, [-1], [-1])
}

fn vecdot(a: &Tensor, b: &Tensor, dim: i64) -> Result<Tensor> {
    alike(a, b)?;
    ensure!(
        category(a.dtype()) >= Category::Float,
        Runtime,
        "it is not defined for {}.\nConvert to a floating-point dtype with `to_dtype`.",
        a.dtype()
    );
    let products = (widened(a)?.conj()? * b)?;
    products.sum_dims([dim])?.to_dtype(a.dtype())
}

/// Interleaves the dimensions of the two, multiplies, and merges each pair.
fn kron(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let rank = a.dim().max(b.dim());
    let padded = |x: &Tensor| [&vec![1; rank - x.dim()], x.sizes()].concat();
    let mut a_sizes = Dims::new();
    let mut b_sizes = Dims::new();
    let mut merged = Dims::new();
    for (blocks, block) in padded(a).into_iter().zip(padded(b)) {
        a_sizes.extend([blocks, 1]);
        b_sizes.extend([1, block]);
        merged.push(blocks.saturating_mul(block));
    }
    (a.view(&a_sizes[..])? * b.view(&b_sizes[..]))?.reshape(&merged[..])
}

fn cross(a: &Tensor, b: &Tensor, dim: i64) -> Result<Tensor> {
    ensure!(
        a.dim() == b.dim() && a.size(dim)? == 3 && b.size(dim)? == 3,
        Runtime,
        "got sizes {:?} and {:?}.\nExpected as many dimensions, and a size of 3 in dimension {dim}.",
        a.sizes(),
        b.sizes()
    );
    alike(a, b)?;
    ensure!(
        a.dtype() != DType::Bool,
        NotImplemented,
        "it is not defined for bool.\nConvert to a number with `to_dtype`."
    );
    let dim = wrap_dim(dim, a.dim())?;
    let u = widened(a)?.unbind_with(dim)?;
    let v = widened(b)?.unbind_with(dim)?;
    let minor = |i: usize, j: usize| (&u[i] * &v[j])? - &u[j] * &v[i];
    Tensor::stack_with(&[minor(1, 2)?, minor(2, 0)?, minor(0, 1)?], dim)?.to_dtype(a.dtype())
}

fn multi_dot(tensors: &[Tensor]) -> Result<Tensor> {
    let [first, .., last] = tensors else {
        bail!(
            Runtime,
            "got {} tensors.\nExpected at least two.",
            tensors.len()
        );
    };
    let mut matrices: Vec<Tensor> = Vec::new();
    for (place, x) in tensors.iter().enumerate() {
        let matrix = match x.dim() {
            2 => x.clone(),
            1 if place == 0 => x.unsqueeze(0)?,
            1 if place == tensors.len() - 1 => x.unsqueeze(1)?,
            _ => bail!(
                Runtime,
                "tensor {place} has sizes {:?}.\nExpected a matrix, or a vector at either end.",
                x.sizes()
            ),
        };
        if let Some(previous) = matrices.last() {
            inner_sizes(previous, &matrix)?;
        }
        matrices.push(matrix);
    }
    let product = chain(&matrices, &cheapest_cuts(&matrices), 0, matrices.len() - 1)?;
    product.view(&[&first.sizes()[..first.dim() - 1], &last.sizes()[1..]].concat())
}

/// Solves the *matrix chain* problem by dynamic programming. The cheapest product of the matrices
/// `first..=last` multiplies those up to `cuts[first][last]` by the rest.
fn cheapest_cuts(matrices: &[Tensor]) -> Vec<Vec<usize>> {
    let count = matrices.len();
    let size = |matrix: usize, dim: usize| matrices[matrix].sizes()[dim] as f64;
    let mut costs = vec![vec![0.0; count]; count];
    let mut cuts = vec![vec![0; count]; count];
    for first in (0..count).rev() {
        for last in first + 1..count {
            costs[first][last] = f64::INFINITY;
            for cut in first..last {
                let joining = size(first, 0) * size(cut, 1) * size(last, 1);
                let cost = costs[first][cut] + costs[cut + 1][last] + joining;
                if cost < costs[first][last] {
                    costs[first][last] = cost;
                    cuts[first][last] = cut;
                }
            }
        }
    }
    cuts
}

fn chain(matrices: &[Tensor], cuts: &[Vec<usize>], first: usize, last: usize) -> Result<Tensor> {
    if first == last {
        return Ok(matrices[first].clone());
    }
    let cut = cuts[first][last];
    chain(matrices, cuts, first, cut)?.mm(&chain(matrices, cuts, cut + 1, last)?)
}
