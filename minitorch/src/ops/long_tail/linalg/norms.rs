//! The matrix norms that need no singular values.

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
        "nuc" => bail!(
            NotImplemented,
            "minitorch lacks the nuclear norm, which needs singular values.\nExpected \"fro\"."
        ),
        _ => bail!(Runtime, "`ord` is {name:?}.\nExpected \"fro\" or a number."),
    }
}

/// Finds the largest sum of magnitudes in a column, for order 1, or in a row, for infinity. A
/// negative order finds the smallest.
fn matrix_norm(x: &Tensor, ord: Scalar, (dims, keepdim, dtype): Options) -> Result<Tensor> {
    let [rows, columns] = matrix_dims(x, dims)?;
    let order: f64 = ord.to();
    let (summed, compared) = match order.abs() {
        1.0 => (rows, columns),
        f64::INFINITY => (columns, rows),
        2.0 => bail!(
            NotImplemented,
            "minitorch lacks the matrix norm of order {ord}, which needs singular values.\n\
             Expected an order of ±1, ±inf or \"fro\"."
        ),
        _ => bail!(
            Runtime,
            "a matrix has no norm of order {ord}.\nExpected an order of ±1, ±inf or \"fro\"."
        ),
    };
    let sums = x.norm_with(1, [summed], true, dtype)?;
    let both = [rows, columns];
    match (order > 0.0, x.sizes()[compared]) {
        (true, 0) => sums.sum_dims_with(both, keepdim, None),
        (true, _) => sums.amax_with(both, keepdim),
        (false, _) => sums.amin_with(both, keepdim),
    }
}
