//! Matrix norms.

use crate::ops::checks::distinct_dims;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Scalar, Tensor, bail, ensure};

/// The arguments after the tensor and the order: `dim`, `keepdim` and `dtype`.
type Options<'a> = (&'a [i64], bool, Option<DType>);

pub(super) fn register(ops: &Operators) {
    ops.compose(
        aten::linalg_matrix_norm,
        |(x, ord, dims, keepdim, dtype)| matrix_norm(x, ord, (dims, keepdim, dtype)),
    );
    ops.compose(aten::linalg_matrix_norm_named, |args| {
        let (x, name, dims, keepdim, dtype) = args;
        named_norm(x, name, (dims, keepdim, dtype))
    });
    ops.compose(aten::linalg_norm, |(x, ord, dims, keepdim, dtype)| {
        let count = dims.map_or(x.dim(), <[i64]>::len);
        ensure!(
            matches!(count, 1 | 2) || (dims.is_none() && ord.is_none()),
            Runtime,
            "cannot take a norm along {count} dimensions.\n\
             Expected one or two; `vector_norm` takes any number."
        );
        match ord {
            Some(ord) if count == 2 => {
                matrix_norm(x, ord, (dims.unwrap_or(&[0, 1]), keepdim, dtype))
            }
            _ => x.norm_with(ord.unwrap_or(2.into()), dims.unwrap_or(&[]), keepdim, dtype),
        }
    });
    ops.compose(
        aten::linalg_norm_named,
        |(x, name, dims, keepdim, dtype)| {
            let all: Vec<i64> = (0..x.dim() as i64).collect();
            named_norm(x, name, (dims.unwrap_or(&all), keepdim, dtype))
        },
    );
}

/// Returns the dimensions that count the rows and the columns.
fn matrix_dims(x: &Tensor, dims: &[i64]) -> Result<[usize; 2]> {
    ensure!(
        x.dim() >= 2 && dims.len() == 2,
        Runtime,
        "cannot take a matrix norm of sizes {:?} along {dims:?}.\nExpected two dimensions.",
        x.sizes()
    );
    let dims = distinct_dims(dims, x.dim())?;
    Ok([dims[0], dims[1]])
}

fn named_norm(x: &Tensor, name: &str, (dims, keepdim, dtype): Options) -> Result<Tensor> {
    let dims = matrix_dims(x, dims)?;
    match name {
        "fro" => x.norm_with(2, dims, keepdim, dtype),
        "nuc" => spectrum(x, dims, dtype)?.sum_dims_with(dims, keepdim, None),
        _ => bail!(
            Runtime,
            "`ord` is {name:?}.\nExpected \"fro\", \"nuc\" or a number."
        ),
    }
}

/// Returns the singular values of each matrix, as a column in the same two dimensions.
fn spectrum(x: &Tensor, dims: [usize; 2], dtype: Option<DType>) -> Result<Tensor> {
    let matrices = x
        .to_dtype(dtype.unwrap_or(x.dtype()))?
        .moveaxis_several(dims, [-2, -1])?;
    let values = Tensor::linalg_svdvals(&matrices)?;
    values.unsqueeze(-1)?.moveaxis_several([-2, -1], dims)
}

/// Finds the largest sum of magnitudes in a column for order 1, or in a row for infinity, or the
/// largest singular value for order 2. A negative order finds the smallest.
fn matrix_norm(x: &Tensor, ord: Scalar, (dims, keepdim, dtype): Options) -> Result<Tensor> {
    let both @ [rows, columns] = matrix_dims(x, dims)?;
    let sums = |dim: usize| x.norm_with(1, [dim], true, dtype);
    let order: f64 = ord.to();
    let (candidates, count) = match order.abs() {
        1.0 => (sums(rows)?, x.sizes()[columns]),
        f64::INFINITY => (sums(columns)?, x.sizes()[rows]),
        2.0 => (
            spectrum(x, both, dtype)?,
            x.sizes()[rows].min(x.sizes()[columns]),
        ),
        _ => bail!(
            Runtime,
            "a matrix has no norm of order {ord}.\nExpected an order of ±1, ±2, ±inf, \"fro\" or \"nuc\"."
        ),
    };
    match (order > 0.0, count) {
        (true, 0) => candidates.sum_dims_with(both, keepdim, None),
        (true, _) => candidates.amax_with(both, keepdim),
        (false, _) => candidates.amin_with(both, keepdim),
    }
}
