//! The bilinear layer, and weight normalisation.

use crate::layout::wrap_dim;
use crate::ops::layers::operands::{check_matches, check_sizes};
use crate::ops::long_tail::floats::in_float;
use crate::ops::long_tail::steps::widened;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, bail};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::bilinear, |(x, y, weight, bias)| {
        bilinear(x, y, weight, bias)
    });
    ops.compose(aten::norm_except_dim, |(v, order, dim)| {
        norm_except_dim(v, order, dim)
    });
    ops.compose(aten::_weight_norm, |(v, g, dim)| {
        in_float([v, g], |[v, g]| v * (g / norm_except_dim(v, 2, dim)))
    });
}

fn bilinear(x: &Tensor, y: &Tensor, weight: &Tensor, bias: Option<&Tensor>) -> Result<Tensor> {
    let (batch, outputs, x_size, y_size) = match (x.sizes(), y.sizes(), weight.sizes()) {
        ([batch @ .., i], [other @ .., j], &[outputs, x_size, y_size])
            if batch == other && (*i, *j) == (x_size, y_size) =>
        {
            (batch, outputs, x_size, y_size)
        }
        (x, y, weight) => bail!(
            Runtime,
            "got inputs {x:?} and {y:?}, and a weight {weight:?}.\n\
             Expected [..., i], [..., j] and [out, i, j]."
        ),
    };
    check_matches("second input", y, x)?;
    check_matches("weight", weight, x)?;
    let count = batch.iter().product();
    let matrix = widened(weight)?.transpose(0, 1)?.flatten_with(1, 2)?;
    let partial = widened(x)?.reshape([count, x_size])?.mm(&matrix)?;
    let columns = widened(y)?.reshape([count, y_size, 1])?;
    let products = partial.view([count, outputs, y_size])?.bmm(&columns)?;
    let mut result = products.view(&[batch, &[outputs]].concat())?;
    if let Some(bias) = bias {
        check_sizes("bias", bias, &[outputs])?;
        check_matches("bias", bias, x)?;
        result = (result + bias)?;
    }
    result.to_dtype(x.dtype())
}

fn norm_except_dim(v: &Tensor, order: i64, dim: i64) -> Result<Tensor> {
    if dim == -1 {
        return v.norm_with(order, (), false, None);
    }
    let kept = wrap_dim(dim, v.dim())?;
    // With one more dimension the list is never empty, which would stand for all of them.
    let others: Vec<usize> = (0..=v.dim()).filter(|&other| other != kept).collect();
    let norms = v.unsqueeze(-1)?.norm_with(order, &others, true, None)?;
    norms.squeeze_dim(-1)
}
